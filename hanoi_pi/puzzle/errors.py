"""What the library raises when it is given something impossible."""

from hanoi_pi.puzzle.numerals import digits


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
