"""Pegs, discs, where they stand, the rules by which they move, and what breaks those."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from hanoi_pi.puzzle.numerals import digits

MAX_DISCS = 10_000
PEG_NAMES = "ABCDEFGH"

Position = tuple[tuple[int, ...], ...]
"""The discs on each peg, bottom first. Disc 1 is the smallest."""

Stacks = Sequence[Sequence[int]]
"""A position as a caller may give it: lists will do."""


class PuzzleError(ValueError):
    """A puzzle, position or move number that makes no sense. The message is one line."""


class IllegalMove(PuzzleError):
    """A move that the rules forbid. The message names the broken rule."""


def brief(value: object) -> str:
    """`value` as it should appear in a one-line message."""
    if isinstance(value, list | tuple | dict):
        return f"a {type(value).__name__}"
    text = digits(value) if type(value) is int else repr(value)
    return text if len(text) <= 40 else f"{text[:18]}...{text[-18:]}"


def check_range(value: object, low: int, high: int | None, what: str) -> int:
    """`value`, if it is a whole number from `low` to `high`."""
    if type(value) is int and low <= value and (high is None or value <= high):
        return value
    bounds = f"{low} up" if high is None else f"{low} to {brief(high)}"
    raise PuzzleError(f"{what} must be a whole number from {bounds}, not {brief(value)}.")


def tower(discs: int, peg: int | str = 0, pegs: int = 3) -> Position:
    """The position with every disc on `peg`, given as an index from 0 or as a letter."""
    check_range(discs, 1, MAX_DISCS, "The number of discs")
    check_range(pegs, 3, len(PEG_NAMES), "The number of pegs")
    home = peg_index(peg, pegs)
    return tuple(tuple(range(discs, 0, -1)) if each == home else () for each in range(pegs))


def peg_index(peg: int | str, pegs: int) -> int:
    """The index of a peg that is given as an index, or as a letter in either case."""
    if type(peg) is int and 0 <= peg < pegs:
        return peg
    names = list(PEG_NAMES[:pegs])
    if isinstance(peg, str) and peg.upper() in names:
        return names.index(peg.upper())
    indexes = "" if isinstance(peg, str) else f" (0 to {pegs - 1})"
    raise PuzzleError(f"There is no peg {brief(peg)}; the pegs are A to {names[-1]}{indexes}.")


def legal_position(stacks: object) -> Position:
    """`stacks` as a Position, if it holds discs 1 to n once each and none on a smaller one."""
    if not isinstance(stacks, list | tuple) or not all(
        isinstance(stack, list | tuple) for stack in stacks
    ):
        raise PuzzleError("A position is a list of pegs, each bottom first: [[5,2,1],[],[4,3]].")
    check_range(len(stacks), 3, len(PEG_NAMES), "The number of pegs")
    position = tuple(map(tuple, stacks))
    count = check_range(count_discs(position), 1, MAX_DISCS, "The number of discs")
    seen = set()
    for name, stack in zip(PEG_NAMES, position, strict=False):
        below = count + 1
        for disc in stack:
            if type(disc) is not int or not 1 <= disc <= count:
                raise PuzzleError(
                    f"Peg {name} holds {brief(disc)}; number the discs 1 to {count}, with no gaps."
                )
            if disc in seen:
                raise PuzzleError(f"Disc {disc} appears twice; list each disc once.")
            if disc > below:
                raise PuzzleError(
                    f"Disc {disc} lies on the smaller disc {below} on peg {name}; "
                    "list each peg bottom first, from large to small."
                )
            seen.add(disc)
            below = disc
    return position


def count_discs(position: Stacks) -> int:
    return sum(map(len, position))


def places_of(position: Position) -> bytes:
    """The peg of each disc, smallest first."""
    places = bytearray(count_discs(position))
    for peg, stack in enumerate(position):
        for disc in stack:
            places[disc - 1] = peg
    return bytes(places)


def position_of(places: Sequence[int], pegs: int) -> Position:
    stacks: list[list[int]] = [[] for _ in range(pegs)]
    for disc in range(len(places), 0, -1):
        stacks[places[disc - 1]].append(disc)
    return tuple(map(tuple, stacks))


class Move(NamedTuple):
    """`disc` goes from peg `source` to peg `target`. Pegs count from 0, discs from 1."""

    disc: int
    source: int
    target: int


class Rules(StrEnum):
    """Between which pegs a disc may move."""

    CLASSIC = "classic"  # any two
    ADJACENT = "adjacent"  # A and B, B and C
    CYCLIC = "cyclic"  # A to B, B to C, C to A


def rules_for(rules: Rules | str, pegs: int) -> Rules:
    """The rules of that name, if they can be played on so many pegs."""
    try:
        known = Rules(rules)
    except ValueError:
        raise PuzzleError(f"There are no rules {brief(rules)}; use {', '.join(Rules)}.") from None
    if known is not Rules.CLASSIC and pegs != 3:
        raise PuzzleError(f"The {known} rules need 3 pegs; with {pegs}, use the classic rules.")
    return known


def joins(rules: Rules, source: int, target: int) -> bool:
    """Whether one move may go from `source` to a different peg, `target`."""
    if rules is Rules.ADJACENT:
        return abs(source - target) == 1
    return rules is Rules.CLASSIC or target == (source + 1) % 3


def apply_move(
    position: Stacks, source: int | str, target: int | str, rules: Rules | str = Rules.CLASSIC
) -> Position:
    """The position after the top disc of `source` goes to `target`. Raises IllegalMove."""
    stacks = tuple(map(tuple, position))
    rules = rules_for(rules, len(stacks))
    try:
        source, target = peg_index(source, len(stacks)), peg_index(target, len(stacks))
    except PuzzleError as error:
        raise IllegalMove(str(error)) from None
    if broken := _broken_rule(stacks, source, target, rules):
        raise IllegalMove(broken)
    return moved(stacks, Move(stacks[source][-1], source, target))


def moved(towers: Position, move: Move) -> Position:
    """The position after `move`, unchecked: for a solver's own moves, and for drawing any."""
    stacks = list(towers)
    stacks[move.source] = stacks[move.source][:-1]
    stacks[move.target] += (move.disc,)
    return tuple(stacks)


def _broken_rule(stacks: Stacks, source: int, target: int, rules: Rules) -> str | None:
    here, there = PEG_NAMES[source], PEG_NAMES[target]
    if not stacks[source]:
        return f"Peg {here} is empty: a move takes the top disc of a peg."
    if source == target:
        return f"A disc must move to a different peg, not from {here} to the same peg."
    if not joins(rules, source, target):
        way = "to a neighbouring peg" if rules is Rules.ADJACENT else "A to B, B to C or C to A"
        return f"Under the {rules} rules a disc moves only {way}, not from {here} to {there}."
    disc = stacks[source][-1]
    if stacks[target] and (below := stacks[target][-1]) < disc:
        return (
            "A larger disc may not go on a smaller one: "
            f"disc {disc} cannot go on disc {below} on peg {there}."
        )
    return None
