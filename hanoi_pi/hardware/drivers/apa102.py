"""APA102 (DotStar) LEDs on hardware SPI."""

from math import ceil

from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.hardware.light import Light
from hanoi_pi.hardware.spi import LumaSpiDisplay
from hanoi_pi.hardware.settings import DisplaySettings

# As high as luma goes. It stays there, since luma's lower contrasts go black.
GLOBAL_LEVEL = 15
DUTY = GLOBAL_LEVEL / 31
START_BYTES = 4


class Apa102(LumaSpiDisplay):
    def __init__(self, display: DisplaySettings, palette: str, wires: Wires) -> None:
        super().__init__(display, wires, "apa102", width=display.width, height=display.height)
        self._light = Light(display, palette, DUTY)
        leds = bytes([0xE0 | GLOBAL_LEVEL, 0, 0, 0]) * display.leds
        self._frame = bytearray(bytes(START_BYTES) + leds + bytes(ceil(display.leds / 16)))
        self._end = START_BYTES + len(leds)

    def upkeep(self) -> None:
        self._light.recover()

    def show(self, inks: bytes, brightness: int) -> None:
        for offset, levels in enumerate(self._light.channels(inks, brightness), START_BYTES + 1):
            self._frame[offset : self._end : 4] = levels
        self.send(list(self._frame))
