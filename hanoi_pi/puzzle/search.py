"""The shortest way between two positions on four or more pegs, by breadth-first search.

A position is a number in base `pegs` whose digits are the places of the discs, smallest lowest.
A set of positions is an integer with one bit for each, so one shift moves a disc in all of them.
"""

from collections.abc import Iterator
from functools import lru_cache

from hanoi_pi.puzzle.rules import Move, PuzzleError

MAX_POSITIONS = 2**20


def most_discs(pegs: int) -> int:
    discs = 1
    while pegs ** (discs + 1) <= MAX_POSITIONS:
        discs += 1
    return discs


def plan(start: bytes, goal: bytes, pegs: int) -> tuple[Move, ...]:
    """The moves between two lists of places. Large discs that are already home do not count."""
    most = most_discs(pegs)
    if start[most:] != goal[most:]:
        raise PuzzleError(
            f"On {pegs} pegs, the search between positions can move at most {most} discs; "
            "use fewer discs, use 3 pegs, or go from a whole tower to a whole tower."
        )
    places, goal = bytearray(start[:most]), goal[:most]
    rings = _rings(goal, pegs)
    number = _number(places, pegs)
    ring = next(index for index, members in enumerate(rings) if _holds(members, number))
    moves = []
    while places != goal:
        ring = (ring - 1) % 3
        move, number = next(
            (move, after)
            for move, after in _neighbours(places, number, pegs)
            if _holds(rings[ring], after)
        )
        places[move.disc - 1] = move.target
        moves.append(move)
    return tuple(moves)


def _number(places: bytes | bytearray, pegs: int) -> int:
    return int(sum(peg * pegs**index for index, peg in enumerate(places)))


def _holds(members: bytes, number: int) -> bool:
    return bool(members[number >> 3] >> (number & 7) & 1)


def _neighbours(places: bytearray, number: int, pegs: int) -> Iterator[tuple[Move, int]]:
    open_pegs = list(range(pegs))
    for index, source in enumerate(places):
        if source in open_pegs:
            open_pegs.remove(source)
            for target in open_pegs:
                yield Move(index + 1, source, target), number + (target - source) * pegs**index


@lru_cache(maxsize=8)
def _rings(goal: bytes, pegs: int) -> tuple[bytes, ...]:
    """All positions, in three sets by their distance from `goal` modulo 3.

    A move changes the distance by at most 1, so that is enough to tell which way is nearer.
    """
    size = pegs ** len(goal)
    masks = [_clear_masks(index, pegs, size) for index in range(len(goal))]
    rings = [0, 0, 0]
    seen = frontier = 1 << _number(goal, pegs)
    distance = 0
    while frontier:
        rings[distance % 3] |= frontier
        frontier = _one_move_on(frontier, masks, pegs) & ~seen
        seen |= frontier
        distance += 1
    return tuple(ring.to_bytes(size // 8 + 1, "little") for ring in rings)


def _one_move_on(positions: int, masks: list[list[int]], pegs: int) -> int:
    reached = 0
    for index, clear in enumerate(masks):
        weight = pegs**index
        lifted = 0
        for peg in range(pegs):
            lifted |= (positions >> peg * weight) & clear[peg]
        for peg in range(pegs):
            reached |= (lifted & clear[peg]) << peg * weight
    return reached


def _clear_masks(index: int, pegs: int, size: int) -> list[int]:
    """For each peg, the positions with no lower digit on that peg and with digit `index` zero."""
    masks = []
    for peg in range(pegs):
        mask, width = 1, 1
        while width < size:
            allowed = [0] if width == pegs**index else range(pegs)
            barred = peg if width < pegs**index else None
            mask = sum(mask << digit * width for digit in allowed if digit != barred)
            width *= pegs
        masks.append(mask)
    return masks
