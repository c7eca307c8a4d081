"""Pimoroni's Unicorn HAT HD."""

from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.hardware.light import Light
from hanoi_pi.hardware.spi import LumaSpiDisplay
from hanoi_pi.hardware.settings import DisplaySettings

START_OF_FRAME = 0x72


class UnicornHatHd(LumaSpiDisplay):
    def __init__(self, display: DisplaySettings, palette: str, wires: Wires) -> None:
        super().__init__(display, wires, "unicornhathd")
        self._light = Light(display, palette)

    def upkeep(self) -> None:
        self._light.recover()

    def show(self, inks: bytes, brightness: int) -> None:
        self.send([START_OF_FRAME, *self._light.interleaved(inks, brightness)])
