"""A picture holds inks, not colours: a panel's driver turns each ink into light just once."""

from functools import cache

Color = tuple[int, int, int]

DARK, POLE, FAINT, TEXT, MARK, ALERT = range(6)
# Test patterns need the primaries.
RED, GREEN, BLUE = range(13, 16)
DISC_COLORS = 7
FIRST_DISC = 6
FIRST_GHOST = 16
INKS = FIRST_GHOST + DISC_COLORS
GHOST_SHARE = 0.5

PALETTES = {
    # Okabe and Ito, "Color Universal Design", ordered so that neighbours differ most.
    "okabe-ito": ("F0E442", "56B4E9", "D55E00", "009E73", "CC79A7", "0072B2", "E69F00"),
    "rainbow": ("FF3030", "FF9500", "FFF000", "30E040", "20D8E8", "4060FF", "C050FF"),
    "amber": ("FFE0A0", "FF9000", "FFC860", "F07000", "FFD480", "FF8000", "FFB030"),
}
FIXED = {
    POLE: "686868",
    FAINT: "383838",
    TEXT: "C0C0C0",  # full white would take most of a large panel's current
    MARK: "FFFFFF",
    ALERT: "E69F00",
    RED: "FF0000",
    GREEN: "00FF00",
    BLUE: "0000FF",
}


def disc_ink(disc: int) -> int:
    return FIRST_DISC + (disc - 1) % DISC_COLORS


def ghost_ink(disc: int) -> int:
    return FIRST_GHOST + (disc - 1) % DISC_COLORS


@cache
def colors(palette: str) -> tuple[Color, ...]:
    """Each ink's sRGB colour."""
    inks = [_scaled(FIXED.get(ink, "000000"), 1) for ink in range(INKS)]
    for disc, code in enumerate(PALETTES[palette], 1):
        inks[disc_ink(disc)] = _scaled(code, 1)
        inks[ghost_ink(disc)] = _scaled(code, GHOST_SHARE)
    return tuple(inks)


def _scaled(code: str, share: float) -> Color:
    red, green, blue = (round(level * share) for level in bytes.fromhex(code))
    return red, green, blue
