"""A picture in the making. Scenes place things at fractional positions; the theme paints them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import ceil, floor
from typing import Any

from PIL import Image

from hanoi_pi.puzzle import Move, Position
from hanoi_pi.scenes import shapes, themes
from hanoi_pi.scenes.geometry import (
    Box,
    CloseUp,
    Compact,
    Footing,
    Layout,
    Piles,
    Size,
    Towers,
    layout_for,
)
from hanoi_pi.scenes.letters import FontFile
from hanoi_pi.scenes.shapes import Paint
from hanoi_pi.scenes.themes import BLACK, DETAIL, WHITE, Color, Theme
from hanoi_pi.scenes.timeline import Timeline

POLE, FAINT, GOLD, RED = (104, 108, 128), (56, 56, 56), (255, 196, 48), (255, 56, 48)
TEXT = (208, 208, 208)  # full white would take most of a large panel's current
GHOST = 0.4
FLUTTER_SECONDS = 0.14

Spark = tuple[float, float, Color, float]
"""Across, down, colour, and how brightly it glows."""


@dataclass(frozen=True, eq=False)
class Look:
    """What the scenes know of the panel, and of the operator's taste."""

    size: Size
    color: bool = False
    theme: Theme = themes.GLOW
    palette: tuple[Color, ...] = themes.disc_colors(themes.PALETTES["okabe-ito"])
    languages: tuple[str, ...] = ("en",)
    words: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The operator's own wording, by language and name."""
    titles: tuple[str, ...] = ()
    font: FontFile | None = None
    peg_buttons: bool = False

    @cached_property
    def smooth(self) -> bool:
        return self.color and self.theme.smooth

    @cached_property
    def footing(self) -> Footing:
        if self.color and self.peg_buttons:
            return Footing.BUTTONS
        return Footing.BASES if self.smooth else Footing.NONE

    @property
    def sparkles(self) -> bool:
        return self.color and self.theme.sparks and self.size[1] >= 24

    @property
    def trouble(self) -> str | None:
        """Why a plug-in's theme has been given up."""
        return self.theme.trouble if isinstance(self.theme, themes.Borrowed) else None

    def layout(self, discs: int, pegs: int, all_pegs: bool = False) -> Layout:
        return layout_for(discs, pegs, self.size, self.footing, all_pegs)


