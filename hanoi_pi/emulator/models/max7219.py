"""A model of a chain of MAX7219s, written from the data sheet."""

from random import Random

from hanoi_pi.emulator.models import Chips

ROWS = range(1, 9)
DECODE, INTENSITY, SCAN_LIMIT, SHUTDOWN, TEST = 0x9, 0xA, 0xB, 0xC, 0xF
# Code B: the segments of 0 to 9, a dash, E, H, L, P and a blank.
CODE_B = bytes.fromhex("7e306d79335b5f707f7b014f370e6700")


class Max7219Chain(Chips):
    """Chip 0 is the nearest to the Pi. At power-up each is shut down, with one row scanned."""

    def __init__(self, leds: int, channels: int = 1) -> None:
        self.registers = [bytearray(16) for _ in range(leds // 64)]
        self._shifted = bytes(2 * len(self.registers))

    def receive(self, transfer: bytes) -> None:
        """Bits shift along the chain, and every chip latches when LOAD rises at the end."""
        self._shifted = shifted = (self._shifted + transfer)[-len(self._shifted) :]
        for chip, address, data in zip(self.registers, shifted[-2::-2], shifted[::-2], strict=True):
            chip[address & 0xF] = data

    def scramble(self, random: Random) -> None:
        for chip in self.registers:
            chip[:] = random.randbytes(16)

    def row(self, chip: int, row: int) -> int:
        """The LEDs that are lit in the row of register `row`, as its bits."""
        registers = self.registers[chip]
        if registers[TEST] & 1:
            return 0xFF
        if not registers[SHUTDOWN] & 1 or row - 1 > registers[SCAN_LIMIT] & 7:
            return 0
        data = registers[row]
        if registers[DECODE] >> (row - 1) & 1:
            return data & 0x80 | CODE_B[data & 0xF]
        return data

    def duty(self, chip: int) -> float:
        registers = self.registers[chip]
        step = 15 if registers[TEST] & 1 else registers[INTENSITY] & 0xF
        return (2 * step + 1) / 32

    def levels(self) -> bytes:
        """Each LED's light from 0 to 255: chip by chip, then register by register."""
        return b"".join(
            b"".join(BITS[self.row(chip, row)] for row in ROWS).replace(
                b"\1", round(255 * self.duty(chip)).to_bytes()
            )
            for chip in range(len(self.registers))
        )


BITS = [bytes(byte >> bit & 1 for bit in range(7, -1, -1)) for byte in range(256)]
MODEL = Max7219Chain
