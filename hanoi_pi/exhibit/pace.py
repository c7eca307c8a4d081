"""How long each move of a show takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hanoi_pi.exhibit.options import ShowSettings
from hanoi_pi.puzzle import Solution

# Fitting and lessons ask the solver questions that are quick only up to this size.
MAX_PACED_DISCS = 64
QUICKEST_SECONDS = 0.02
# A leap moves many discs at once; this keeps leaps under three a second.
LEAP_SECONDS = 0.35
GROWTH = 1.7
# Time to read "first these three", and to see where they go.
MOVES_A_MARK = 4.0


@dataclass(frozen=True)
class Pace:
    slowest: float
    quickest: float
    smallest_shown: int = 1
    """The moves of smaller discs are leapt over."""
    lesson: bool = False
    mark_seconds: float = 0.0
    """How long a lesson dwells on each sub-tower before it sets out."""

    def seconds_for(self, disc: int) -> float:
        rank = min(disc - self.smallest_shown, MAX_PACED_DISCS)
        return min(self.slowest, self.quickest * GROWTH**rank)

    def seconds_in_all(self, moves_by_disc: Sequence[int]) -> float:
        shown = list(enumerate(moves_by_disc, 1))[self.smallest_shown - 1 :]
        leaps = sum(moves for _, moves in shown) + 1 if self.smallest_shown > 1 else 0
        return leaps * LEAP_SECONDS + sum(moves * self.seconds_for(disc) for disc, moves in shown)


def steady(seconds: float) -> Pace:
    return Pace(seconds, seconds)


def pace_for(solution: Solution, show: ShowSettings) -> Pace:
    pace = steady(show.seconds_per_move)
    if sum(map(len, solution.start)) > MAX_PACED_DISCS:
        return pace
    # The margin lets the last move land before the show is cut off.
    budget = show.max_seconds * 0.999
    plain_seconds = solution.length * show.seconds_per_move
    # A lesson marks fewer sub-towers than there are moves. Short of time, each takes one move's.
    if show.style == "lesson" and not (show.fit and 2 * plain_seconds > budget):
        spare = min(MOVES_A_MARK, max(1.0, budget / plain_seconds - 1)) if plain_seconds else 1.0
        return replace(pace, lesson=True, mark_seconds=spare * pace.slowest)
    if show.fit and plain_seconds > budget:
        return _fitted(solution.moves_by_disc(), show.seconds_per_move, budget)
    return pace


def _fitted(moves_by_disc: Sequence[int], slowest: float, budget: float) -> Pace:
    """The calmest pace within `budget`, leaping over as few discs as it can."""
    pace = Pace(slowest, min(slowest, QUICKEST_SECONDS))
    # From the largest disc down, since only a few discs of a tall tower can be shown.
    if pace.seconds_in_all(moves_by_disc) > budget:
        pace = Pace(slowest, min(slowest, LEAP_SECONDS), len(moves_by_disc) + 1)
        while pace.smallest_shown > 2:
            finer = replace(pace, smallest_shown=pace.smallest_shown - 1)
            if finer.seconds_in_all(moves_by_disc) > budget:
                break
            pace = finer
    too_slow = slowest
    for _ in range(20):
        middle = replace(pace, quickest=(pace.quickest + too_slow) / 2)
        if middle.seconds_in_all(moves_by_disc) <= budget:
            pace = middle
        else:
            too_slow = middle.quickest
    return pace
