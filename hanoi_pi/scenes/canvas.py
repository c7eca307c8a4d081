"""A picture in the making, which also notes when it will next change."""

from dataclasses import dataclass
from math import floor, inf

from PIL import Image

from hanoi_pi.scenes.geometry import Box, Size

FRAMES_A_SECOND = 60
# Waking exactly on a boundary must land beyond it, whatever the rounding.
NUDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Look:
    """What the scenes know of the panel."""

    size: Size
    color: bool = False
    title: Image.Image | None = None
    """The operator's title, where it has a font of its own."""
    palette: str = "okabe-ito"


class Canvas:
    def __init__(self, look: Look, now: float) -> None:
        self.look = look
        self.now = now
        self.until = inf
        self._image: Image.Image | None = None

    @property
    def image(self) -> Image.Image:
        if self._image is None:
            self._image = Image.new("L", self.look.size)
        return self._image

    def start_from(self, backdrop: Image.Image) -> None:
        self._image = backdrop.copy()

    def fill(self, box: Box, ink: int) -> None:
        self.image.paste(ink, box)

    def changes_at(self, moment: float) -> None:
        if self.now < moment < self.until:
            self.until = moment

    def during(self, began: float, ends: float) -> bool:
        self.changes_at(began)
        self.changes_at(ends)
        return began <= self.now < ends

    def beat(self, origin: float, period: float) -> int:
        """How many periods have passed; the picture changes at the next."""
        count = floor((self.now - origin + NUDGE) / period)
        self.changes_at(origin + (count + 1) * period)
        return count

    def cycle(self, origin: float, period: float) -> float:
        """When the present repetition began."""
        return min(self.now, origin + self.beat(origin, period) * period)

    def progress(self, began: float, ends: float) -> float | None:
        """From 0 to 1 through a smooth movement, and None outside it."""
        if not self.during(began, ends):
            return None
        self.beat(began, 1 / FRAMES_A_SECOND)
        return (self.now - began) / (ends - began)
