"""The recursion as a tree that is never built: any branch can be measured, or opened."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from math import comb
from typing import NamedTuple

from hanoi_pi.puzzle.rules import Move, Rules, joins


class Transfer(NamedTuple):
    """The tower of discs `smallest` to `largest` goes across, with the help of `spares`."""

    smallest: int
    largest: int
    source: int
    target: int
    spares: tuple[int, ...]
    rules: Rules

    @property
    def discs(self) -> int:
        return self.largest - self.smallest + 1


Step = Move | Transfer

Hop = tuple[int, int]

# A table of every height would fill 20 MB, so it is kept a few pages at a time.
_PAGE = 128

_Pair = tuple[int, int]
"""Moves to a peg that a disc reaches in one hop, and to one that takes two."""


def other_pegs(pegs: Iterable[int], source: int, target: int) -> tuple[int, ...]:
    return tuple(peg for peg in sorted(pegs) if peg != source and peg != target)


@cache
def route(rules: Rules, source: int, target: int) -> tuple[Hop, ...]:
    """The hops that take one disc from `source` to `target`."""
    if source == target:
        return ()
    if joins(rules, source, target):
        return ((source, target),)
    between = 3 - source - target
    return (source, between), (between, target)


@lru_cache(maxsize=1024)
def length_of(step: Step) -> int:
    if isinstance(step, Move):
        return 1
    if len(step.spares) > 1:
        return _frame_stewart(step.discs, len(step.spares) + 2)[0]
    near, far = _three_peg_lengths(step.rules, step.discs)
    return near if joins(step.rules, step.source, step.target) else far


@lru_cache(maxsize=1024)
def expand(transfer: Transfer) -> tuple[tuple[Step, ...], tuple[int, ...]]:
    """One level of the recursion: the steps that make up `transfer`, and their lengths."""
    smallest, largest, source, target, spares, rules = transfer
    if smallest == largest:
        steps: tuple[Step, ...] = tuple(Move(largest, *hop) for hop in route(rules, source, target))
    elif len(spares) == 1:
        steps = tuple(_around_largest(transfer))
    else:
        steps = _frame_stewart_steps(transfer)
    return steps, tuple(map(length_of, steps))


def _around_largest(transfer: Transfer) -> Iterator[Step]:
    """Before each hop of the largest disc, the rest get out of its way; then they follow it."""
    smallest, largest, source, target, (spare,), rules = transfer
    all_three = source + target + spare
    rest = source
    for here, there in route(rules, source, target):
        aside = all_three - here - there
        yield Transfer(smallest, largest - 1, rest, aside, (all_three - rest - aside,), rules)
        yield Move(largest, here, there)
        rest = aside
    yield Transfer(smallest, largest - 1, rest, target, (all_three - rest - target,), rules)


def _frame_stewart_steps(transfer: Transfer) -> tuple[Step, ...]:
    """The small discs go aside, the large ones cross without that peg, the small ones follow."""
    smallest, largest, source, target, spares, rules = transfer
    pegs = (source, target, *spares)
    top = smallest + _frame_stewart(transfer.discs, len(pegs))[1] - 1
    aside = spares[0]
    return (
        Transfer(smallest, top, source, aside, other_pegs(pegs, source, aside), rules),
        Transfer(top + 1, largest, source, target, spares[1:], rules),
        Transfer(smallest, top, aside, target, other_pegs(pegs, aside, target), rules),
    )


def descend(steps: Sequence[Step], skip: int) -> Iterator[tuple[Sequence[Step], int, int]]:
    """The way down to the move that follows `skip` others, which must exist.

    Each level gives its steps, the index of the one that holds the move, and how many of that
    one's moves come before it.
    """
    lengths: Iterable[int] = map(length_of, steps)
    while True:
        index = 0
        for length in lengths:
            if skip < length:
                break
            skip -= length
            index += 1
        yield steps, index, skip
        step = steps[index]
        if isinstance(step, Move):
            return
        steps, lengths = expand(step)


def walk(
    steps: Sequence[Step], skip: int, keep_whole: Callable[[Transfer], bool] | None = None
) -> Iterator[Step]:
    """Everything after the first `skip` moves, in order: moves, and the transfers kept whole."""
    stack = []
    for level, index, inside in descend(steps, skip):
        stack.append(iter(level[index + 1 if inside else index :]))
        if not inside:
            break
    while stack:
        for step in stack[-1]:
            if isinstance(step, Move) or (keep_whole and keep_whole(step)):
                yield step
            else:
                stack.append(iter(expand(step)[0]))
                break
        else:
            stack.pop()


def _three_peg_lengths(rules: Rules, discs: int) -> _Pair:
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
def _frame_stewart(discs: int, pegs: int) -> tuple[int, int]:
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
