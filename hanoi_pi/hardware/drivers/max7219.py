"""A chain of MAX7219 8x8 blocks."""

from operator import itemgetter

from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.hardware.spi import LumaSpiDisplay
from hanoi_pi.hardware.mapping import BLOCK, wire_order
from hanoi_pi.hardware.settings import DisplaySettings

DECODE, INTENSITY, SCAN_LIMIT, SHUTDOWN, TEST = 0x9, 0xA, 0xB, 0xC, 0xF
ROW_REGISTERS = bytes(range(1, BLOCK + 1))
AS_BINARY_DIGIT = b"0" + b"1" * 255
BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def intensity(brightness: int) -> int:
    return max(0, (brightness * 16 - 1) // 100)


class RowPacker:
    """Makes a frame's eight writes without a Python loop over pixels.

    However the blocks are wired, a register holds eight neighbouring pixels, along a row or down a
    column, forwards or backwards. So the picture is packed to bytes first, and those are picked.
    """

    def __init__(self, display: DisplaySettings) -> None:
        width, height = display.size
        order = wire_order(display)
        self._width = width
        self._by_columns = abs(order[1] - order[0]) > 1
        if self._by_columns:
            order = [pixel % width * height + pixel // width for pixel in order]
        self._bytes = len(order) // BLOCK
        chips = self._bytes // BLOCK
        picks: list[list[int]] = [[] for _ in ROW_REGISTERS]
        for number in range(self._bytes):
            first, second = order[number * BLOCK : number * BLOCK + 2]
            register = number // chips
            data = first // BLOCK + (self._bytes if second < first else 0)
            picks[register] += 2 * self._bytes + register, data
        self._pickers = [itemgetter(*each) for each in picks]

    def writes(self, inks: bytes) -> list[list[int]]:
        if self._by_columns:
            inks = b"".join([inks[left :: self._width] for left in range(self._width)])
        packed = int(inks.translate(AS_BINARY_DIGIT), 2).to_bytes(self._bytes)
        pool = packed + packed.translate(BITS_REVERSED) + ROW_REGISTERS
        return [list(pick(pool)) for pick in self._pickers]


class Max7219(LumaSpiDisplay):
    def __init__(self, display: DisplaySettings, wires: Wires) -> None:
        super().__init__(
            display, wires, "max7219", width=display.width, height=display.height, contrast=0
        )
        self._packer = RowPacker(display)
        self._chips = display.leds // BLOCK**2
        self._brightness = 1

    def show(self, inks: bytes, brightness: int) -> None:
        self.send(*self._packer.writes(inks if brightness else bytes(len(inks))))
        if brightness != self._brightness:
            self._brightness = brightness
            self.upkeep()

    def upkeep(self) -> None:
        """Heals what noise has scrambled. A sound register gets its own value: nothing blinks."""
        registers = {
            TEST: 0,
            DECODE: 0,
            SCAN_LIMIT: BLOCK - 1,
            INTENSITY: intensity(self._brightness),
            SHUTDOWN: int(self._brightness > 0),
        }
        self.send(*(list(word) * self._chips for word in registers.items()))

    def darken(self) -> None:
        self._brightness = 1  # so that the registers are sent even if they should be dark already
        super().darken()
