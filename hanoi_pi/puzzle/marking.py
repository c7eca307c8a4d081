"""Marks a list of moves, a line at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from hanoi_pi.puzzle.formats import position_line
from hanoi_pi.puzzle.move_lists import (
    COUNTER,
    SIDES,
    Written,
    is_number,
    read_moves,
    read_position,
    read_row,
)
from hanoi_pi.puzzle.rules import (
    MAX_DISCS,
    PEG_NAMES,
    IllegalMove,
    Position,
    PuzzleError,
    apply_move,
    brief,
)
from hanoi_pi.puzzle.solution import Solution

MOST_QUOTED = 10
_PREVIEW = 100_000  # the characters that may show how the list numbers its pegs and discs
_MOST_KNOWN, _LONGEST_KNOWN = 5000, 200
_FLOOR = MAX_DISCS + 1  # under every stack: no disc is larger, and it can go on none


class Unclear(PuzzleError):
    """The list can be read in more than one way. The message asks which."""


class Line(NamedTuple):
    number: int
    text: str


@dataclass
class Marks:
    """Of the list as far as its first illegal line."""

    position: Position
    moves: int = 0
    illegal: tuple[Line, str] | None = None
    """The line, and the rule that it breaks."""
    first_peg: int | None = None
    """0 or 1, if the list was found to number its pegs."""
    passed_over: int = 0
    quoted: list[Line] = field(default_factory=list)
    """The first few lines that were passed over, and the last."""


def mark(solution: Solution, lines: Iterable[str], names: Sequence[str] = ()) -> Marks:
    """`names` are the list's own for the pegs, from the left, in lower case. Raises Unclear."""
    lines = iter(lines)
    preview = list(_first_of(lines))
    moves = [move for line in preview for move in read_moves(_uncounted(line), names)]
    return _Marker(solution, names, moves).read(chain(preview, lines, [""]))


def _first_of(lines: Iterator[str]) -> Iterator[str]:
    size = 0
    for line in lines:
        yield line
        if (size := size + len(line) + 1) > _PREVIEW:
            return


def _uncounted(line: str) -> str:
    return line[found.end() :] if (found := COUNTER.match(line)) else line


def _first_peg(moves: Sequence[Written], pegs: int) -> int | None:
    """What the list calls peg A. None if it has letters, or nothing that tells."""
    names = [name for move in moves for name in (move.source, move.target)]
    if all(map(is_number, names)):
        for number in map(int, names):
            if not 0 < number < pegs:
                return int(number > 0)
    return None


