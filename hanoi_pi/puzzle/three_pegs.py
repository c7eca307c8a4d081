"""The shortest way between two positions on three pegs, without search.

While a disc hops, all the smaller ones stand in a tower on the third peg. So they gather for the
first hop of the largest misplaced disc, keep out of its way, and scatter after its last.
"""

from collections.abc import Iterator

from hanoi_pi.puzzle.rules import Move, Rules
from hanoi_pi.puzzle.transfers import Hop, Step, Transfer, length_of, route

_SPARES = ((0,), (1,), (2,))


def plan(start: bytes, goal: bytes, rules: Rules) -> tuple[Step, ...]:
    """The steps between two lists of places that differ in their last, largest disc."""
    source, target = start[-1], goal[-1]
    routes = [route(rules, source, target)]
    if rules is Rules.CLASSIC:
        # A second hop of the largest disc can save the others more than it costs.
        between = _third((source, target))
        routes.append(((source, between), (between, target)))
    best = min(routes, key=lambda hops: sum(map(length_of, _steps(start, goal, hops, rules))))
    return tuple(_steps(start, goal, best, rules))


def _steps(start: bytes, goal: bytes, hops: tuple[Hop, ...], rules: Rules) -> Iterator[Step]:
    yield from _gather(start[:-1], _third(hops[0]), rules)
    yield from _hop(len(start), hops, rules)
    yield from _scatter(_third(hops[-1]), goal[:-1], rules)


def _gather(places: bytes, target: int, rules: Rules) -> Iterator[Step]:
    """From anywhere to a tower on `target`."""
    misplaced = []
    for disc in range(len(places), 0, -1):
        if hops := route(rules, places[disc - 1], target):
            misplaced.append((disc, places[disc - 1], target))
            target = _third(hops[0])
    for disc, source, target in reversed(misplaced):
        hops = route(rules, source, target)
        yield from _hop(disc, hops, rules)
        yield from _shift(disc - 1, _third(hops[-1]), target, rules)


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
