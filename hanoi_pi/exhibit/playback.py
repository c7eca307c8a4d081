"""A solution being played, one stretch at a time: rest, the lesson's marks, then the flight."""

from dataclasses import dataclass, replace
from functools import cached_property

from hanoi_pi.exhibit.pace import LEAP_SECONDS, Pace
from hanoi_pi.puzzle import Call, Move, Position, Solution

REST_SHARE = 0.3
LONGEST_REST_SECONDS = 0.6
# The eye cannot follow a quicker flight, and would see only flicker.
SHORTEST_FLIGHT_SECONDS = 0.12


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
        towers = _after(playback.towers, playback.move)
    return _planned(
        Playback(playback.solution, playback.pace, towers, playback.reaches, playback.lands)
    )


def single_step(playback: Playback) -> Playback:
    """The same playback with exactly one move as its stretch, even in the middle of a leap."""
    reaches = playback.done + 1
    return replace(playback, move=playback.solution.move(reaches), reaches=reaches)


def _after(towers: Position, move: Move) -> Position:
    pegs = list(towers)
    pegs[move.source] = pegs[move.source][:-1]
    pegs[move.target] += (move.disc,)
    return tuple(pegs)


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
