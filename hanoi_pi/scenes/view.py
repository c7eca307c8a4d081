"""A panel as a person sees it."""

from collections.abc import Sequence
from dataclasses import dataclass

from hanoi_pi.scenes.geometry import Size
from hanoi_pi.scenes.ink import Color

RED_LED: Color = (255, 48, 32)


@dataclass(frozen=True)
class View:
    width: int
    height: int
    rgb: bytes
    """Three sRGB bytes an LED, in rows from the top left, ready for a screen."""


def view_of_inks(size: Size, inks: bytes, colors: Sequence[Color]) -> View:
    rgb = bytearray(3 * len(inks))
    for channel, levels in enumerate(zip(*colors, strict=True)):
        rgb[channel::3] = inks.translate(bytes(levels).ljust(256, b"\0"))
    return View(*size, bytes(rgb))
