import sys
import time

import pytest

from hanoi_pi.hardware import real_wires, wall_clock
from hanoi_pi.hardware.interfaces import DeviceError
from hanoi_pi.hardware.real_wires import RealWires
from tests.support.processes import posix_only


@posix_only
@pytest.mark.parametrize(
    ("model", "user", "cause"),
    [
        ("Raspberry Pi 5 Model B Rev 1.0\0", 0, "cannot work on a Pi 5"),
        ("Raspberry Pi 4 Model B Rev 1.4\0", 1000, "needs root"),
        ("Raspberry Pi 4 Model B Rev 1.4\0", 0, "needs the rpi_ws281x package"),
    ],
)
def test_where_ws2812_cannot_work_it_names_the_alternative(
    model, user, cause, tmp_path, monkeypatch
):
    (tmp_path / "model").write_text(model)
    monkeypatch.setattr(real_wires, "BOARD_MODEL", tmp_path / "model")
    monkeypatch.setattr("os.geteuid", lambda: user)
    monkeypatch.setitem(sys.modules, "_rpi_ws281x", None)
    with pytest.raises(DeviceError, match=cause) as caught:
        RealWires().ws281x()
    assert "ws2812-spi" in caught.value.remedy


@pytest.mark.parametrize(("module", "wire"), [("spidev", "spi"), ("lgpio", "pin_factory")])
def test_a_missing_library_is_an_error_and_never_a_mock(module, wire, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr("gpiozero.Device.pin_factory", None)
    with pytest.raises(DeviceError) as caught:
        getattr(RealWires(), wire)()
    assert f"python3-{module}" in caught.value.remedy


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep their own time")
@pytest.mark.parametrize(
    ("synchronised", "rtc_error", "trusted"),
    [(False, None, False), (True, None, True), (False, 5, True), (False, -(10**9), False)],
)
def test_the_clock_is_trusted_after_a_sync_or_with_a_battery(
    synchronised, rtc_error, trusted, tmp_path, monkeypatch
):
    monkeypatch.setattr(wall_clock, "TIMESYNC_MARK", tmp_path / "mark")
    monkeypatch.setattr(wall_clock, "RTC_SECONDS", tmp_path / "rtc")
    monkeypatch.setattr(wall_clock, "_kernel_is_synchronised", lambda: False)
    if synchronised:
        (tmp_path / "mark").touch()
    if rtc_error is not None:
        (tmp_path / "rtc").write_text(f"{int(time.time()) + rtc_error}\n")
    assert wall_clock.clock_is_trusted() == trusted
