"""Models of the colour panels. Each decodes real bytes into three levels an LED, in wire order."""

import re
from collections.abc import Callable

WAVEFORMS = {
    int("".join("110" if bit == "1" else "100" for bit in f"{level:08b}"), 2).to_bytes(3): level
    for level in range(256)
}


class Strip:
    """LEDs keep their last colour, and whatever is sent beyond the last one falls off the end."""

    def __init__(self, leds: int) -> None:
        self._levels = bytes(3 * leds)

    def levels(self) -> bytes:
        return self._levels

    def receive(self, transfer: bytes) -> None:
        """The base model takes bare levels, as a WS2812 does from rpi_ws281x."""
        self._levels = transfer[: len(self._levels)] + self._levels[len(transfer) :]


class Apa102Strip(Strip):
    """Clocked, with no chip select, so a frame may come in several transfers."""

    def __init__(self, leds: int) -> None:
        super().__init__(leds)
        self._leds = leds
        self._pending = b""

    def receive(self, transfer: bytes) -> None:
        # Each LED delays the data by half a clock, hence the extra bytes at the end.
        length = 4 * self._leds + -(-self._leds // 16)
        self._pending += transfer
        while start := re.search(rb"\0{4}(?=[\xe0-\xff])", self._pending):
            frame = self._pending[start.end() : start.end() + length]
            if len(frame) < length:
                return
            self._pending = self._pending[start.end() + length :]
            super().receive(self._dimmed(frame[: 4 * self._leds]))
        self._pending = self._pending[-4:]

    @staticmethod
    def _dimmed(words: bytes) -> bytes:
        levels = bytearray(words)
        del levels[0::4]
        heads = words[0::4]
        if len(set(heads)) == 1:
            return bytes(levels.translate(bytes(map(_scaler(heads[0]), range(256)))))
        return bytes(_scaler(heads[index // 3])(level) for index, level in enumerate(levels))


def _scaler(head: int) -> Callable[[int], int]:
    # Rounded up: however faint, a lit LED is lit.
    return lambda level: -(-level * (head & 31) // 31)


class UnicornHatHdBoard(Strip):
    def receive(self, transfer: bytes) -> None:
        if transfer[:1] == b"\x72" and len(transfer) == 1 + len(self.levels()):
            super().receive(transfer[1:])


class Ws2812Waveform(Strip):
    """WS2812s that watch MOSI at 2.4 MHz. The gap after a transfer latches the frame."""

    def receive(self, transfer: bytes) -> None:
        pulses = transfer.strip(b"\0")
        super().receive(
            bytes(WAVEFORMS.get(pulses[n : n + 3], 0) for n in range(0, len(pulses), 3))
        )


class AdalightController(Strip):
    """Hunts for a header with a good checksum, then takes that many LEDs, with no time-out."""

    def __init__(self, leds: int) -> None:
        super().__init__(leds)
        self._pending = b""

    def receive(self, transfer: bytes) -> None:
        self._pending += transfer
        while header := re.search(rb"Ada(...)", self._pending, re.DOTALL):
            high, low, checksum = header[1]
            if checksum != high ^ low ^ 0x55:
                self._pending = self._pending[header.start() + 1 :]
                continue
            end = header.end() + 3 * (256 * high + low + 1)
            if len(self._pending) < end:
                return
            super().receive(self._pending[header.end() : end])
            self._pending = self._pending[end:]
        self._pending = self._pending[-5:]
