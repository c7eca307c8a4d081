"""Moves, and the rules that allow them."""

from enum import StrEnum
from typing import NamedTuple

from hanoi_pi.puzzle.errors import IllegalMove, PuzzleError
from hanoi_pi.puzzle.numerals import brief
from hanoi_pi.puzzle.positions import PEG_NAMES, Position, Stacks, peg_index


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
    stacks = list(map(tuple, position))
    rules = rules_for(rules, len(stacks))
    try:
        source, target = peg_index(source, len(stacks)), peg_index(target, len(stacks))
    except PuzzleError as error:
        raise IllegalMove(str(error)) from None
    if broken := _broken_rule(stacks, source, target, rules):
        raise IllegalMove(broken)
    stacks[target] += stacks[source][-1:]
    stacks[source] = stacks[source][:-1]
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
