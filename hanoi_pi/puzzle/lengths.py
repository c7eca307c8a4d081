"""How many moves a whole tower takes."""

from functools import cache, lru_cache
from math import comb

from hanoi_pi.puzzle.rules import Rules

# A table of every height would fill 20 MB, so it is kept a few pages at a time.
_PAGE = 128

_Pair = tuple[int, int]
"""Moves to a peg that a disc reaches in one hop, and to one that takes two."""


def three_peg_lengths(rules: Rules, discs: int) -> _Pair:
    page, line = divmod(discs, _PAGE)
    return _page(rules, page)[line]


def _one_disc_taller(rules: Rules, near: int, far: int) -> _Pair:
    if rules is Rules.ADJACENT:
        return near + far + 1, 3 * far + 2
    if rules is Rules.CYCLIC:
        return 2 * far + 1, 2 * far + near + 2
    return (2 * near + 1,) * 2


@lru_cache(maxsize=6)
def _page(rules: Rules, page: int) -> list[_Pair]:
    lines = [_top_of_page(rules, page)]
    while len(lines) < _PAGE:
        lines.append(_one_disc_taller(rules, *lines[-1]))
    return lines


@cache
def _top_of_page(rules: Rules, page: int) -> _Pair:
    if page == 0:
        return 0, 0
    pair = _top_of_page(rules, page - 1)
    for _ in range(_PAGE):
        pair = _one_disc_taller(rules, *pair)
    return pair


@lru_cache(maxsize=4096)
def frame_stewart(discs: int, pegs: int) -> tuple[int, int]:
    """The number of moves on four or more pegs, and how many small discs to set aside first.

    The discs fall into tiers: each of the comb(t + pegs - 3, t) discs of tier t moves 2**t times.
    Those set aside travel twice, so they make up the part of each tier that a tier lower can hold.
    """
    length = aside = tier = lower_tier_size = 0
    while discs:
        tier_size = min(discs, comb(tier + pegs - 3, tier))
        length += tier_size << tier
        aside += min(tier_size, lower_tier_size)
        discs -= tier_size
        tier, lower_tier_size = tier + 1, tier_size
    return length, aside
