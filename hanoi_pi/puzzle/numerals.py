"""Whole numbers of any size, as text and back."""

from hanoi_pi.puzzle.errors import PuzzleError

# Python's limit on converting digits can be set as low as 640, and is not ours to change.
_CHUNK_DIGITS = 600
_CHUNK: int = 10**_CHUNK_DIGITS


def digits(n: int) -> str:
    """`n` in decimal. Unlike `str`, this does not stop at 4,300 digits."""
    if n < 0:
        return "-" + digits(-n)
    chunks = []
    while n >= _CHUNK:
        n, low = divmod(n, _CHUNK)
        chunks.append(str(low).zfill(_CHUNK_DIGITS))
    return str(n) + "".join(reversed(chunks))


def from_digits(text: str) -> int:
    """The number that a run of decimal digits spells, however long it is."""
    if not text.isdecimal():
        raise PuzzleError(f"{brief(text)} is not a whole number; use digits only.")
    number = 0
    for at in range(0, len(text), _CHUNK_DIGITS):
        chunk = text[at : at + _CHUNK_DIGITS]
        number = number * 10 ** len(chunk) + int(chunk)
    return number


def brief(value: object) -> str:
    """`value` as it should appear in a one-line message."""
    if isinstance(value, list | tuple | dict):
        return f"a {type(value).__name__}"
    text = digits(value) if isinstance(value, int) else repr(value)
    return text if len(text) <= 40 else f"{text[:18]}...{text[-18:]}"


def check_range(value: object, low: int, high: int | None, what: str) -> int:
    """`value`, if it is a whole number from `low` to `high`."""
    if type(value) is int and low <= value and (high is None or value <= high):
        return value
    bounds = f"{low} up" if high is None else f"{low} to {brief(high)}"
    raise PuzzleError(f"{what} must be a whole number from {bounds}, not {brief(value)}.")