class _Marker:
    def __init__(self, solution: Solution, names: Sequence[str], preview: list[Written]) -> None:
        self._rules = solution.rules
        self._stacks = [[_FLOOR, *stack] for stack in solution.start]
        self._marks = Marks(solution.start)
        self._given = names
        self._names_discs = any(move.disc is not None for move in preview)
        preview = [move for move in preview if self._is_move(move)]
        pegs = len(self._stacks)
        if not names and (first := _first_peg(preview, pegs)) is not None:
            self._marks.first_peg = first
            names = [str(first + peg) for peg in range(pegs)]
        self._names = names or list(PEG_NAMES[:pegs].lower())
        self._first_disc = 0 if any(move.disc == 0 for move in preview) else 1
        # Lines that have been a legal move: their two stacks, and their disc or 0.
        self._known: dict[str, tuple[list[int], list[int], int]] = {}
        self._rows: list[list[int]] = []
        self._last_row = Line(0, "")

    def read(self, lines: Iterable[str]) -> Marks:
        known, counter, rows = self._known.get, COUNTER.match, self._rows
        quick = 0
        for number, text in enumerate(lines, 1):
            # A long list is a few lines over and over, so nearly all of it goes this way.
            move = known(text)
            if not move:
                if text.startswith('{"move": '):  # as COUNTER, in half the time
                    move = known(text.partition(",")[2])
                elif found := counter(text):
                    move = known(text[found.end() :])
            if move and not rows:
                source, target, disc = move
                if source[-1] < target[-1] and (not disc or disc == source[-1]):
                    target.append(source.pop())
                    quick += 1
                    continue
            self._read_line(Line(number, text))
            if self._marks.illegal:
                break
        self._marks.moves += quick
        self._marks.position = self._position()
        return self._marks

    def _read_line(self, line: Line) -> None:
        row = read_row(line.text, len(self._stacks)) if "|" in line.text else None
        blamed = self._last_row
        try:
            if self._rows and (not row or len(self._rows) > MAX_DISCS):
                columns = zip(*self._rows[::-1], strict=True)
                self._rows.clear()
                self._go_to(tuple(tuple(filter(None, column)) for column in columns))
            blamed = line
            if row:
                self._rows.append(row)
                self._last_row = line
            elif line.text.strip():
                self._obey(line)
        except IllegalMove as error:
            self._marks.illegal = blamed, str(error)

    def _obey(self, line: Line) -> None:
        text = _uncounted(line.text)
        if "[" in text and (position := read_position(text)):
            self._go_to(position)
        elif moves := list(filter(self._is_move, read_moves(text, self._given))):
            for move in moves:
                source, target = self._peg(move.source, line), self._peg(move.target, line)
                disc = None if move.disc is None else move.disc + 1 - self._first_disc
                self._move(source, target, disc)
            if len(moves) == 1 and len(text) < _LONGEST_KNOWN and len(self._known) < _MOST_KNOWN:
                self._known[text] = self._stacks[source], self._stacks[target], disc or 0
        else:
            self._marks.passed_over += 1
            self._marks.quoted[MOST_QUOTED - 1 :] = [line]

    def _is_move(self, move: Written) -> bool:
        return not (move.bare and self._names_discs)

    def _peg(self, name: str, line: Line) -> int:
        names, pegs = self._names, len(self._names)
        if name in names:
            return names.index(name)
        if name in SIDES and pegs == 3 and not self._given:
            return SIDES[name]
        numbered = is_number(names[0])
        if is_number(name) if numbered else self._given or name in list(PEG_NAMES.lower()):
            listed = ", ".join(names).upper()
            raise IllegalMove(f"There is no peg {name.upper()[:20]}; the pegs are {listed}.")
        asked = f"Line {line.number} has the peg {brief(name.upper())}."
        if is_number(name) and 0 < int(name) < pegs:
            ways = (",".join(map(str, range(first, first + pegs))) for first in (0, 1))
            raise Unclear(
                f"{asked} Are the pegs numbered from 0 or from 1? "
                f"Say which with --peg-names {' or --peg-names '.join(ways)}."
            )
        raise Unclear(
            f"{asked} Which peg is that? Give the list's names from the left, as in "
            "--peg-names source,spare,target; or delete the line if it is no move."
        )

    def _move(self, source: int, target: int, disc: int | None = None) -> None:
        here, there = self._stacks[source], self._stacks[target]
        if disc not in (None, here[-1]) and here[-1] != _FLOOR:
            shift = self._first_disc - 1
            raise IllegalMove(
                f"Only the top disc may move: on peg {PEG_NAMES[source]} that is disc "
                f"{here[-1] + shift}, not disc {(disc or 0) + shift} "
                f"(disc {self._first_disc} is the smallest)."
            )
        apply_move([stack[1:] for stack in self._stacks], source, target, self._rules)
        there.append(here.pop())
        self._marks.moves += 1

    def _go_to(self, position: Position) -> None:
        now = self._position()
        if position == now:
            return
        if len(position) == len(now):
            grown = [len(new) - len(old) for new, old in zip(position, now, strict=True)]
            if -1 in grown and 1 in grown:
                source, target = grown.index(-1), grown.index(1)
                if apply_move(now, source, target, self._rules) == position:
                    self._move(source, target)
                    return
        raise IllegalMove(f"One disc moves at a time: this is not one move from {shown(now)}.")

    def _position(self) -> Position:
        return tuple(tuple(stack[1:]) for stack in self._stacks)


def shown(position: Position) -> str:
    text = position_line(position).decode().strip()
    return text if len(text) <= 100 else f"{text[:48]}...{text[-48:]}"
