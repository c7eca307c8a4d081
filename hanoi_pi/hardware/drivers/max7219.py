"""A chain of MAX7219 8x8 blocks."""

from collections.abc import Iterator
from operator import itemgetter

from hanoi_pi.hardware.hookup import Hookup
from hanoi_pi.hardware.interfaces import Buses, Conflict
from hanoi_pi.hardware.spi import SpiDriver

DECODE, INTENSITY, SCAN_LIMIT, SHUTDOWN, TEST = 0x9, 0xA, 0xB, 0xC, 0xF
FASTEST_HZ = 10_000_000
# Our estimate for a fully lit module.
MODULE_MA = 330
MODULES_THE_PI_CAN_FEED = 2


class Max7219(SpiDriver):
    color = False
    block = 8

    @property
    def chips(self) -> int:
        return self.leds // 64

    @property
    def frame_seconds(self) -> float:
        return 8 * 16 * self.chips / self.display.spi_hz

    def conflicts(self, emulated: bool) -> Iterator[Conflict]:
        for key, side in zip(("display.width", "display.height"), self.display.size, strict=True):
            if side % 8:
                message = f"{side} is not allowed; MAX7219 blocks make a multiple of 8."
                yield message, (key, "display.driver")
        if self.display.spi_hz > FASTEST_HZ:
            message = "that is too fast for a MAX7219; write 8000000 or less."
            yield message, ("display.spi_hz", "display.driver")
        yield from super().conflicts(emulated)

    def hookup(self, model: str = "") -> Hookup:
        hookup = Hookup(parts=[f"{self.chips} MAX7219 8x8 modules, sold singly or in fours"])
        hookup.through_shifter(self.signals(model, MOSI="DIN", SCLK="CLK", CE="CS"))
        draw = self.chips * MODULE_MA
        if self.chips > MODULES_THE_PI_CAN_FEED:
            reason = f"Its {self.chips} modules draw about {draw} mA at most."
            return hookup.with_supply(draw, reason)
        hookup.wires.append(("5V", "panel VCC"))
        hookup.notes["Supply"] = f"The Pi's own 5 V supply can feed this panel: about {draw} mA."
        return hookup

    def open(self, buses: Buses) -> None:
        self.open_luma(buses, "max7219", cascaded=self.chips, contrast=0)
        # A write serves one register of every chip, and its first word ends in the farthest.
        places = [(row, chip) for row in range(8) for chip in reversed(range(self.chips))]
        self._by_register = itemgetter(*(8 * chip + row for row, chip in places))
        self._words = [byte for row, _ in places for byte in (row + 1, 0)]

    def send(self, levels: bytes) -> None:
        words, count = list(self._words), 2 * self.chips
        words[1::2] = self._by_register(levels)
        for start in range(0, len(words), count):
            self.bus.writebytes(words[start : start + count])

    def dim(self, brightness: int) -> None:
        """Heals what noise has scrambled. A sound register gets its own value: nothing blinks."""
        registers = {
            TEST: 0,
            DECODE: 0,
            SCAN_LIMIT: 7,
            INTENSITY: max(0, (brightness * 16 - 1) // 100),
            SHUTDOWN: int(brightness > 0),
        }
        for word in registers.items():
            self.bus.writebytes(list(word) * self.chips)


DRIVER = Max7219
