"""Draws a picture as a panel of round, glowing LEDs.

Each LED is a few rings, and keeps its glow to its own square. So a change to one leaves the
others' pixels alone, and needs few colours: both keep a GIF small.
"""

from math import hypot

from PIL import Image, ImageChops

BOARD = (7, 7, 9)
UNLIT = (24, 23, 26)
LENS_RADIUS = 0.42  # radii are shares of the pitch
HALO_RADIUS = 0.56
CORE_RADIUS = 0.24
GLOW, HALO = 0.17, 0.34  # the share of an LED's light that falls on the board, far and near
CORE_WHITE = 44  # of 255, in the middle of an LED that is fully lit
SMALLEST_ROUND = 3  # pixels; below this an LED is a plain square


class Leds:
    """`size` LEDs, each `pitch` pixels wide."""

    def __init__(self, size: tuple[int, int], pitch: int) -> None:
        self.size = size[0] * pitch, size[1] * pitch
        self._pitch = pitch
        middle = (pitch - 1) / 2
        radii = [hypot(x - middle, y - middle) / pitch for y in range(pitch) for x in range(pitch)]
        # How much of each pixel the lens covers, in thirds.
        lens = [round(3 * min(1, max(0, (LENS_RADIUS - r) * pitch + 0.5))) / 3 for r in radii]
        board = [HALO if radius < HALO_RADIUS else GLOW for radius in radii]
        light = [near + (1 - near) * cover for near, cover in zip(board, lens, strict=True)]
        self._light = self._tiled(light)
        self._core = self._tiled([radius < CORE_RADIUS for radius in radii])
        self._whiteness = [round(CORE_WHITE * (level / 255) ** 3) for level in range(256)]
        self.dark = Image.new("RGB", self.size)
        """The panel with nothing lit."""
        if pitch >= SMALLEST_ROUND:
            self.dark.paste(BOARD, (0, 0, *self.size))
            self.dark.paste(UNLIT, mask=self._tiled(lens))

    def draw(self, picture: Image.Image) -> Image.Image:
        if self._pitch < SMALLEST_ROUND:
            return self._enlarged(picture)
        # Light is added to the grey of the lens, so that the dimmest shade differs from none.
        lit = ImageChops.screen(Image.new("RGB", picture.size, UNLIT), picture)
        white = picture.convert("HSV").getchannel("V").point(self._whiteness).convert("RGB")
        light = Image.new("RGB", self.size)
        light.paste(self._enlarged(picture), mask=self._light)
        panel = ImageChops.screen(self.dark, light)
        panel.paste(self._enlarged(ImageChops.screen(lit, white)), mask=self._core)
        return panel

    def _enlarged(self, picture: Image.Image) -> Image.Image:
        return picture.resize(self.size, Image.Resampling.NEAREST)

    def _tiled(self, shares: list[float]) -> Image.Image:
        """A mask that has these shares over every LED."""
        pitch, (width, height) = self._pitch, self.size
        cell = bytes(round(255 * share) for share in shares)
        rows = (cell[at : at + pitch] * (width // pitch) for at in range(0, len(cell), pitch))
        return Image.frombytes("L", self.size, b"".join(rows) * (height // pitch))
