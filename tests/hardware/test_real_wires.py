import sys
import time
from types import SimpleNamespace

import pytest

from hanoi_pi.hardware import clock, real_wires
from hanoi_pi.hardware.interfaces import DeviceError
from hanoi_pi.hardware.real_wires import RealWires


def test_a_missing_library_is_an_error_and_never_a_mock(monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr("gpiozero.Device.pin_factory", None)
    with pytest.raises(DeviceError) as caught:
        RealWires().pin_factory()
    assert "python3-lgpio" in caught.value.remedy


@pytest.fixture
def chips(tmp_path, monkeypatch):
    """Makes GPIO chips by number. The kernel's answer is each file's text."""

    def label(node):
        if node.read_text() == "forbidden":
            raise PermissionError
        return node.read_text()

    def make(labels):
        (tmp_path / "dev").mkdir()
        for number, text in labels.items():
            (tmp_path / f"dev/gpiochip{number}").write_text(text)
        return tmp_path

    monkeypatch.setattr(real_wires, "chip_label", label)
    return make


@pytest.mark.parametrize(
    ("labels", "number"),
    [
        ({0: "pinctrl-bcm2835", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "ftdi-cbus", 1: "pinctrl-bcm2711"}, 1),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({11: "forbidden", 12: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_header_is_found_by_its_label_and_given_to_gpiozero(labels, number, chips, monkeypatch):
    root, header_chip = chips(labels), real_wires.header_chip
    assert header_chip(root) == f"/dev/gpiochip{number}"
    monkeypatch.setattr(real_wires, "header_chip", lambda: header_chip(root))
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", SimpleNamespace(LGPIOFactory=dict))
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr("gpiozero.Device.pin_factory", None)
    assert RealWires().pin_factory() == {"chip": number}


@pytest.mark.parametrize(
    ("labels", "cause", "remedy"),
    [
        ({}, "no /dev/gpiochip", "kernel"),
        ({0: "INT34C5:00"}, r"only gpiochip0 \(INT34C5:00\)", "hanoi-pi emulate"),
        ({0: "ftdi-cbus", 15: "forbidden"}, "may not open /dev/gpiochip15", "gpio group"),
    ],
)
def test_a_header_out_of_reach_gets_its_own_remedy(labels, cause, remedy, chips):
    with pytest.raises(DeviceError, match=cause) as caught:
        real_wires.header_chip(chips(labels))
    assert remedy in caught.value.remedy


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep their own time")
@pytest.mark.parametrize(
    ("synchronised", "rtc_error", "trusted"),
    [(False, None, False), (True, None, True), (False, 5, True), (False, -(10**9), False)],
)
def test_the_clock_is_trusted_after_a_sync_or_with_a_battery(
    synchronised, rtc_error, trusted, tmp_path, monkeypatch
):
    monkeypatch.setattr(clock, "TIMESYNC_MARK", tmp_path / "mark")
    monkeypatch.setattr(clock, "RTC_SECONDS", tmp_path / "rtc")
    monkeypatch.setattr(clock, "_kernel_is_synchronised", lambda: False)
    if synchronised:
        (tmp_path / "mark").touch()
    if rtc_error is not None:
        (tmp_path / "rtc").write_text(f"{int(time.time()) + rtc_error}\n")
    assert clock.clock_is_trusted() == trusted
