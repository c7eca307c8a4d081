"""Every way in which a panel of a given size can be wired."""

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, get_args

from hanoi_pi.hardware.mapping import BLOCK, wire_order
from hanoi_pi.hardware.settings import BlockOrientation, DisplaySettings, Rotation

Point = tuple[int, int]

LAYOUT_CHOICES = {
    "rotate": get_args(Rotation),
    "mirror": (False, True),
    "serpentine": (False, True),
}
BLOCK_CHOICES = {"block_orientation": get_args(BlockOrientation), "reverse_order": (False, True)}


class Wiring:
    """Seen as a chain of links: single LEDs, or on a MAX7219 panel whole blocks."""

    def __init__(self, display: DisplaySettings) -> None:
        self.display = display
        self.side = 1 if display.has_color else BLOCK
        self.links = display.leds // self.side**2

    @cached_property
    def order(self) -> list[int]:
        return wire_order(self.display)

    def led(self, link: int, column: int = 0, row: int = 0) -> Point:
        """Where the visitor sees one LED of a link."""
        if self.side > 1:
            link = (row * self.links + self.links - 1 - link) * BLOCK + column
        top, left = divmod(self.order[link], self.display.width)
        return left, top

    def place(self, link: int) -> Point:
        left, top = self.led(link)
        return left // self.side, top // self.side


def layout_keys(display: DisplaySettings) -> dict[str, Any]:
    return LAYOUT_CHOICES | ({} if display.has_color else BLOCK_CHOICES)


def all_wirings(display: DisplaySettings) -> list[Wiring]:
    """Those that differ least from `display` come first, since several may be the same wiring."""
    keys = layout_keys(display)
    layouts = [dict(zip(keys, values, strict=True)) for values in product(*keys.values())]
    layouts.sort(key=lambda layout: sum(getattr(display, k) != v for k, v in layout.items()))
    return [Wiring(replace(display, **layout)) for layout in layouts]
