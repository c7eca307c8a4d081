"""Solving, and reading any part of a solution without making the rest."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, cast

from hanoi_pi.puzzle import search, three_pegs
from hanoi_pi.puzzle.rules import (
    PEG_NAMES,
    Move,
    Position,
    PuzzleError,
    Rules,
    Stacks,
    brief,
    check_range,
    count_discs,
    legal_position,
    places_of,
    position_of,
    rules_for,
)
from hanoi_pi.puzzle.transfers import Step, Transfer, descend, expand, length_of, other_pegs, walk

_OPENING_DISCS = 64
_PEG_BYTES = [bytes([peg]) for peg in range(len(PEG_NAMES))]


class Call(NamedTuple):
    """Discs `smallest` to `largest` go from `source` to `target`, beginning with move `first`."""

    smallest: int
    largest: int
    source: int
    target: int
    first: int


class Solution:
    """A way from one position to another, made by `solve`. Immutable; moves count from 1."""

    def __init__(self, start: Position, goal: Position, rules: Rules) -> None:
        self._puzzle = (start, goal, rules)
        self._places = places_of(start)
        self._steps = _plan(self._places, places_of(goal), len(start), rules)
        self._length = sum(map(length_of, self._steps))

    @property
    def start(self) -> Position:
        return self._puzzle[0]

    @property
    def goal(self) -> Position:
        return self._puzzle[1]

    @property
    def rules(self) -> Rules:
        return self._puzzle[2]

    @property
    def length(self) -> int:
        """The number of moves. (`len` cannot return a number this large.)"""
        return self._length

    @property
    def proved_shortest(self) -> bool:
        """False for a whole tower on five or more pegs, where this is the best way known."""
        return len(self.start) <= 4 or all(isinstance(step, Move) for step in self._steps)

    def move(self, k: int) -> Move:
        """Move number `k`."""
        way = self._descend_to(k)
        if k <= length_of(self._opening):
            way = descend((self._opening,), k - 1)
        steps, index, _ = deque(way, maxlen=1)[0]
        return cast(Move, steps[index])

    def position(self, k: int) -> Position:
        """The position after `k` moves."""
        if check_range(k, 0, self._length, "The number of moves made") == self._length:
            return self.goal
        places = bytearray(self._places)
        for steps, index, inside in descend(self._steps, k):
            for done in steps[:index]:
                if isinstance(done, Move):
                    places[done.disc - 1] = done.target
                else:
                    below, largest = done.smallest - 1, done.largest
                    places[below:largest] = _PEG_BYTES[done.target] * (largest - below)
            if not inside:
                break
        return position_of(places, len(self.start))

    def moves(self, skip: int = 0) -> Iterator[Move]:
        """The moves in order, without the first `skip`."""
        if check_range(skip, 0, None, "The number of moves to skip") >= self._length:
            return iter(())
        return cast(Iterator[Move], walk(self._steps, skip))

    def moves_by_disc(self) -> tuple[int, ...]:
        """How many times each disc moves, smallest first."""
        return self._moves_by_disc

    def next_move_of(self, disc: int, after: int) -> int | None:
        """The number of the first move later than `after` by `disc` or a larger one, if any."""
        check_range(disc, 1, None, "The disc")
        if check_range(after, 0, None, "The number of moves made") >= self._length:
            return None
        for step in walk(self._steps, after, lambda transfer: transfer.largest < disc):
            after += length_of(step)
            if isinstance(step, Move) and step.disc >= disc:
                return after
        return None

    def calls(self, k: int) -> tuple[Call, ...]:
        """The calls of the recursion that are open at move `k`, outermost first."""
        return tuple(
            Call(step.smallest, step.largest, step.source, step.target, k - inside)
            for steps, index, inside in self._descend_to(k)
            if isinstance(step := steps[index], Transfer)
        )

    def __iter__(self) -> Iterator[Move]:
        return self.moves()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self._puzzle == other._puzzle

    def __hash__(self) -> int:
        return hash(self._puzzle)

    def __repr__(self) -> str:
        return f"<Solution: {len(self._places)} discs, {self.rules}, {brief(self._length)} moves>"

    def _descend_to(self, k: int) -> Iterator[tuple[Sequence[Step], int, int]]:
        if not self._length:
            raise PuzzleError("There are no moves: the start is already the goal.")
        return descend(self._steps, check_range(k, 1, self._length, "The move number") - 1)

    @cached_property
    def _opening(self) -> Step:
        """The first branch of modest height, which holds every move that anyone will watch.

        Going down from the top of 10,000 discs for each of them would take a tenth of a second.
        """
        step = self._steps[0]
        while isinstance(step, Transfer) and step.discs > _OPENING_DISCS:
            step = expand(step)[0][0]
        return step

    @cached_property
    def _moves_by_disc(self) -> tuple[int, ...]:
        counts = [0] * len(self._places)
        waiting: defaultdict[int, Counter[Transfer]] = defaultdict(Counter)

        def tally(steps: Sequence[Step], times: int) -> None:
            for step in steps:
                if isinstance(step, Move):
                    counts[step.disc - 1] += times
                else:
                    waiting[step.discs][step] += times

        tally(self._steps, 1)
        # Tallest first, so that each transfer is opened once however often it is made.
        for discs in range(len(counts), 0, -1):
            for transfer, times in waiting.pop(discs, Counter()).items():
                tally(expand(transfer)[0], times)
        return tuple(counts)


def solve(start: Stacks, goal: Stacks, rules: Rules | str = Rules.CLASSIC) -> Solution:
    """The shortest way from `start` to `goal`, or the best known: see `proved_shortest`.

    Raises PuzzleError for an illegal position, and for a search on four or more pegs that would
    be too large.
    """
    start, goal = legal_position(start), legal_position(goal)
    for what, count in (("pegs", len), ("discs", count_discs)):
        if count(start) != count(goal):
            raise PuzzleError(
                f"The start has {count(start)} {what} and the goal has {count(goal)}; "
                "give both the same number."
            )
    return Solution(start, goal, rules_for(rules, len(start)))


def steps_of(solution: Solution) -> Sequence[Step]:
    """The top of the solution's tree, for the formats that write whole branches at once."""
    return solution._steps


def _plan(start: bytes, goal: bytes, pegs: int, rules: Rules) -> Sequence[Step]:
    # Large discs that are already home are as good as floor.
    discs = len(start)
    while discs and start[discs - 1] == goal[discs - 1]:
        discs -= 1
    if not discs:
        return ()
    source, target = start[0], goal[0]
    if start.count(source, 0, discs) == goal.count(target, 0, discs) == discs:
        spares = other_pegs(range(pegs), source, target)
        return (Transfer(1, discs, source, target, spares, rules),)
    if pegs == 3:
        return three_pegs.plan(start[:discs], goal[:discs], rules)
    return search.plan(start, goal, pegs)


def textbook_moves(n: int, source: int = 0, target: int = 2) -> Iterator[Move]:
    """n-1 discs aside, the largest across, n-1 discs back on top."""
    if n > 0:
        spare = 3 - source - target
        yield from textbook_moves(n - 1, source, spare)
        yield Move(n, source, target)
        yield from textbook_moves(n - 1, spare, target)
