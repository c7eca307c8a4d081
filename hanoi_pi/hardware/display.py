"""Opens the display that the settings describe."""

from contextlib import closing

from hanoi_pi.hardware.drivers.adalight import Adalight
from hanoi_pi.hardware.drivers.apa102 import Apa102
from hanoi_pi.hardware.interfaces import DeviceError, Display, Wires
from hanoi_pi.hardware.drivers.max7219 import Max7219
from hanoi_pi.hardware.settings import DisplaySettings
from hanoi_pi.hardware.drivers.unicornhathd import UnicornHatHd
from hanoi_pi.hardware.drivers.ws2812 import Ws2812
from hanoi_pi.hardware.drivers.ws2812_spi import Ws2812Spi


def open_display(display: DisplaySettings, palette: str, wires: Wires) -> Display:
    match display.driver:
        case "max7219":
            return Max7219(display, wires)
        case "apa102":
            return Apa102(display, palette, wires)
        case "unicornhathd":
            return UnicornHatHd(display, palette, wires)
        case "ws2812":
            return Ws2812(display, palette, wires)
        case "ws2812-spi":
            return Ws2812Spi(display, palette, wires)
        case "adalight":
            return Adalight(display, palette, wires)


class Twins(Display):
    """Two displays that show the same picture."""

    def __init__(self, first: Display, second: Display) -> None:
        self._both = first, second

    @property
    def problem(self) -> DeviceError | None:
        return self._both[0].problem or self._both[1].problem

    def show(self, inks: bytes, brightness: int) -> None:
        for display in self._both:
            display.show(inks, brightness)

    def upkeep(self) -> None:
        for display in self._both:
            display.upkeep()

    def close(self) -> None:
        with closing(self._both[1]):
            self._both[0].close()
