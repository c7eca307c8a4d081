"""Views of a panel, drawn as round LEDs and saved as a GIF."""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from math import dist, hypot, isqrt, prod

from PIL import Image, ImageChops

from hanoi_pi.scenes.view import View

BOARD = (14, 14, 16)
UNLIT = (40, 36, 38)
WHITE = (255, 255, 255)
# From an LED's edge to its centre: the radius within which a shade holds, as a share of the pitch.
SHADE_RADII = (9.0, 0.56, 0.47, 0.40, 0.34, 0.2)
MOST_COLORS = 256 // len(SHADE_RADII)
SMALLEST_PITCH = 4
LARGEST_PITCH = 16
WIDEST_PIXELS = 768
# Pillow holds every frame in memory while it saves, so a long film gets smaller LEDs.
MOST_PIXELS = 100_000_000

Color = tuple[int, ...]


class Film:
    def __init__(self, width: int, height: int) -> None:
        self._leds = width, height
        self._views: list[View] = []
        self._milliseconds: list[int] = []

    @property
    def full(self) -> bool:
        return self._affordable_pitch < SMALLEST_PITCH

    @property
    def _affordable_pitch(self) -> int:
        return isqrt(MOST_PIXELS // (prod(self._leds) * max(1, len(self._views))))

    @property
    def seconds(self) -> float:
        return sum(self._milliseconds) / 1000

    def add(self, view: View, milliseconds: int) -> None:
        # A GIF's frame lasts 655 seconds at most.
        if self._views and view == self._views[-1]:
            self._milliseconds[-1] = min(600_000, self._milliseconds[-1] + milliseconds)
        else:
            self._views.append(view)
            self._milliseconds.append(milliseconds)

    def frames(self) -> list[Image.Image]:
        used = Counter(color for view in self._views for color in set(_leds(view)))
        kept = [color for color, _ in used.most_common(MOST_COLORS)]
        first_shade = {
            color: kept.index(min(kept, key=lambda k: dist(k, color))) * len(SHADE_RADII)
            for color in used
        }
        palette = bytes(level for color in kept for shade in _shades(color) for level in shade)
        pitch = min(LARGEST_PITCH, WIDEST_PIXELS // max(self._leds), self._affordable_pitch)
        lenses = self._lenses(max(SMALLEST_PITCH, pitch))
        frames = []
        for view in self._views:
            indices = bytes(map(first_shade.__getitem__, _leds(view)))
            flat = Image.frombytes("L", self._leds, indices).resize(
                lenses.size, Image.Resampling.NEAREST
            )
            frames.append(ImageChops.add(flat, lenses))
            frames[-1].putpalette(palette)
        return frames

    def gif(self) -> bytes:
        first, *rest = self.frames()
        file = BytesIO()
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=self._milliseconds,
            loop=0,
            optimize=False,
        )
        return file.getvalue()

    def _lenses(self, pitch: int) -> Image.Image:
        """Each pixel's shade."""
        offsets = [(step + 0.5) / pitch - 0.5 for step in range(pitch)]
        rows = (
            bytes(sum(hypot(x, y) < radius for radius in SHADE_RADII) - 1 for x in offsets)
            for y in offsets
        )
        band = b"".join(row * self._leds[0] for row in rows)
        return Image.frombytes(
            "L", (self._leds[0] * pitch, self._leds[1] * pitch), band * self._leds[1]
        )


def _leds(view: View) -> Iterator[Color]:
    return zip(view.rgb[0::3], view.rgb[1::3], view.rgb[2::3], strict=True)


def _shades(color: Color) -> list[Color]:
    if not any(color):
        return [BOARD, BOARD, BOARD, _mixed(BOARD, UNLIT, 0.5), UNLIT, UNLIT]
    halo = [_mixed(BOARD, color, share) for share in (0.1, 0.2, 0.4, 0.75)]
    return [*halo, color, _mixed(color, WHITE, 0.35 * max(color) / 255)]


def _mixed(first: Color, second: Color, share: float) -> Color:
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