class Canvas(Timeline):
    _image: Image.Image
    _borrowed = False
    focus: float = 0.0
    """The column that the view centres on, where the layout is wider than the panel."""

    def __init__(self, look: Look, now: float, layout: Layout, goals: tuple[int, ...]) -> None:
        super().__init__(now)
        self.look, self.layout, self.goals = look, layout, goals
        self.words: list[Box] = []
        """Where words stand, which sparks keep out of."""
        self._flags: list[Box] = []

    @property
    def image(self) -> Image.Image:
        """To draw on. A picture from a cache is copied only then."""
        if self._borrowed:
            self.image = self._image.copy()
        return self._image

    @image.setter
    def image(self, image: Image.Image) -> None:
        self._image, self._borrowed = image, False

    def towers(self, towers: Position, without_top_of: int | None = None) -> None:
        """Begins the picture: poles, the discs at rest, and a flag on the goal."""
        image, flags = _standing(self.look, self.layout, self.goals, towers, without_top_of)
        self._image, self._flags, self._borrowed = image, list(flags), True

    def towers_and_disc(self, towers: Position, move: Move, box: Box) -> None:
        """With a disc on its way. In one colour it keeps to whole LEDs, so frames often repeat."""
        if self.look.color:
            self.towers(towers, move.source)
            self.flutter()
            self.disc(move.disc, box)
        else:
            self._image, flags = _flying(
                self.look, self.layout, self.goals, towers, move, whole(box)
            )
            self._flags, self._borrowed = list(flags), True

    def flutter(self) -> None:
        """Lets the wind into the flags."""
        for flag in self._flags if self.look.color else ():
            self.flutter_at(flag, None)

    def flutter_at(self, flag: Box, wave: int | None) -> None:
        left, top, right, bottom = flag
        if self.look.smooth and bottom - top >= 5:  # a smaller one is a plain block
            wave = self.beat(0.0, FLUTTER_SECONDS) % shapes.WAVES if wave is None else wave
            self.image.paste(BLACK, whole((left + 1, top, right, bottom)))
            self.put(shapes.pennant(wave), (left + 1, top, right, bottom), RED)

    def disc(self, disc: int, box: Box, opacity: float = 1.0) -> None:
        if disc > self.layout.shown:
            return
        if self.look.color:
            paint = shapes.block if box[3] - box[1] < 2 else self.look.theme.disc
            self.put(paint, box, self.color_of(disc), opacity)
        else:
            # In one colour, only a dark line tells thick discs apart.
            self.put(shapes.block, (box[0], box[1] + (box[3] - box[1] >= 3), *box[2:]), WHITE)

    def color_of(self, disc: int) -> Color:
        palette, shown = self.look.palette, self.layout.shown
        if isinstance(self.layout, Piles) and shown > len(palette):
            return palette[(disc - 1) * 2 * len(palette) // max(shown, 16) % len(palette)]
        return palette[(disc - 1) % len(palette)]

    def light_button(self, peg: int) -> None:
        for box in self.layout.buttons[peg : peg + 1]:
            self.put(shapes.button, box, WHITE)

    def sign(self, paint: Paint, box: Box, color: Color) -> None:
        """A shape that must not merge with what is behind it."""
        if not self.look.color:
            self.clear(grown(box, 1))
        self.put(paint, box, color, crisp=True)

    def put(
        self, paint: Paint, box: Box, color: Color, opacity: float = 1.0, crisp: bool = False
    ) -> None:
        """`crisp` keeps to whole LEDs a shape so small that soft edges would blur it."""
        detail = DETAIL if self.look.smooth and not (crisp and self.layout.room < 14) else 1
        if not self.look.color:
            self._lower_flags(box)
        size = round((box[2] - box[0]) * detail), round((box[3] - box[1]) * detail)
        if min(size) < 1:
            return
        x, right = divmod(floor(box[0] * detail + 0.5), detail)
        y, down = divmod(floor(box[1] * detail + 0.5), detail)
        sprite = _sprite(paint, size, color, detail, (right, down), round(opacity * 16))
        self.image.paste(sprite if self.look.color else 255, (x, y), sprite)

    def sparks(self, spots: Iterable[Spark]) -> None:
        """Single LEDs, lit only where the picture is dark and has no words."""
        pixels: Any = self.image.load()
        (width, height), words = self.image.size, self.words
        for x, y, (red, green, blue), glow in spots:
            if not (0 <= x < width and 0 <= y < height):
                continue
            spot = int(x), int(y)
            for left, top, right, bottom in words:
                if left <= x < right and top <= y < bottom:
                    break
            else:
                if not self.look.color:
                    pixels[spot] = 255
                elif pixels[spot] == BLACK:
                    pixels[spot] = int(red * glow), int(green * glow), int(blue * glow)

    def disc_in_air(self, disc: int, box: Box) -> None:
        """In one colour, a dark rim keeps it apart from the poles and the flag that it passes."""
        layout, image = self.layout, self.image
        if self.look.color or not isinstance(layout, Towers):
            self.disc(disc, box)
            return
        left, top, right, bottom = whole(box)
        for flag in self._flags:
            if _touch(flag, (left - 1, top - 1, right + 1, bottom)):
                image.paste(0, whole((flag[0], top - 1, flag[2], top)))
        for pole in layout.mono_poles if bottom < layout.ground else ():
            # With more than a pole under it, the disc has landed.
            if left - 1 <= (x := int(pole[0])) <= right and not image.getpixel((x - 1, bottom)):
                image.paste(0, (x, top - 1, x + 1, bottom + 1))
        image.paste(255, (left, top + (bottom - top >= 3), right, bottom))

    def clear(self, box: Box) -> None:
        self._lower_flags(box)
        self.image.paste(0, whole(box))

    def bare(self, peg: int, down_to: float, top: float = 0) -> None:
        """Takes away a peg's pole between two rows, and its flag if that is among them."""
        half = 1.5 if self.layout.room >= 14 else 0.5
        middle = self.layout.middle(peg)
        self.clear((middle - half, max(top, self.layout.header), middle + half, down_to))

    def framed(self) -> Image.Image:
        """The picture, cut to the panel and not to be drawn on. From here on, the view is fixed."""
        width, height = self.look.size
        if self._image.width > width:
            left = floor(self.focus - width / 2)
            self.image, self._flags = self._image.crop((left, 0, left + width, height)), []
        return self._image

    def _lower_flags(self, box: Box) -> None:
        """A flag that is partly hidden would be a smudge, so it makes way altogether."""
        for flag in [flag for flag in self._flags if _touch(flag, box)]:
            self._flags.remove(flag)
            self.image.paste(0, whole((*flag[:3], max(flag[3], self.layout.skyline))))


def shifted(box: Box, right: float, down: float) -> Box:
    return box[0] + right, box[1] + down, box[2] + right, box[3] + down


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def whole(box: Box) -> tuple[int, int, int, int]:
    """To the nearest LED."""
    return floor(box[0] + 0.5), floor(box[1] + 0.5), floor(box[2] + 0.5), floor(box[3] + 0.5)


def _touch(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] < b[3] and b[1] < a[3]


@lru_cache(maxsize=1024)
def _sprite(
    paint: Paint, size: Size, color: Color, detail: int, offset: Size, sixteenths: int
) -> Image.Image:
    """A thing as the LEDs show it, when it stands `offset` of the way into its first LED."""
    painted = _painted(paint, size, color, detail)
    leds = ceil((size[0] + offset[0]) / detail), ceil((size[1] + offset[1]) / detail)
    sheet = Image.new("RGBA", (leds[0] * detail, leds[1] * detail))
    sheet.paste(painted, offset)
    sprite = sheet.reduce(detail)
    if sixteenths < 16:
        sprite.putalpha(sprite.getchannel("A").point(lambda alpha: alpha * sixteenths // 16))
    return sprite


@lru_cache(maxsize=256)
def _painted(paint: Paint, size: Size, color: Color, detail: int) -> Image.Image:
    if detail == 1 and isinstance(getattr(paint, "__self__", None), Theme):
        # A theme always paints in detail, even one that moves by whole LEDs.
        return paint((size[0] * DETAIL, size[1] * DETAIL), color).convert("RGBA").reduce(DETAIL)
    return paint(size, color).convert("RGBA")


@lru_cache(maxsize=4)
def _standing(
    look: Look, layout: Layout, goals: tuple[int, ...], towers: Position, without_top_of: int | None
) -> tuple[Image.Image, tuple[Box, ...]]:
    canvas = Canvas(look, 0.0, layout, goals)
    canvas.image = _scenery(look, layout, goals).copy()
    seats = [
        (discs[level], layout.seat(discs[level], peg, level))
        for peg, discs in enumerate(towers)
        for level in range(max(0, len(discs) - layout.shown), len(discs) - (peg == without_top_of))
        if discs[level] <= layout.shown
    ]
    flags = [flag for flag in map(layout.flag, goals) if flag]
    flags = [flag for flag in flags if not any(_touch(flag, seat) for _, seat in seats)]
    for flag in flags:
        left, top, _, bottom = flag
        foot = layout.height if isinstance(layout, CloseUp) and not look.color else layout.skyline
        canvas.put(shapes.block, flag, RED)
        canvas.flutter_at(flag, 0)
        canvas.put(shapes.block, (left, top, left + 1, max(bottom, foot)), GOLD)
    for disc, seat in seats:
        canvas.disc(disc, seat)
    return canvas.image, tuple(flags)


@lru_cache(maxsize=1)
def _flying(
    look: Look, layout: Layout, goals: tuple[int, ...], towers: Position, move: Move, box: Box
) -> tuple[Image.Image, tuple[Box, ...]]:
    canvas = Canvas(look, 0.0, layout, goals)
    canvas.towers(towers, move.source)
    canvas.disc_in_air(move.disc, box)
    return canvas.image, tuple(canvas._flags)


@lru_cache(maxsize=4)
def _scenery(look: Look, layout: Layout, goals: tuple[int, ...]) -> Image.Image:
    canvas = Canvas(look, 0.0, layout, goals)
    canvas.image = Image.new("RGB" if look.color else "L", (layout.width, layout.height))
    if not look.color:
        for pole in layout.mono_poles:
            canvas.put(shapes.block, pole, WHITE)
        return canvas.image
    if isinstance(layout, Compact):
        for peg in range(layout.pegs):
            for disc in range(1, layout.shown + 1):
                canvas.put(shapes.block, layout.seat(disc, peg, 0), FAINT)
    for paint, boxes in ((look.theme.pole, layout.poles), (look.theme.base, layout.bases)):
        for peg, box in enumerate(boxes):
            canvas.put(paint, box, themes.mix(GOLD, BLACK, 0.25) if peg in goals else POLE)
    for box in layout.buttons:
        canvas.put(shapes.button, box, themes.mix(RED, BLACK, 0.3))
    return canvas.image
