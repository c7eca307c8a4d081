"""Holds back any frame that would break the flash rule, whatever asked for it.

The rule is modelled on WCAG 2.3.1: in any second, at most a quarter of the LEDs change more than
six times. The scenes keep to it by design; this catches floods of commands and extreme settings.
"""

from collections import deque

# A little over a second, since frames reach the LEDs with some jitter.
WINDOW_SECONDS = 1.05
CHANGES_ALLOWED = 6
SHARE_ALLOWED = 0.25
# Each LED's count is one byte of a long integer, and must not spill into the next.
MOST_FRAMES_IN_WINDOW = 250

CALM = bytes(range(CHANGES_ALLOWED + 1))


class FlashGuard:
    def __init__(self, leds: int) -> None:
        self._leds = leds
        self._dark = self._inks = bytes(leds)
        self._inks_as_number = 0
        self._brightness = 0
        self._lowest_bits = int.from_bytes(b"\1" * leds)
        self._window: deque[tuple[float, int]] = deque()
        self._counts = 0

    @property
    def reopens(self) -> float:
        """When a frame that was just held back is worth offering again."""
        return self._window[0][0]

    def admits(self, inks: bytes, brightness: int, now: float) -> bool:
        inks = inks if brightness else self._dark
        if inks == self._inks and brightness == self._brightness:
            return True
        while self._window and self._window[0][0] <= now:
            self._counts -= self._window.popleft()[1]
        number = int.from_bytes(inks)
        relit = brightness != self._brightness
        changed = number | self._inks_as_number if relit else number ^ self._inks_as_number
        for bits in (4, 2, 1):
            changed |= changed >> bits
        changed &= self._lowest_bits
        counts = self._counts + changed
        if len(self._window) >= CHANGES_ALLOWED and self._too_restless(counts):
            return False
        self._window.append((now + WINDOW_SECONDS, changed))
        self._counts, self._brightness = counts, brightness
        self._inks, self._inks_as_number = inks, number
        return True

    def _too_restless(self, counts: int) -> bool:
        restless = len(counts.to_bytes(self._leds).translate(None, CALM))
        return restless > self._leds * SHARE_ALLOWED or len(self._window) >= MOST_FRAMES_IN_WINDOW
