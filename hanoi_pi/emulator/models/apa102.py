"""APA102s are clocked, with no chip select, so a frame may come in several transfers."""

import re
from functools import cache

from hanoi_pi.emulator.models import Chips


class Apa102Strip(Chips):
    order = "BGR"

    def receive(self, transfer: bytes) -> None:
        self._pending += transfer
        # Each LED takes the first word that reaches it, and delays the rest by half a clock.
        while frame := re.search(rb"\0{4}((?:[\xe0-\xff]...)++)\0", self._pending, re.DOTALL):
            if len(self._pending) - frame.end(1) < len(frame[1]) / 4 / 16:
                return
            self._pending = self._pending[frame.end(1) :]
            heads, levels = frame[1][::4], bytearray(frame[1])
            del levels[::4]
            if len(set(heads)) == 1:
                super().receive(bytes(levels.translate(_dimmed(heads[0]))))
            else:
                super().receive(bytes(_dimmed(heads[n // 3])[v] for n, v in enumerate(levels)))


@cache
def _dimmed(head: int) -> bytes:
    # Rounded up: however faint, a lit LED is lit.
    return bytes(-(-level * (head & 31) // 31) for level in range(256))


MODEL = Apa102Strip
