"""Measures the flash rule, LED by LED, with no help from the product's own guard."""

from collections import defaultdict
from functools import cache
from itertools import pairwise

MOST_RESTLESS_SHARE = 0.25


@cache
def light(color):
    """Relative luminance, and saturated red, as WCAG 2.0 defines them."""
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in (byte / 255 for byte in color)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue, max(0, red - green - blue)


def changes(frames):
    """For each LED, its first colour and every change, with the times."""
    history = defaultdict(list)
    for (_, before), (moment, after) in pairwise(frames):
        for row in range(0, len(after.rgb), 48):
            if before.rgb[row : row + 48] != after.rgb[row : row + 48]:
                for n in range(row, min(row + 48, len(after.rgb)), 3):
                    if before.rgb[n : n + 3] != after.rgb[n : n + 3]:
                        history[n] = history[n] or [(0, before.rgb[n : n + 3])]
                        history[n].append((moment, after.rgb[n : n + 3]))
    return history


def swings(levels):
    """The times at which a level has moved a tenth against its last direction."""
    (_, low), direction = levels[0], 0
    high = low
    for moment, level in levels:
        low, high = min(low, level), max(high, level)
        turn = 1 if level - low >= 0.1 and direction < 1 else 0
        turn = -1 if high - level >= 0.1 and direction > -1 else turn
        if turn:
            direction, low, high = turn, level, level
            yield moment


def restless_share(frames):
    """The largest share of LEDs that swing more than six times within one second."""
    marks = []
    for led, colors in changes(frames).items():
        for kind in (0, 1):
            moments = list(swings([(moment, light(color)[kind]) for moment, color in colors]))
            # Seven swings make an LED restless in every second that holds all seven.
            for first, seventh in zip(moments, moments[6:], strict=False):
                if seventh - first < 1 - 1e-6:
                    marks += [(seventh - 1, 1, led), (first, -1, led)]
    spans, worst = defaultdict(int), 0
    for _, change, led in sorted(marks):
        spans[led] += change
        if not spans[led]:
            del spans[led]
        worst = max(worst, len(spans))
    return worst / (frames[0][1].width * frames[0][1].height)
