"""The wires and the advice for one exhibit."""

from dataclasses import dataclass, field

from hanoi_pi.config.settings import Settings
from hanoi_pi.hardware.drivers import driver_for
from hanoi_pi.hardware.pin_settings import START_BUTTON
from hanoi_pi.hardware.pinout import (
    HEADER_UARTS,
    UART_PINS,
    header_pin,
    pin_names,
    pins_named,
)

GROUND, THREE_VOLTS = "GND", "3V3"


@dataclass(frozen=True)
class Wire:
    pin: int
    """On the header, 1 to 40."""
    goes_to: str

    @property
    def name(self) -> str:
        return pin_names()[self.pin]


@dataclass
class Sheet:
    title: str
    wires: list[Wire] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)

    def signal(self, bcm: int, goes_to: str) -> None:
        self.wires.append(Wire(header_pin(bcm), goes_to))

    def rail(self, name: str, goes_to: str) -> None:
        """Take the free pin of that name that is nearest to the last wire."""
        free = set(pins_named(name)) - {wire.pin for wire in self.wires}
        near = self.wires[-1].pin
        self.wires.append(Wire(min(free, key=lambda pin: (abs(pin - near), pin)), goes_to))


def _add_buttons(sheet: Sheet, settings: Settings) -> None:
    for name, pin in settings.buttons.pins.items():
        sheet.signal(pin, "start button" if name == START_BUTTON else f"peg {name} button")
    owner = "every button's" if settings.buttons.peg_pins else "the button's"
    sheet.rail(GROUND, f"{owner} other contact")
    sheet.notes["Buttons"] = "Use the normally open contacts (COM and NO). No resistor is needed."


def _add_extras(sheet: Sheet, settings: Settings) -> None:
    if settings.lamp.pin is not None:
        sheet.signal(settings.lamp.pin, "lamp +, through 330 ohms")
        sheet.rail(GROUND, "lamp -")
        sheet.notes["Lamp"] = (
            "A pin can feed one bare LED. Switch a 5 V or 12 V lamp with a logic-level MOSFET, and "
            "put 10 kilohms from its gate to ground: the pin floats while the exhibit is stopped."
        )
    if settings.buzzer.pin is not None:
        sheet.signal(settings.buzzer.pin, "buzzer +, through 330 ohms")
        sheet.rail(GROUND, "buzzer -")
        sheet.notes["Buzzer"] = "A passive piezo one: an active buzzer has only one pitch."
    if settings.control.serial_port in HEADER_UARTS:
        sheet.signal(UART_PINS["TXD"], "RS-232 converter, data from the Pi")
        sheet.signal(UART_PINS["RXD"], "RS-232 converter, data to the Pi")
        sheet.rail(GROUND, "RS-232 converter GND")
        sheet.rail(THREE_VOLTS, "RS-232 converter VCC")
        sheet.notes["Show control"] = (
            "Use a 3.3 V converter, such as a MAX3232. RS-232's own voltages destroy the Pi."
        )
    elif settings.control.serial_port:
        port = settings.control.serial_port
        sheet.notes["Show control"] = f"The line is at {port}, not on the header."


def wiring_sheet(settings: Settings, model: str = "") -> Sheet:
    """`model` is the Pi's, where it is known."""
    display, driver = settings.display, driver_for(settings.display)
    sheet = Sheet(f"Wiring for a {display.width}x{display.height} {display.driver} panel")
    sheet.notes["First"] = (
        "Switch everything off. Pin 1 is at the end of the header that is farthest from the USB "
        "sockets (on a Zero, nearest to the SD card), in the inner row."
    )
    if refusal := driver.unfit(model):
        sheet.notes["Not on this Pi"] = f"{refusal.message} {refusal.remedy}"
    elif not model and driver.pins("Raspberry Pi 5") != driver.pins():
        sheet.notes["Model"] = "These pins are not a Pi 5's. For one, run `hanoi-pi wiring` on it."
    hookup = driver.hookup(model)
    for pin, goes_to in hookup.wires:
        sheet.rail(pin, goes_to) if isinstance(pin, str) else sheet.signal(pin, goes_to)
    sheet.notes |= hookup.notes
    _add_buttons(sheet, settings)
    _add_extras(sheet, settings)
    return sheet
