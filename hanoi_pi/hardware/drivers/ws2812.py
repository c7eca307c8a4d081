"""WS2812 (NeoPixel) LEDs on GPIO18, through luma and rpi_ws281x."""

from functools import cache
from typing import Any

from PIL import Image

from hanoi_pi.hardware.interfaces import DeviceError, Display, Wires
from hanoi_pi.hardware.light import Light
from hanoi_pi.hardware.spi import no_exit_hook
from hanoi_pi.hardware.real_wires import USE_SPI_INSTEAD
from hanoi_pi.hardware.settings import DisplaySettings


class Ws2812(Display):
    def __init__(self, display: DisplaySettings, palette: str, wires: Wires) -> None:
        self._device = _luma_device(wires.ws281x(), display.leds)
        self._device.contrast(255)
        self._light = Light(display, palette)

    def upkeep(self) -> None:
        self._light.recover()

    def show(self, inks: bytes, brightness: int) -> None:
        # luma always sends green first, so the wire's first level goes in as green.
        green, red, blue = self._light.channels(inks, brightness)
        bands = [Image.frombytes("L", self._device.size, band) for band in (red, green, blue)]
        self._device.display(Image.merge("RGB", bands))

    def close(self) -> None:
        self._device.cleanup()


@cache
def _luma_class() -> Any:
    from luma.led_matrix.device import ws2812

    # luma's finaliser draws through a handle that may be freed, or was never set up.
    return type("ws2812", (ws2812,), {"__del__": lambda self: None})


def _luma_device(library: Any, leds: int) -> Any:
    device = object.__new__(_luma_class())
    try:
        with no_exit_hook():
            device.__init__(library, cascaded=leds)
    except RuntimeError as error:
        library.delete_ws2811_t(device._leds)  # or every retry would leak it
        raise DeviceError(
            f"The ws2812 driver could not start: {error}.",
            f"Switch the Pi's analogue sound off (dtparam=audio=off), or {USE_SPI_INSTEAD}.",
        ) from error
    return device
