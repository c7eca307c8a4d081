"""WS2812s that watch MOSI at 2.4 MHz. The gap after a transfer latches the frame."""

from hanoi_pi.emulator.models import Chips

WAVEFORMS = {
    int("".join("110" if bit == "1" else "100" for bit in f"{level:08b}"), 2).to_bytes(3): level
    for level in range(256)
}


class Ws2812Waveform(Chips):
    order = "GRB"

    def receive(self, transfer: bytes) -> None:
        pulses = transfer.strip(b"\0")
        levels = [WAVEFORMS.get(pulses[n : n + 3], 0) for n in range(0, len(pulses), 3)]
        super().receive(bytes(levels))


MODEL = Ws2812Waveform
