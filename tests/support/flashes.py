"""Measures the flash rule on views of a panel, with no help from the product's own guard."""

from collections import defaultdict
from itertools import pairwise

MOST_RESTLESS_SHARE = 0.25


def restless_share(frames):
    """The largest share of LEDs that change more than six times within one second.

    Any change counts, which is stricter than WCAG's 10% of relative luminance.
    """
    changes = defaultdict(list)
    for (_, before), (moment, after) in pairwise(frames):
        differing = {
            n // 3 for n, (a, b) in enumerate(zip(before.rgb, after.rgb, strict=True)) if a != b
        }
        for led in differing:
            changes[led].append(moment)
    # Seven changes within a second make an LED restless in every second that holds all seven.
    marks = []
    for led, moments in changes.items():
        for first, seventh in zip(moments, moments[6:], strict=False):
            if seventh - first < 1:
                marks += [(seventh - 1, 1, led), (first, -1, led)]
    spans, worst = defaultdict(int), 0
    for _, change, led in sorted(marks):
        spans[led] += change
        if not spans[led]:
            del spans[led]
        worst = max(worst, len(spans))
    return worst / (frames[0][1].width * frames[0][1].height)
