"""A line of text for each move, made a whole sub-tower at a time, because sub-towers repeat."""

from collections.abc import Iterator, Sequence
from itertools import product

from hanoi_pi.puzzle.positions import PEG_NAMES
from hanoi_pi.puzzle.rules import Move
from hanoi_pi.puzzle.transfers import Step, Transfer, expand, length_of, walk

_CACHE_BYTES = 8_000_000
_ENTRY_BYTES = 250  # what a key and its place in a dict cost


class Blocks:
    """The text of transfers. `line` has the fields {source} and {target}, and perhaps {disc}."""

    def __init__(self, line: str, most_moves: int) -> None:
        self._most_moves = most_moves
        self._shows_disc = "{disc}" in line
        self._lines = {
            (s, t): line.format(disc="{disc}", source=source, target=target).encode()
            for (s, source), (t, target) in product(enumerate(PEG_NAMES), repeat=2)
        }
        self._cache: dict[object, bytes] = {}
        self._cached_bytes = 0

    def read(self, steps: Sequence[Step], skip: int, count: int) -> Iterator[tuple[bytes, int]]:
        """The text of `count` moves after the first `skip`, each block with its number of moves."""
        if not count:
            return
        length = 0

        def fits(transfer: Transfer) -> bool:
            nonlocal length
            length = length_of(transfer)
            return length <= self._most_moves and length <= count

        for step in walk(steps, skip, fits):
            moves = 1 if isinstance(step, Move) else length
            yield self._text(step), moves
            count -= moves
            if not count:
                return

    def _text(self, step: Step) -> bytes:
        if isinstance(step, Move):
            line = self._lines[step.source, step.target]
            return line.replace(b"{disc}", b"%d" % step.disc) if self._shows_disc else line
        key = step if self._shows_disc else (step.discs, step.source, step.target, step.spares)
        text = self._cache.get(key)
        if text is None:
            text = b"".join(map(self._text, expand(step)[0]))
            if self._cached_bytes > _CACHE_BYTES:
                self._cache.clear()
                self._cached_bytes = 0
            self._cache[key] = text
            self._cached_bytes += len(text) + _ENTRY_BYTES
        return text
