"""A solution being played: its pace, and each stretch of rest, lesson's marks and flight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hanoi_pi.exhibit.options import ShowSettings
from hanoi_pi.puzzle import Call, Move, Position, Solution
from hanoi_pi.puzzle.rules import moved

# Fitting and lessons ask the solver questions that are quick only up to this size.
MAX_PACED_DISCS = 64
QUICKEST_SECONDS = 0.02
# A leap moves many discs at once; this keeps leaps under three a second.
LEAP_SECONDS = 0.35
GROWTH = 1.7
# Time to read "first these three", and to see where they go.
MOVES_A_MARK = 4.0

REST_SHARE = 0.3
LONGEST_REST_SECONDS = 0.6
# The eye cannot follow a quicker flight, and would see only flicker.
SHORTEST_FLIGHT_SECONDS = 0.12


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


@dataclass(frozen=True)
class Playback:
    solution: Solution
    pace: Pace
    towers: Position
    done: int
    begins: float
    move: Move | None = None
    """None where the stretch is a leap, and at the end."""
    reaches: int = 0
    """The moves made once the stretch is over."""
    rest: float = 0.0
    flight: float = 0.0
    calls: tuple[Call, ...] = ()
    """In a lesson, the sub-towers on their way, outermost first."""

    @property
    def finished(self) -> bool:
        return self.done == self.solution.length

    @cached_property
    def marks(self) -> tuple[Call, ...]:
        """The sub-towers that set out with this move."""
        return tuple(call for call in self.calls if call.first == self.done + 1)

    @property
    def moves_largest(self) -> bool:
        """Whether this is a lesson's middle step, between two moves of a sub-tower."""
        if not (self.calls and self.move) or self.marks:
            return False
        return self.move.disc == self.calls[-1].largest > self.calls[-1].smallest + 1

    @cached_property
    def lifts(self) -> float:
        marks = len(self.marks) + self.moves_largest / 2
        return self.begins + self.rest + marks * self.pace.mark_seconds

    @cached_property
    def lands(self) -> float:
        return self.lifts + self.flight

    def flying(self, now: float) -> Move | None:
        return self.move if self.flight and self.lifts <= now else None


def begin(solution: Solution, pace: Pace, now: float) -> Playback:
    return _planned(Playback(solution, pace, solution.start, 0, now))


def land(playback: Playback) -> Playback:
    """The playback after its stretch. Times add up from the first, so a show never drifts."""
    if playback.move is None:
        towers = playback.solution.position(playback.reaches)
    else:
        towers = moved(playback.towers, playback.move)
    return _planned(
        Playback(playback.solution, playback.pace, towers, playback.reaches, playback.lands)
    )


def single_step(playback: Playback) -> Playback:
    """The same playback with exactly one move as its stretch, even in the middle of a leap."""
    reaches = playback.done + 1
    return replace(playback, move=playback.solution.move(reaches), reaches=reaches)


def _planned(playback: Playback) -> Playback:
    solution, pace, number = playback.solution, playback.pace, playback.done + 1
    if playback.finished:
        return playback
    move = solution.move(number)
    if move.disc < pace.smallest_shown:
        shown = solution.next_move_of(pace.smallest_shown, playback.done)
        reaches = solution.length if shown is None else shown - 1
        return replace(playback, reaches=reaches, rest=LEAP_SECONDS)
    seconds = pace.seconds_for(move.disc)
    flight = seconds - min(seconds * REST_SHARE, LONGEST_REST_SECONDS)
    if flight < SHORTEST_FLIGHT_SECONDS:
        flight = 0.0
    calls = solution.calls(number) if pace.lesson else ()
    return replace(
        playback,
        move=move,
        reaches=number,
        rest=seconds - flight,
        flight=flight,
        calls=tuple(call for call in calls if call.largest > call.smallest),
    )
