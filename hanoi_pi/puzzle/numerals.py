"""Numbers and durations of any size, as text."""

from decimal import Decimal
from fractions import Fraction

# For str.translate. Not NFKC, which would also read 2² as 22.
FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x3000: 0x20}
YEAR = 31_557_600  # seconds in 365.25 days
_UNITS = (("year", YEAR), ("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
_LARGE_NUMBERS = (("trillion", 10**12), ("billion", 10**9), ("million", 10**6))


def digits(n: int) -> str:
    """`n` in decimal. Unlike `str`, this does not stop at 4,300 digits."""
    return str(Decimal(n))


def duration(seconds: Fraction) -> str:
    """A duration of any size, to two units or three figures."""
    if Fraction(_three_figures(seconds)) < 60:
        figures = _three_figures(seconds).normalize()
        return _counted(f"{figures:f}" if figures >= 1 else f"{figures:g}", "second")
    years = seconds / YEAR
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
