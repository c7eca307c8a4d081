"""The plain recursion: the definition against which every faster path is tested."""

from collections.abc import Iterator

from hanoi_pi.puzzle.rules import Move


def textbook_moves(n: int, source: int = 0, target: int = 2) -> Iterator[Move]:
    """n-1 discs aside, the largest across, n-1 discs back on top."""
    if n > 0:
        spare = 3 - source - target
        yield from textbook_moves(n - 1, source, spare)
        yield Move(n, source, target)
        yield from textbook_moves(n - 1, spare, target)
