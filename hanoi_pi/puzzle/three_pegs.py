"""The shortest way between two positions on three pegs, without search.

While a disc hops, all the smaller ones stand in a tower on the third peg. So they gather for the
first hop of the largest misplaced disc, keep out of its way, and scatter after its last.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import overload

from hanoi_pi.puzzle.rules import Move, Rules
from hanoi_pi.puzzle.transfers import Hop, Step, Transfer, length_of, route

_SPARES = ((0,), (1,), (2,))
_MOST_UNPACKED_DISCS = 1000


class _PackedSteps(Sequence[Step]):
    """Steps as one number each. As tuples, those of 10,000 scattered discs would take 10 MB."""

    def __init__(self, codes: Sequence[int], rules: Rules) -> None:
        self._codes, self._rules = codes, rules

    @staticmethod
    def pack(step: Step) -> int:
        size = -step.disc if isinstance(step, Move) else step.largest
        return size << 4 | step.source << 2 | step.target

    def _unpack(self, code: int) -> Step:
        size, source, target = code >> 4, code >> 2 & 3, code & 3
        if size < 0:
            return Move(-size, source, target)
        return Transfer(1, size, source, target, _SPARES[3 - source - target], self._rules)

    def __len__(self) -> int:
        return len(self._codes)

    def __iter__(self) -> Iterator[Step]:
        return map(self._unpack, self._codes)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        if isinstance(index, slice):
            return _PackedSteps(self._codes[index], self._rules)
        return self._unpack(self._codes[index])


def plan(start: bytes, goal: bytes, rules: Rules) -> Sequence[Step]:
    """The steps between two lists of places that differ in their last, largest disc."""
    source, target = start[-1], goal[-1]
    direct = _steps(start, goal, route(rules, source, target), rules)
    if rules is not Rules.CLASSIC or len(set(start)) == 1 or len(set(goal)) == 1:
        return direct
    # When neither end is a tower, a second hop of the largest disc can save more than it costs.
    between = _third((source, target))
    detour = _steps(start, goal, ((source, between), (between, target)), rules)
    return min(direct, detour, key=lambda steps: sum(map(length_of, steps)))


def _steps(start: bytes, goal: bytes, hops: tuple[Hop, ...], rules: Rules) -> Sequence[Step]:
    steps = chain(
        _gather(start[:-1], _third(hops[0]), rules),
        _hop(len(start), hops, rules),
        _scatter(_third(hops[-1]), goal[:-1], rules),
    )
    if len(start) <= _MOST_UNPACKED_DISCS:
        return tuple(steps)
    return _PackedSteps(array("l", map(_PackedSteps.pack, steps)), rules)


def _gather(places: bytes, target: int, rules: Rules) -> Iterator[Step]:
    """From anywhere to a tower on `target`."""
    stages = []
    for disc in range(len(places), 0, -1):
        if hops := route(rules, places[disc - 1], target):
            stages.append((disc, hops))
            target = _third(hops[0])
    return chain.from_iterable(_hop_and_follow(*stage, rules) for stage in reversed(stages))


@lru_cache(maxsize=512)  # a hint gathers the same discs as the hint before it
def _hop_and_follow(disc: int, hops: tuple[Hop, ...], rules: Rules) -> tuple[Step, ...]:
    return *_hop(disc, hops, rules), *_shift(disc - 1, _third(hops[-1]), hops[-1][1], rules)


def _scatter(source: int, places: bytes, rules: Rules) -> Iterator[Step]:
    """From a tower on `source` to anywhere."""
    for disc in range(len(places), 0, -1):
        if hops := route(rules, source, places[disc - 1]):
            yield from _shift(disc - 1, source, _third(hops[0]), rules)
            yield from _hop(disc, hops, rules)
            source = _third(hops[-1])


def _hop(disc: int, hops: tuple[Hop, ...], rules: Rules) -> Iterator[Step]:
    """The hops of `disc`, for the first of which the smaller discs are already aside."""
    yield Move(disc, *hops[0])
    if len(hops) == 2:
        yield from _shift(disc - 1, _third(hops[0]), _third(hops[1]), rules)
        yield Move(disc, *hops[1])


def _shift(discs: int, source: int, target: int, rules: Rules) -> Iterator[Step]:
    if discs:
        yield Transfer(1, discs, source, target, _SPARES[_third((source, target))], rules)


def _third(hop: Hop) -> int:
    return 3 - hop[0] - hop[1]
