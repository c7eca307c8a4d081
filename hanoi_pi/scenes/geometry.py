"""Where everything goes, as a function of disc count, peg count and panel size."""

from abc import ABC, abstractmethod
from functools import lru_cache
from math import ceil, floor

Box = tuple[int, int, int, int]
"""Left, top, right, bottom; the last two lie just outside."""
Size = tuple[int, int]

COUNTER_ROWS = 7


class Layout(ABC):
    shown: int
    """This many of the smallest discs have a place."""
    header: int = 0
    """Rows kept for the move counter."""
    skyline: int = 0
    """Rows above everything that stands still."""
    poles: tuple[Box, ...] = ()
    mono_poles: tuple[Box, ...] = ()
    """As much of the poles as cannot be taken for a disc on a one-colour panel."""

    def __init__(self, pegs: int, size: Size) -> None:
        self.pegs = pegs
        self.width, self.height = size
        self.room = _room(pegs, self.width)

    def span(self, peg: int, width: int) -> tuple[int, int]:
        """The left and right of something this wide, centred on a peg."""
        left = floor((2 * peg + 1) * self.width / (2 * self.pegs) - width / 2 + 0.5)
        return left, left + width

    @abstractmethod
    def seat(self, disc: int, peg: int, level: int) -> Box:
        """A disc at rest on top of `level` others."""

    @abstractmethod
    def hover(self, disc: int, peg: int) -> Box:
        """A disc in the air above a peg."""


class Towers(Layout):
    """Discs stacked on the bottom edge, each wider than the one before."""

    def __init__(self, discs: int, pegs: int, size: Size) -> None:
        super().__init__(pegs, size)
        self.shown = discs
        self._core, self._step = _widths(discs, self.room, self.height)
        stout = min(self._step // 2 + 1, max(2, self._core + self._step - 1))
        self.thickness = max(1, min(stout, self.height // (discs + 2)))
        if self.height - COUNTER_ROWS >= 2 * (discs + 2):
            self.thickness = min(self.thickness, (self.height - COUNTER_ROWS) // (discs + 2))
        spare = self.height - (discs + 1) * self.thickness
        self.header = COUNTER_ROWS if spare > COUNTER_ROWS else 0
        tip = min(spare, ceil(self.thickness / 2))
        self.skyline = self.height - discs * self.thickness - tip
        self._flight_row = max(self.header, self.skyline - self.thickness - 2)
        self.poles = tuple(
            (left, self.skyline, right, self.height)
            for left, right in (self.span(peg, 1) for peg in range(pegs))
        )
        if self._core + self._step >= 3 and self._step > 1:
            self.mono_poles = self.poles
        elif pegs > 3:
            # Three pegs are plainly left, middle and right; more must be counted.
            self.mono_poles = tuple((*pole[:3], self.skyline + tip) for pole in self.poles)

    def seat(self, disc: int, peg: int, level: int) -> Box:
        return self._box(disc, peg, self.height - (level + 1) * self.thickness)

    def hover(self, disc: int, peg: int) -> Box:
        return self._box(disc, peg, self._flight_row)

    def _box(self, disc: int, peg: int, top: int) -> Box:
        width = self._core + self._step * disc
        if self._step % 2 == 0 and width % 2:
            pole, _ = self.span(peg, 1)
            left = pole - width // 2
        else:
            left, _ = self.span(peg, width)
        return left, top, left + width, top + self.thickness


class Compact(Layout):
    """Each disc has its own cell over every peg, largest at the bottom left, lit where it is."""

    def __init__(self, discs: int, pegs: int, size: Size) -> None:
        super().__init__(pegs, size)
        self.room = max(1, self.room)
        self.header = COUNTER_ROWS if self.height >= 4 * COUNTER_ROWS else 0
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
def layout_for(discs: int, pegs: int, size: Size) -> Layout:
    width, height = size
    if discs <= _room(pegs, width) and discs < height:
        return Towers(discs, pegs, size)
    return Compact(discs, pegs, size) if width >= pegs else Strip(discs, pegs, size)


def _room(pegs: int, width: int) -> int:
    """The widest that a peg may be and leave a dark column to its neighbour."""
    return (width - (pegs - 1)) // pegs


def _widths(discs: int, room: int, height: int) -> tuple[int, int]:
    """Disc d is `core + step * d` wide. Tightens from roomy to one LED between sizes."""
    for step in range(2 * max(1, height // 6), 0, -2):
        # Odd widths, so as to sit evenly on a one-LED pole; the smallest no mere stub.
        core = min(1, (room - 1 | 1) - step * discs)
        if core + step >= max(3, step - 1):
            return core, step
    if 2 * discs - 1 <= room:
        return room - 2 * discs, 2
    return min(2, room - discs), 1
