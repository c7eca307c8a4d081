"""A puzzle that moves one step at a time, for those who bring their own drawing."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from hanoi_pi.puzzle.rules import (
    IllegalMove,
    Move,
    Rules,
    Stacks,
    apply_move,
    count_discs,
    legal_position,
    peg_index,
    tower,
)
from hanoi_pi.puzzle.solution import solve


class Event(NamedTuple):
    """What a subscriber is told. `move` is None unless `kind` is "move"."""

    kind: Literal["start", "move", "complete"]
    towers: list[list[int]]
    moves_made: int
    move: Move | None


class Stepper:
    """A puzzle in play: `step` makes the solver's next move, `move` makes yours.

    `start` is a position, or a number of discs on peg A. The goal defaults to a tower on the
    last peg.
    """

    def __init__(
        self, start: int | Stacks, goal: Stacks | None = None, rules: Rules | str = Rules.CLASSIC
    ) -> None:
        self._position = tower(start) if isinstance(start, int) else legal_position(start)
        if goal is None:
            pegs = len(self._position)
            goal = tower(count_discs(self._position), pegs - 1, pegs)
        self._solution = solve(self._position, goal, rules)
        self._plan: Iterator[Move] = self._solution.moves()
        self._moves_made = 0
        self._subscribers: list[Callable[[Event], object]] = []

    @property
    def towers(self) -> list[list[int]]:
        """A copy of the position, such as [[5, 2, 1], [], [4, 3]]."""
        return [list(stack) for stack in self._position]

    @property
    def complete(self) -> bool:
        return self._position == self._solution.goal

    @property
    def moves_made(self) -> int:
        return self._moves_made

    def subscribe(self, subscriber: Callable[[Event], object]) -> None:
        """Tell `subscriber` of the start now, and then of each move and of completion."""
        self._subscribers.append(subscriber)
        self._tell([subscriber], None)

    def step(self) -> Move:
        """Make the next move of the shortest way from here."""
        self._refuse_if_complete()
        move = next(self._plan, None)
        if move is None:
            self._plan = solve(self._position, self._solution.goal, self._solution.rules).moves()
            move = next(self._plan)
        self._position = apply_move(self._position, move.source, move.target, self._solution.rules)
        return self._announce(move)

    def move(self, source: int | str, target: int | str) -> Move:
        """Move the top disc of `source` to `target`, or raise IllegalMove and change nothing."""
        self._refuse_if_complete()
        self._position = apply_move(self._position, source, target, self._solution.rules)
        source, target = (peg_index(peg, len(self._position)) for peg in (source, target))
        move = Move(self._position[target][-1], source, target)
        if move != next(self._plan, None):
            self._plan = iter(())
        return self._announce(move)

    def _refuse_if_complete(self) -> None:
        if self.complete:
            raise IllegalMove("The puzzle is complete; make a new Stepper to play again.")

    def _announce(self, move: Move) -> Move:
        self._moves_made += 1
        self._tell(self._subscribers.copy(), move)
        return move

    def _tell(self, subscribers: list[Callable[[Event], object]], move: Move | None) -> None:
        # Made first, since a subscriber may itself move.
        events = [Event("move" if move else "start", self.towers, self._moves_made, move)]
        if self.complete:
            events.append(Event("complete", self.towers, self._moves_made, None))
        for event in events:
            for subscriber in subscribers:
                subscriber(event)
