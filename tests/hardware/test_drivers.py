"""What is particular to one driver: its board, its library and its controller."""

import sys
import threading
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from hanoi_pi.emulator.models import Cable
from hanoi_pi.emulator.models.ws2812 import FakeWs281x
from hanoi_pi.hardware import interfaces
from hanoi_pi.hardware.display import Display
from hanoi_pi.hardware.drivers import driver_for
from hanoi_pi.hardware.interfaces import Buses
from hanoi_pi.hardware.settings import DisplaySettings
from tests.support.panels import bench, painted, speckled, transfers
from tests.support.processes import eventually, posix_only

PI_4, PI_5 = "Raspberry Pi 4 Model B Rev 1.4", "Raspberry Pi 5 Model B Rev 1.0"


def problem_of(settings):
    with closing(Display(settings, Buses())) as display:
        display.show(speckled(settings.size), 30)
        display.wait()
        return display.problem


@pytest.fixture
def pi(monkeypatch):
    def become(model, user=0, **modules):
        monkeypatch.setattr(interfaces, "board_model", lambda: model)
        monkeypatch.setattr("os.geteuid", lambda: user, raising=False)
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)

    return become


@posix_only
@pytest.mark.parametrize(
    ("model", "user", "cause"),
    [(PI_5, 0, "cannot work on a Pi 5"), (PI_4, 1000, "needs root"), (PI_4, 0, "rpi_ws281x")],
)
def test_where_ws2812_cannot_work_it_names_the_alternative(model, user, cause, pi):
    pi(model, user, _rpi_ws281x=None)
    problem = problem_of(DisplaySettings("ws2812"))
    assert cause in problem.message
    assert "ws2812-spi" in problem.remedy


@pytest.mark.parametrize(("code", "blames_audio"), [(-3, False), (-8, True)])
def test_a_board_that_rpi_ws281x_does_not_know_is_not_blamed_on_audio(code, blames_audio, pi):
    library, freed = FakeWs281x(Cable(print)), []
    library.ws2811_init, library.delete_ws2811_t = lambda handle: code, freed.append
    library.ws2811_fini = lambda handle: pytest.fail("it was never started")
    pi(PI_4, _rpi_ws281x=library)
    problem = problem_of(DisplaySettings("ws2812"))
    assert ("audio" in problem.remedy, len(freed)) == (blames_audio, 1)
    assert ("model of Pi" in problem.message) != blames_audio


def test_a_missing_spidev_is_an_error_and_never_a_mock(pi):
    pi(PI_4, spidev=None)
    assert "python3-spidev" in problem_of(DisplaySettings()).remedy


def test_spi_buses_go_by_the_model():
    def on_bus(bus, driver="apa102"):
        return driver_for(DisplaySettings(driver, spi_bus=bus))

    assert [on_bus(3).hookup(model).wires[0][0] for model in (PI_4, PI_5)] == [2, 6]
    assert "no SPI bus 4" in on_bus(4).unfit(PI_5).message
    assert "gaps" in on_bus(1, "ws2812-spi").unfit(PI_4).message
    assert not any([on_bus(1, "ws2812-spi").unfit(PI_5), on_bus(1).unfit(PI_4)])


def test_ws2812_spi_leads_with_a_reset_and_445_leds_still_fit_the_stock_buffer():
    (small,) = transfers(DisplaySettings("ws2812-spi"), painted((32, 8), []))
    assert (len(small) - len(small.lstrip(b"\0"))) * 8 / 2.4e6 >= 280e-6
    (largest,) = transfers(DisplaySettings("ws2812-spi", 89, 5), painted((89, 5), []))
    assert (len(largest), largest[0]) == (4096, 0)


def timeline(settings, frames=5):
    """When each transfer began, counting only the driver's own pauses."""
    (display, wires), clock, began = bench(settings), [0.0], []
    display.show(speckled(settings.size), 30)
    wires.cable.receive = lambda data: began.append(clock[0])
    display._sender._open._pause = lambda seconds: clock.append(clock.pop() + seconds)
    for _ in range(frames):
        display.show(speckled(settings.size), 30)
    return began


def test_an_arduino_that_is_deaf_while_it_shows_a_frame_misses_none(monkeypatch):
    """Adalight-FastLED empties its input after `show()`, which takes 30 us an LED."""
    monkeypatch.setattr("time.monotonic", lambda: 0.0)
    deaf_until = 0.0
    for began in timeline(DisplaySettings("adalight")):
        assert began >= deaf_until
        deaf_until = began + 774 * 10 / 115_200 + 256 * 30e-6 + 0.002


def test_a_unicorn_hat_rests_after_each_frame():
    assert timeline(DisplaySettings("unicornhathd", 16, 16), 3) == [0, 1 / 120, 2 / 120]


def test_wiring_gives_the_settings_that_wled_needs():
    advice = driver_for(DisplaySettings("adalight")).hookup().notes["WLED"]
    assert all(each in advice for each in ("256", "power up", "max brightness", "65000"))


def test_a_slow_bus_holds_up_neither_a_frame_nor_new_settings(pi):
    wire, written = threading.Event(), []
    bus = SimpleNamespace(open=lambda *_: None, close=lambda: written.append("closed"))
    bus.writebytes = bus.writebytes2 = lambda data: (
        wire.wait(30) and written.append(bus.max_speed_hz)
    )
    pi(PI_4, spidev=SimpleNamespace(SpiDev=lambda: bus))
    slow = DisplaySettings("apa102", 256, 256, spi_hz=500_000)
    with closing(Display(slow, Buses())) as display:
        display.show(painted(slow.size, []), 30)
        eventually(lambda: hasattr(bus, "max_speed_hz"))
        display.configure(replace(slow, spi_hz=1_000_000))
        display.upkeep()
        assert not written
        wire.set()
        eventually(lambda: 1_000_000 in written)
    assert written.index("closed") < written.index(1_000_000)
