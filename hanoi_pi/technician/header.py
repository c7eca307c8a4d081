"""The Pi's 40-pin header."""

GROUND, FIVE_VOLTS, THREE_VOLTS = "GND", "5V", "3V3"
# Row by row from pin 1. A number is a BCM number.
_ROWS = (
    (THREE_VOLTS, FIVE_VOLTS), (2, FIVE_VOLTS), (3, GROUND), (4, 14), (GROUND, 15),
    (17, 18), (27, GROUND), (22, 23), (THREE_VOLTS, 24), (10, GROUND),
    (9, 25), (11, 8), (GROUND, 7), (0, 1), (5, GROUND),
    (6, 12), (13, GROUND), (19, 16), (26, 20), (GROUND, 21),
)  # fmt: skip
PIN_NAMES = {
    2 * row + side + 1: name if isinstance(name, str) else f"GPIO{name}"
    for row, pair in enumerate(_ROWS)
    for side, name in enumerate(pair)
}


def pins_named(name: str) -> list[int]:
    return [pin for pin, pin_name in PIN_NAMES.items() if pin_name == name]


def header_pin(bcm: int) -> int:
    return pins_named(f"GPIO{bcm}")[0]
