"""Where everything goes, as a function of disc count, peg count and panel size."""

from abc import ABC, abstractmethod
from enum import IntEnum
from functools import lru_cache
from math import ceil, floor

from hanoi_pi.puzzle import Position

Box = tuple[float, float, float, float]
"""Left, top, right, bottom, in LEDs; the last two lie just outside."""
Size = tuple[int, int]

HEADLINE_ROWS = 9
SAUCER_ROWS = 6
# A panel this narrow shows one tower at a time, if it cannot hold them all.
NARROW = 16
SHALLOW = 8


class Footing(IntEnum):
    """What lies under the towers, where there is room."""

    NONE = 0
    BASES = 1
    BUTTONS = 2


class Layout(ABC):
    shown: int
    """This many of the smallest discs have a place."""
    header: int = 0
    """Rows kept for a headline."""
    lane: int = 0
    """Rows under the headline that are kept for the saucer."""
    skyline: int = 0
    """Rows above the poles."""
    poles: tuple[Box, ...] = ()
    mono_poles: tuple[Box, ...] = ()
    """As much of the poles as cannot be taken for a disc on a one-colour panel."""
    bases: tuple[Box, ...] = ()
    buttons: tuple[Box, ...] = ()
    """A picture of each peg's button, under its base."""

    def __init__(self, pegs: int, size: Size) -> None:
        self.pegs = pegs
        self.width, self.height = size
        self.room = _room(pegs, self.width)
        self.scale = max(1, min(self.height // 32, self.width // 64))
        """Of letters and figures."""

    def around(self, towers: Position) -> "Layout":
        """The layout for this position, where pegs have to share their room."""
        return self

    def span(self, peg: int, width: int) -> tuple[int, int]:
        """The left and right of something this wide, centred on a peg."""
        left = floor((2 * peg + 1) * self.width / (2 * self.pegs) - width / 2 + 0.5)
        return left, left + width

    def middle(self, peg: int) -> float:
        return self.span(peg, 1)[0] + 0.5

    def flag(self, peg: int) -> Box | None:
        """The pennant over a peg, with the top of its mast."""
        rows = max(3, min(self.skyline - self.header, self.room // 3, self.height // 5))
        rows -= 1 - rows % 2
        left = self.span(peg, 1)[0]
        right = min(self.width, left + 1 + rows * 3 // 2, left + 1 + self.room // 2)
        top = max(self.header, self.skyline - rows - 1) if self.height > SHALLOW else 0
        return (left, top, right, top + rows) if right - left >= 3 and self.height > 5 else None

    @abstractmethod
    def seat(self, disc: int, peg: int, level: int) -> Box:
        """A disc at rest on top of `level` others."""

    @abstractmethod
    def hover(self, disc: int, peg: int) -> Box:
        """A disc in the air above a peg."""


class Towers(Layout):
    """Discs stacked on the bottom edge or on bases, each wider than the one before."""

    def __init__(
        self, discs: int, pegs: int, size: Size, footing: Footing, saucer: bool = False
    ) -> None:
        super().__init__(pegs, size)
        self.shown = discs
        self._core, self._step = _widths(discs, self.room, self.height)
        roomy = self.height >= 2 * discs + 8 and self.room >= 7
        base_rows = round(self.height / 24) if footing and roomy else 0
        button_rows = self.height // 8 if footing is Footing.BUTTONS and roomy else 0
        self.ground = self.height - base_rows - button_rows
        headline = HEADLINE_ROWS * self.scale
        self.header = headline if self.ground - headline >= 2 * discs + 8 else 0
        rows = self.ground - self.header
        stout = max(2, min(2 * (self._core + self._step) // 3 + 1, self._step + 1))
        self.thickness = max(1, min(stout, (rows - 2) // (discs + 1), (self.height - 1) // 4))
        under = (rows - (SAUCER_ROWS - 1) * self.scale - 1) // (discs + 1)
        if saucer and self.header and self.room >= 14 and under >= 2 * self.scale:
            self.lane, self.thickness = SAUCER_ROWS * self.scale, min(self.thickness, under)
        tip = min(rows - (discs + 1) * self.thickness, ceil(self.thickness / 4))
        self.skyline = self.ground - discs * self.thickness - tip
        self._flight_row = max(self.header, self.skyline - self.thickness - 1)
        if self.lane:
            self._flight_row = max(self._flight_row, self.header + self.lane - self.scale)
        if self.height <= SHALLOW and tip:
            self._flight_row = min(self.skyline + tip, 4)  # under the flag
        self._stand(base_rows, 3 if base_rows and self._core + self._step >= 9 else 1)
        if button_rows:
            half, top = (button_rows | 1) / 2 + button_rows // 4, self.height - button_rows
            middles = map(self.middle, range(pegs))
            self.buttons = tuple((x - half, top, x + half, self.height) for x in middles)
        if self._core + self._step >= 3 and self._step > 1:
            self.mono_poles = self.poles
        elif pegs > 3:
            # Three pegs are plainly left, middle and right; more must be counted.
            self.mono_poles = tuple((*pole[:3], self.skyline + tip) for pole in self.poles)

    def seat(self, disc: int, peg: int, level: int) -> Box:
        return self._box(disc, peg, self.ground - (level + 1) * self.thickness)

    def hover(self, disc: int, peg: int) -> Box:
        return self._box(disc, peg, self._flight_row)

    def flag(self, peg: int) -> Box | None:
        flag = super().flag(peg)
        if not (flag and self.lane):
            return flag
        # Between the saucer and the finished tower.
        rows, foot = 5 * self.scale, self.ground - self.shown * self.thickness
        top = min(foot - rows, max(flag[1], self.header + self.lane - self.scale))
        return flag[0], top, flag[2], top + rows

    def _stand(self, base_rows: int, pole_width: int) -> None:
        middles = [self.middle(peg) for peg in range(self.pegs)]
        half = pole_width / 2
        self.poles = tuple((x - half, self.skyline, x + half, self.ground) for x in middles)
        half = (self.room - 1 | 1) / 2
        if base_rows:
            top, bottom = self.ground, self.ground + base_rows
            self.bases = tuple((x - half, top, x + half, bottom) for x in middles)

    def _box(self, disc: int, peg: int, top: float) -> Box:
        width = self._core + self._step * disc
        if self._step % 2 == 0 and width % 2:
            pole, _ = self.span(peg, 1)
            left = pole - width // 2
        else:
            left, _ = self.span(peg, width)
        return left, top, left + width, top + self.thickness


class Spaced(Towers):
    """The one-colour strip with nothing touching: a dark row between discs, and the flag aside.

    The flag stands to the right of the last peg.
    """

    SIZE, DISCS = (32, 8), 4

    def __init__(self, discs: int) -> None:
        self._widths = ((3,), (3, 7), (3, 5, 7), (2, 4, 6, 8))[discs - 1]
        self._apart = self._widths[-1] + 1 if discs == self.DISCS else 10
        super().__init__(discs, 3, self.SIZE, Footing.NONE)
        self.room, self.thickness, self.skyline, self._flight_row = 8, 1, 5, 1
        self._stand(0, 1)
        self.mono_poles = self.poles

    def hides_pole(self, discs: int) -> bool:
        """A pole would join two discs, and make an L of one that has no middle LED."""
        return discs > (self.shown < self.DISCS)

    def span(self, peg: int, width: int) -> tuple[int, int]:
        left = 4 + peg * self._apart - (width + 1) // 2
        return left, left + width

    def flag(self, peg: int) -> Box | None:
        return self.span(peg, self.room)[1] + (self.shown == self.DISCS), 0, self.width, 3

    def seat(self, disc: int, peg: int, level: int) -> Box:
        return self._box(disc, peg, self.ground - 1 - 2 * level)

    def _box(self, disc: int, peg: int, top: float) -> Box:
        left, right = self.span(peg, self._widths[disc - 1])
        return left, top, right, top + 1


spaced = lru_cache(maxsize=Spaced.DISCS)(Spaced)


class CloseUp(Towers):
    """Wider than its panel, which shows one peg at a time."""

    def __init__(self, discs: int, pegs: int, size: Size, footing: Footing) -> None:
        super().__init__(discs, pegs, (pegs * (size[0] + 1) - 1, size[1]), footing)
        # Seen alone, a disc on a pole would be read as a letter.
        self.mono_poles = ()

    def middle(self, peg: int) -> float:
        return sum(self.span(peg, self.room)) / 2 if self._core % 2 == 0 else super().middle(peg)

    def flag(self, peg: int) -> Box | None:
        left = floor(self.middle(peg) - 0.5)
        return left, 0, left + 5, 3


class Miniature(Towers):
    """Up to three discs on eight columns. The outer towers hug the edges; the middle gives way."""

    DISCS = 3

    def __init__(self, discs: int, size: Size, leftward: bool) -> None:
        super().__init__(discs, 3, size, Footing.NONE)
        self._leftward = leftward
        # A pole would be taken for the smallest disc.
        self.poles = self.mono_poles = ()
        self._widths = (3,) if discs == 1 else (1, 3) if discs == 2 else (1, 2, 3)
        # Three discs have gaps, or they would be one lump.
        self._rows = 1 if discs == 3 else 2
        self.thickness, self.skyline = 2, self.ground - 5
        self._flight_row = self.ground - (5 if discs == 3 else 4)

    def around(self, towers: Position) -> Layout:
        leftward = max(towers[2], default=0) > max(towers[0], default=0)
        return _miniature(self.shown, (self.width, self.height), leftward)

    def middle(self, peg: int) -> float:
        return (1.5, self.width / 2, self.width - 1.5)[peg]

    def flag(self, peg: int) -> Box | None:
        left, top = (self.width - 3) * peg // 2, self.ground - SHALLOW
        return left, top, left + 3, top + 2

    def seat(self, disc: int, peg: int, level: int) -> Box:
        return self._box(disc, peg, self.ground - 2 * level - self._rows)

    def _box(self, disc: int, peg: int, top: float) -> Box:
        width = self._widths[disc - 1]
        inset = (3 - width) // 2 if self.shown < 3 else 0
        middle = (self.width - width + (-1 if self._leftward else 2)) // 2
        left = (inset, middle, self.width - width - inset)[peg]
        return left, top, left + width, top + self._rows


_miniature = lru_cache(maxsize=4)(Miniature)


class Piles(Towers):
    """Up to 64 discs, drawn to scale: a row of LEDs may stand for several."""

    def __init__(self, discs: int, size: Size, footing: Footing, lane: int) -> None:
        super().__init__(1, 3, size, footing)
        self.shown, self.lane = discs, lane
        self.skyline = self.header + max(3, self.height // 5) + self.lane // 2
        self._flight_row = self.skyline - 1 - max(1, self.height // 16)
        self._rise = (self.ground - self.header - self.lane // 2) / discs
        self._widest = (self.room - 1) // 2
        self._stand(self.height - self.ground, 1)
        self.mono_poles = self.poles

    def seat(self, disc: int, peg: int, level: int) -> Box:
        return self._box(disc, peg, self.ground - floor(level * self._rise) - ceil(self._rise))

    def flag(self, peg: int) -> Box | None:
        flag = Layout.flag(self, peg)
        return flag and shifted(flag, 0, self.lane * 2 // 3)

    def hover(self, disc: int, peg: int) -> Box:
        """Larger than life, or the smallest discs would fly unseen."""
        left, top, right, _ = self._box(disc, peg, self._flight_row)
        more = max(0, (max(3, self.room // 3) + 1 - (right - left)) // 2)
        return left - more, top, right + more, self.skyline - 1

    def _box(self, disc: int, peg: int, top: float) -> Box:
        half = 0.5 + round(0.3 + disc * self._widest / self.shown)
        return self.middle(peg) - half, top, self.middle(peg) + half, top + ceil(self._rise)


class Compact(Layout):
    """Each disc has its own cell over every peg, largest at the bottom left, lit where it is."""

    def __init__(self, discs: int, pegs: int, size: Size) -> None:
        super().__init__(pegs, size)
        self.room = max(1, self.room)
        self.header = HEADLINE_ROWS if self.height >= 3 * HEADLINE_ROWS else 0
        self.skyline = self.header
        hand_rows = 1 if self.height > 1 else 0
        rows = self.height - self.header - hand_rows
        self.shown = min(discs, self.room * rows)

        def cell(columns: int) -> tuple[int, int]:
            return self.room // columns, rows // ceil(self.shown / columns)

        self._columns = max(range(1, self.room + 1), key=lambda columns: min(cell(columns)))
        self._cell = cell(self._columns)
        self._gaps = (1, 1) if min(self._cell) >= 3 else (0, 0)
        if self._columns == 1 and 2 * self.shown <= rows + 1:
            # Room to keep the discs apart, so that they can be counted.
            self._cell, self._gaps = (self.room, (rows + 1) // self.shown), (0, 1)
        tips = (self.span(peg, 1) for peg in range(pegs * hand_rows))
        self.poles = tuple((left, self.header, right, self.header + 1) for left, right in tips)
        self.mono_poles = self.poles if self.room >= 3 else ()

    def seat(self, disc: int, peg: int, level: int) -> Box:
        (across, down), (gap_across, gap_down) = self._cell, self._gaps
        row, column = divmod(self.shown - disc, self._columns)
        left = self.span(peg, self._columns * across - gap_across)[0] + column * across
        bottom = self.height - row * down
        return left, bottom - down + gap_down, left + across - gap_across, bottom

    def flag(self, peg: int) -> Box | None:
        """In the one row that holds no cells."""
        left = self.span(peg, 1)[0]
        flag = left, self.header, left + self.room // 2, self.header + 1
        return flag if self.room >= 6 and self.poles else None

    def hover(self, disc: int, peg: int) -> Box:
        left, right = self.span(peg, min(self.room, 3))
        return left, self.header, right, self.header + 1


class Strip(Layout):
    """For a panel narrower than the pegs: one LED for each disc and peg, in reading order."""

    def __init__(self, discs: int, pegs: int, size: Size) -> None:
        super().__init__(pegs, size)
        self.shown = min(discs, ceil(self.width * self.height / pegs))

    def seat(self, disc: int, peg: int, level: int) -> Box:
        top, left = divmod((disc - 1) * self.pegs + peg, self.width)
        return left, top, left + 1, top + 1

    def hover(self, disc: int, peg: int) -> Box:
        return 0, -1, 1, 0


@lru_cache(maxsize=16)
def layout_for(
    discs: int,
    pegs: int,
    size: Size,
    footing: Footing = Footing.NONE,
    all_pegs: bool = False,
    saucer: bool = False,
) -> Layout:
    """`all_pegs` keeps every peg in view, as a player needs."""
    width, height = size
    room = _room(pegs, width)
    cramped = width <= NARROW and room < max(3, discs)
    if room < 3 and pegs == 3 and discs <= Miniature.DISCS and min(size) >= 8:
        return _miniature(discs, size, False)
    if cramped and not all_pegs and discs <= min(width // 2, height - 3):
        return CloseUp(discs, pegs, size, footing)
    if discs <= room and discs < height:
        return Towers(discs, pegs, size, footing, saucer)
    return Compact(discs, pegs, size) if width >= pegs else Strip(discs, pegs, size)


def shifted(box: Box, right: float, down: float) -> Box:
    return box[0] + right, box[1] + down, box[2] + right, box[3] + down


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def whole(box: Box) -> tuple[int, int, int, int]:
    """To the nearest LED."""
    return floor(box[0] + 0.5), floor(box[1] + 0.5), floor(box[2] + 0.5), floor(box[3] + 0.5)


def touch(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] < b[3] and b[1] < a[3]


def _room(pegs: int, width: int) -> int:
    """The widest that a peg may be and leave a dark column to its neighbour."""
    return (width - (pegs - 1)) // pegs


def _widths(discs: int, room: int, height: int) -> tuple[int, int]:
    """Disc d is `core + step * d` wide. Tightens from roomy to one LED between sizes."""
    for step in range(2 * max(1, height // 6), 0, -2):
        # Odd widths, so as to sit evenly on a one-LED pole; the smallest no mere stub.
        core = min(1 if height <= SHALLOW else step + 1, (room - 1 | 1) - step * discs)
        if core + step >= max(3, step - 1):
            return core, step
    if 2 * discs - 1 <= room:
        return room - 2 * discs, 2
    return min(2, room - discs), 1
