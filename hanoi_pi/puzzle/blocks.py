"""A line of text for each move, made a whole sub-tower at a time, because sub-towers repeat."""

import sys
from collections.abc import Iterator, Sequence
from itertools import product

from hanoi_pi.puzzle.positions import PEG_NAMES
from hanoi_pi.puzzle.rules import Move
from hanoi_pi.puzzle.transfers import Step, Transfer, expand, length_of, walk

Chunk = tuple[bytes, int]
"""Whole lines in UTF-8, and the number of moves that they show."""

_CACHE_BYTES = 8_000_000
_ENTRY_BYTES = 250  # what a key and its place in a dict cost
_BLOCKS_IN_A_RUN = 128


class Blocks:
    """The text of transfers, in blocks of up to `most_moves` lines.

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
