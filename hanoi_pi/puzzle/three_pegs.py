"""The shortest way between two positions on three pegs, without search.

While a disc hops, all the smaller ones stand in a tower on the third peg. So they gather for the
first hop of the largest misplaced disc, keep out of its way, and scatter after its last.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from hanoi_pi.puzzle.rules import Move, Rules
from hanoi_pi.puzzle.transfers import Hop, Step, Transfer, length_of, route

_SPARES = ((0,), (1,), (2,))


def plan(start: bytes, goal: bytes, rules: Rules) -> tuple[Step, ...]:
    """The steps between two lists of places that differ in their last, largest disc."""
    source, target = start[-1], goal[-1]
    direct = _steps(start, goal, route(rules, source, target), rules)
    if rules is not Rules.CLASSIC or len(set(start)) == 1 or len(set(goal)) == 1:
        return direct
    # When neither end is a tower, a second hop of the largest disc can save more than it costs.
    between = _third((source, target))
    detour = _steps(start, goal, ((source, between), (between, target)), rules)
    return min(direct, detour, key=lambda steps: sum(map(length_of, steps)))


def _steps(start: bytes, goal: bytes, hops: tuple[Hop, ...], rules: Rules) -> tuple[Step, ...]:
    return (
        *_gather(start[:-1], _third(hops[0]), rules),
        *_hop(len(start), hops, rules),
        *_scatter(_third(hops[-1]), goal[:-1], rules),
    )


def _gather(places: bytes, target: int, rules: Rules) -> Iterator[Step]:
    """From anywhere to a tower on `target`."""
    stages = []
    for disc in range(len(places), 0, -1):
        if hops := route(rules, places[disc - 1], target):
            stages.append(_hop_and_follow(disc, hops, rules))
            target = _third(hops[0])
    return chain.from_iterable(reversed(stages))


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
