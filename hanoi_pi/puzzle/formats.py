"""Solutions as text."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from hanoi_pi.puzzle.numerals import digits
from hanoi_pi.puzzle.rules import (
    PEG_NAMES,
    Move,
    PuzzleError,
    Stacks,
    brief,
    check_range,
    count_discs,
    legal_position,
)
from hanoi_pi.puzzle.solution import Solution, steps_of
from hanoi_pi.puzzle.transfers import Step, Transfer, descend, expand, length_of, walk

Chunk = tuple[bytes, int]
"""Whole lines in UTF-8, and the number of moves that they show."""

_BLOCK_BYTES = 800_000  # 15 discs of "Move a Disk...": small enough for a pipe and a CPU's cache
_WRITE_BYTES = 32_768
_CACHE_BYTES = 8_000_000
_ENTRY_BYTES = 250  # what a key and its place in a dict cost
_BLOCKS_IN_A_RUN = 128


class Wording(NamedTuple):
    move: str
    traced_move: str
    one_move_done: str
    done: str
    best_known: str


LANGUAGES = {
    "en": Wording(
        move="Move a Disk from {source} to {target}\n",
        traced_move="{number}: move disc {disc} from {source} to {target}\n",
        one_move_done="Completed in {count} move",
        done="Completed in {count} moves",
        best_known=" (best known)",
    ),
    "ja": Wording(
        move="円盤を{source}から{target}へ移動\n",
        traced_move="{number}: 円盤{disc}を{source}から{target}へ移動\n",
        one_move_done="{count}手で移動完了",
        done="{count}手で移動完了",
        best_known="（既知の最少手数）",
    ),
}


class Excerpt(NamedTuple):
    """The `size` moves of `solution` that follow the first `skip`."""

    solution: Solution
    skip: int
    size: int

    @classmethod
    def of(cls, solution: Solution, skip: int = 0, limit: int | None = None) -> "Excerpt":
        size = max(0, solution.length - check_range(skip, 0, None, "The number of moves to skip"))
        if limit is not None:
            size = min(size, check_range(limit, 0, None, "The limit"))
        return cls(solution, skip, size)


def render(
    solution: Solution,
    format: str = "moves",
    *,
    skip: int = 0,
    limit: int | None = None,
    lang: str = "en",
) -> Iterator[str]:
    """What `hanoi-pi solve` prints, some whole lines at a time."""
    return (text.decode() for text, _ in chunks(Excerpt.of(solution, skip, limit), format, lang))


def draw(position: Stacks) -> str:
    """One position as the format `towers` shows it, ready for `print`."""
    position = legal_position(position)
    return b"\n".join(_rows(position, count_discs(position))).decode()


def paced(excerpt: Excerpt, format: str, lang: str, wait: Callable[[], bool]) -> Iterator[Chunk]:
    """Line by line, calling `wait` between one move and the next. It returns False to stop."""
    waits = excerpt.size if format in ("positions", "towers") else excerpt.size - 1
    for text, _ in chunks(excerpt, format, lang):
        for line in text.splitlines(keepends=True):
            yield line, 0
            shown = line == b"\n" if format == "towers" else b"hanoi(" not in line
            if shown and waits > 0:
                waits -= 1
                if not wait():
                    return


def chunks(excerpt: Excerpt, format: str, lang: str) -> Iterator[Chunk]:
    for what, name, known in (("format", format, FORMATS), ("language", lang, LANGUAGES)):
        if name not in known:
            raise PuzzleError(f"There is no {what} {brief(name)}; use {', '.join(known)}.")
    if excerpt.skip > excerpt.solution.length:
        return iter(())
    return _gathered(FORMATS[format](excerpt, LANGUAGES[lang]))


def position_line(position: Stacks) -> bytes:
    return str(list(map(list, position))).replace(" ", "").encode() + b"\n"


def _gathered(pieces: Iterable[Chunk]) -> Iterator[Chunk]:
    """Small pieces joined, to save writes; large ones as they are, to save copies."""
    held: list[bytes] = []
    held_bytes = held_moves = 0
    for text, moves in pieces:
        if held and held_bytes + len(text) > _WRITE_BYTES:
            yield b"".join(held), held_moves  # joining one piece does not copy it
            held, held_bytes, held_moves = [], 0, 0
        held.append(text)
        held_bytes += len(text)
        held_moves += moves
    if held:
        yield b"".join(held), held_moves


def _lines(excerpt: Excerpt, line: str, line_bytes: int) -> Iterator[Chunk]:
    blocks = _Blocks(line, _BLOCK_BYTES // line_bytes)
    return blocks.read(steps_of(excerpt.solution), excerpt.skip, excerpt.size)


def _moves(excerpt: Excerpt, wording: Wording) -> Iterator[Chunk]:
    return _lines(excerpt, wording.move, len(wording.move.format(source="A", target="B").encode()))


def _short(excerpt: Excerpt, wording: Wording) -> Iterator[Chunk]:
    return _lines(excerpt, "{source} {target}\n", len("A B\n"))


def _json(excerpt: Excerpt, wording: Wording) -> Iterator[Chunk]:
    line = '{{"move": %s, "disc": {disc}, "from": "{source}", "to": "{target}"}}\n'
    first = excerpt.skip + 1
    for template, moves in _lines(excerpt, line, len(line) + len(digits(first))):
        numbers = range(first, first + moves)
        values = numbers if first.bit_length() < 1000 else map(digits, numbers)
        yield (template.decode() % tuple(values)).encode(), moves
        first += moves


def _replay(excerpt: Excerpt) -> Iterator[tuple[Stacks, int]]:
    """The first position, which no move made, and then the one after each move."""
    stacks = [list(stack) for stack in excerpt.solution.position(excerpt.skip)]
    yield stacks, 0
    for _, move in zip(range(excerpt.size), excerpt.solution.moves(excerpt.skip), strict=False):
        stacks[move.target].append(stacks[move.source].pop())
        yield stacks, 1


def _positions(excerpt: Excerpt, wording: Wording) -> Iterator[Chunk]:
    return ((position_line(stacks), moves) for stacks, moves in _replay(excerpt))


def _towers(excerpt: Excerpt, wording: Wording) -> Iterator[Chunk]:
    solution = excerpt.solution
    discs = count_discs(solution.start)
    for stacks, moves in _replay(excerpt):
        for row in _rows(stacks, discs):
            yield row + b"\n", 0
        yield b"\n", moves
    if excerpt.skip + excerpt.size == solution.length:
        done = wording.one_move_done if solution.length == 1 else wording.done
        note = "" if solution.proved_shortest else wording.best_known
        yield f"\n{done.format(count=digits(solution.length))}{note}\n".encode(), 0


def _rows(stacks: Stacks, discs: int) -> Iterator[bytes]:
    """Row by row: one picture of 10,000 discs is 600 MB."""
    for row in range(discs, -1, -1):
        yield b" ".join([_cell(stack[row] if row < len(stack) else 0, discs) for stack in stacks])


@lru_cache(maxsize=64)
def _cell(disc: int, discs: int) -> bytes:
    return (b"=" * disc + b"|" + b"=" * disc).center(2 * discs + 1)


def _trace(excerpt: Excerpt, wording: Wording) -> Iterator[Chunk]:
    if not excerpt.size:
        return
    number, last = excerpt.skip, excerpt.skip + excerpt.size
    for depth, step in _call_tree(excerpt):
        ends = {"source": PEG_NAMES[step.source], "target": PEG_NAMES[step.target]}
        if isinstance(step, Move):
            number += 1
            line = wording.traced_move.format(number=digits(number), disc=step.disc, **ends)
        else:
            via = "".join(PEG_NAMES[peg] for peg in step.spares)
            line = "hanoi({}, from={source}, to={target}, via={})\n".format(step.discs, via, **ends)
        yield b"  " * depth + line.encode(), int(isinstance(step, Move))
        if number == last:
            return


def _call_tree(excerpt: Excerpt) -> Iterator[tuple[int, Step]]:
    """Each call and move with its depth, beginning with the calls that are already open."""
    stack: list[Iterator[Step]] = []
    for level, index, _ in descend(steps_of(excerpt.solution), excerpt.skip):
        yield len(stack), level[index]
        stack.append(iter(level[index + 1 :]))
    while stack:
        if (step := next(stack[-1], None)) is None:
            stack.pop()
            continue
        yield len(stack) - 1, step
        if isinstance(step, Transfer):
            stack.append(iter(expand(step)[0]))


FORMATS: dict[str, Callable[[Excerpt, Wording], Iterator[Chunk]]] = {
    "moves": _moves,
    "short": _short,
    "json": _json,
    "positions": _positions,
    "towers": _towers,
    "trace": _trace,
}


class _Blocks:
    """The text of transfers, in blocks of up to `most_moves` lines, kept since sub-towers repeat.

    `line` has the fields {source} and {target}, and perhaps {disc}.
    """

    def __init__(self, line: str, most_moves: int) -> None:
        self._most_moves = most_moves
        self._shows_disc = "{disc}" in line
        self._lines = {
            (s, t): line.format(disc="{disc}", source=source, target=target).encode()
            for (s, source), (t, target) in product(enumerate(PEG_NAMES), repeat=2)
        }
        self._texts: dict[object, bytes] = {}
        self._runs: dict[Transfer, list[Chunk]] = {}
        self._cached_bytes = 0

    def read(self, steps: Sequence[Step], skip: int, count: int) -> Iterator[Chunk]:
        """The text of the `count` moves that follow the first `skip`."""
        if not count:
            return

        def fits(transfer: Transfer) -> bool:
            # Only on three pegs is a long run sure to be the same few blocks over and over.
            blocks = _BLOCKS_IN_A_RUN if len(transfer.spares) == 1 else 1
            return length_of(transfer) <= min(count, blocks * self._most_moves)

        for step in walk(steps, skip, fits):
            yield from self._run(step)
            count -= length_of(step)
            if not count:
                return

    def _run(self, step: Step) -> list[Chunk]:
        if isinstance(step, Move) or length_of(step) <= self._most_moves:
            return [(self._text(step), length_of(step))]
        if (run := self._runs.get(step)) is None:
            run = [chunk for part in expand(step)[0] for chunk in self._run(part)]
            self._make_room(sys.getsizeof(run))
            self._runs[step] = run
        return run

    def _text(self, step: Step) -> bytes:
        if isinstance(step, Move):
            line = self._lines[step.source, step.target]
            return line.replace(b"{disc}", b"%d" % step.disc) if self._shows_disc else line
        key = step if self._shows_disc else (step.discs, step.source, step.target, step.spares)
        if (text := self._texts.get(key)) is None:
            text = b"".join(map(self._text, expand(step)[0]))
            self._make_room(len(text))
            self._texts[key] = text
        return text

    def _make_room(self, size: int) -> None:
        if self._cached_bytes > _CACHE_BYTES:
            self._texts.clear()
            self._runs.clear()
            self._cached_bytes = 0
        self._cached_bytes += size + _ENTRY_BYTES
