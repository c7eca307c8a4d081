"""Rates as people type them, and durations as people say them."""

import re
from decimal import Decimal
from fractions import Fraction

from hanoi_pi.puzzle import PuzzleError
from hanoi_pi.puzzle.numerals import brief

_YEAR = 31_557_600  # 365.25 days
_UNITS = (("year", _YEAR), ("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
_LARGE_NUMBERS = (("trillion", 10**12), ("billion", 10**9), ("million", 10**6))
# The exponent is kept short because Fraction would work out every digit of 1e999999999.
_RATE = re.compile(r"\d+/\d+|(\d+\.?\d*|\.\d+)(e[-+]?\d{1,4})?", re.IGNORECASE)


def parse_rate(text: str) -> Fraction:
    try:
        rate = Fraction(text) if _RATE.fullmatch(text) else None
    except (ValueError, ZeroDivisionError):
        rate = None
    if not rate:
        raise PuzzleError(
            f"--rate must be moves a second, above 0, such as 2, 0.5, 1/3 or 1e9; "
            f"not {brief(text)}."
        )
    return rate


def describe(seconds: Fraction) -> str:
    """A duration of any size, to two units or three figures."""
    if Fraction(_three_figures(seconds)) < 60:
        figures = _three_figures(seconds).normalize()
        return _counted(f"{figures:f}" if figures >= 1 else f"{figures:g}", "second")
    years = seconds / _YEAR
    rounded = _three_figures(years)
    if rounded >= 10**15:
        return f"about {rounded:.2e} years"
    for name, size in _LARGE_NUMBERS:
        if rounded >= size:
            return f"{int(years):,} years (about {(rounded / size).normalize():f} {name} years)"
    return _two_units(round(seconds))


def _three_figures(value: Fraction) -> Decimal:
    return Decimal(f"{Decimal(value.numerator) / value.denominator:.2e}")


def _two_units(seconds: int) -> str:
    parts: list[tuple[int, str]] = []
    for name, size in _UNITS:
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append((count, name))
    return " ".join(_counted(f"{count:,}", name) for count, name in parts[:2] if count)


def _counted(count: str, unit: str) -> str:
    return f"{count} {unit}" if count == "1" else f"{count} {unit}s"
