"""Holds back any frame that would break the flash rule, whatever asked for it.

The rule is modelled on WCAG 2.3.1. A swing is a change of a tenth or more in an LED's relative
luminance, or in how much saturated red it shows, that opposes its last swing. In any second, at
most a quarter of the LEDs make more than six. So a fade, however long, is one swing.
"""

from collections import deque
from functools import lru_cache

from PIL import Image

from hanoi_pi.scenes.geometry import Size

# A little over a second, since frames reach the LEDs with some jitter.
WINDOW_SECONDS = 1.05
SWINGS_ALLOWED = 6
SHARE_ALLOWED = 0.25
# Each LED is one byte of a long integer, so that one operation serves them all. Levels keep to
# the low seven bits, and the top bit of a difference then tells which of two is the greater.
FULL = 100
TENTH = 10
MOST_FRAMES_IN_WINDOW = 120
# Rec. 709's weights, and the red by which WCAG 2.0 judges a red flash: R - G - B.
LUMINANCE = (0.2126, 0.7152, 0.0722, 0)
REDNESS = (1, -1, -1, 0)


class Swings:
    """Follows one quantity for every LED: its last peak or trough, and its recent swings."""

    def __init__(self, leds: int) -> None:
        self._ones = int.from_bytes(b"\1" * leds)
        self._tops = self._ones << 7
        self.extreme = self.rising = self.counts = 0

    def after(self, level: int) -> tuple[int, int]:
        """The new extremes, and a 1 for each LED that would swing."""
        ones, tops = self._ones, self._tops
        # Falling LEDs are turned over, so that every LED is treated as if it were rising.
        falling = (ones ^ self.rising) * 0x7F
        now, extreme = level ^ falling, self.extreme ^ falling
        drop = (extreme | tops) - now
        below = drop & tops
        swung = below & ((drop | tops) - ones * TENTH)
        kept = ((below ^ swung) >> 7) * 0x7F
        return level ^ ((level ^ self.extreme) & kept), swung >> 7

    def restless(self, swung: int) -> int:
        return (self.counts + swung + self._ones * (0x7F - SWINGS_ALLOWED)) & self._tops


class FlashGuard:
    def __init__(self, size: Size) -> None:
        self._leds = size[0] * size[1]
        self._swings = Swings(self._leds), Swings(self._leds)
        self._window: deque[tuple[float, list[int]]] = deque()

    @property
    def reopens(self) -> float:
        """When a frame that was just held back is worth offering again."""
        return self._window[0][0]

    def admits(self, image: Image.Image, brightness: int, now: float) -> bool:
        while self._window and self._window[0][0] <= now:
            for swings, old in zip(self._swings, self._window.popleft()[1], strict=False):
                swings.counts -= old
        levels = _levels(image, brightness)
        judged = [(each, *each.after(n)) for each, n in zip(self._swings, levels, strict=False)]
        if any(swung for *_, swung in judged):
            restless = 0
            for swings, _, swung in judged:
                restless |= swings.restless(swung)
            crowded = len(self._window) >= MOST_FRAMES_IN_WINDOW
            if crowded or restless.bit_count() > self._leds * SHARE_ALLOWED:
                return False
            self._window.append((now + WINDOW_SECONDS, [swung for *_, swung in judged]))
        for swings, extreme, swung in judged:
            swings.extreme = extreme
            swings.rising ^= swung
            swings.counts += swung
        return True


def _levels(image: Image.Image, brightness: int) -> list[int]:
    light = image.tobytes().translate(_light(brightness))
    if image.mode == "L":
        return [int.from_bytes(light)]
    linear = Image.frombytes("RGB", image.size, light)
    return [int.from_bytes(linear.convert("L", each).tobytes()) for each in (LUMINANCE, REDNESS)]


@lru_cache(maxsize=4)
def _light(brightness: int) -> bytes:
    """The eye adapts to a dim panel, so even the dimmest counts as a third of the brightest."""
    peak = FULL * (0.3 + 0.007 * brightness) if brightness else 0
    return bytes(round(peak * (level / 255) ** 2.2) for level in range(256))
