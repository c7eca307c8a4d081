"""The wires and the advice for one exhibit."""

import math
from dataclasses import dataclass, field

from hanoi_pi.config.settings import Settings
from hanoi_pi.hardware.pin_settings import START_BUTTON
from hanoi_pi.hardware.pinout import (
    HEADER_UARTS,
    UART_PINS,
    header_pin,
    panel_pins,
    pin_names,
    pins_named,
)
from hanoi_pi.hardware.settings import DisplaySettings

GROUND, FIVE_VOLTS, THREE_VOLTS = "GND", "5V", "3V3"
# The input and output legs of the 74AHCT125's first three buffers.
SHIFTER_LEGS = ((2, 3), (5, 6), (9, 8))
# Its ground, its four enables, and the input of the fourth buffer.
SHIFTER_GROUNDED_LEGS = (7, 1, 4, 10, 13, 12)
# Our estimate for a fully lit 8x8 module.
MAX7219_MODULE_MA = 330
MODULES_THE_PI_CAN_FEED = 2
SUPPLY_MARGIN = 1.2
WHITE_LED_MA = 55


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


def _panel_inputs(display: DisplaySettings) -> dict[str, str]:
    """The panel's name for each of the Pi's signals."""
    match display.driver:
        case "max7219":
            return {"MOSI": "DIN", "SCLK": "CLK", f"CE{display.spi_device}": "CS"}
        case "apa102":
            return {"MOSI": "DI", "SCLK": "CI"}
        case "ws2812":
            return {"PWM0": "DIN"}
        case _:
            return {"MOSI": "DIN"}


def _supply(milliamps: int) -> str:
    amps = math.ceil(milliamps * SUPPLY_MARGIN / 1000)
    return (
        f"Give the panel a 5 V supply of its own, of {amps} A or more. Wire it straight to the "
        "panel, and never to the Pi's 5V pins."
    )


def _color_supply(display: DisplaySettings) -> str:
    return (
        f"{_supply(display.current_limit_ma)} That covers display.max_current_ma, "
        f"{display.current_limit_ma} mA. Another program showing full white could draw "
        f"{display.leds * WHITE_LED_MA / 1000:.0f} A, so fuse the lead at the supply's rating."
    )


def _add_power(sheet: Sheet, display: DisplaySettings) -> None:
    modules = display.leds // 64
    if display.has_color:
        sheet.notes["Supply"] = _color_supply(display)
    elif modules > MODULES_THE_PI_CAN_FEED:
        draw = modules * MAX7219_MODULE_MA
        sheet.notes["Supply"] = (
            f"{_supply(draw)} Its {modules} modules draw about {draw} mA at most."
        )
    else:
        sheet.rail(FIVE_VOLTS, "panel VCC")
        sheet.notes["Supply"] = (
            f"The Pi's own 5 V supply can feed this panel: about {modules * MAX7219_MODULE_MA} mA."
        )


def _add_wired_panel(sheet: Sheet, display: DisplaySettings) -> None:
    pins, inputs = panel_pins(display), _panel_inputs(display)
    for (signal, label), (leg_in, leg_out) in zip(inputs.items(), SHIFTER_LEGS, strict=False):
        route = f"panel {label}, through the level shifter (in {leg_in}, out {leg_out})"
        sheet.signal(pins[signal], route)
    sheet.rail(GROUND, "panel GND (common ground)")
    unused = [leg_in for leg_in, _ in SHIFTER_LEGS[len(inputs) :]]
    grounded = ", ".join(map(str, sorted([*SHIFTER_GROUNDED_LEGS, *unused])))
    sheet.notes["Level shifter"] = (
        "The Pi signals at 3.3 V and the panel expects 5 V, so use a 74AHCT125; the numbers in "
        "brackets are its legs. Join leg 14 to the panel's 5 V, and legs "
        f"{grounded} to ground."
    )
    if display.driver.startswith("ws2812"):
        sheet.notes["Level shifter"] += " Put 330 ohms between it and the panel's DIN."
    sheet.notes["Common ground"] = (
        "The Pi, the level shifter, the panel and the supply's minus must all share one ground."
    )
    _add_power(sheet, display)


def _add_hat(sheet: Sheet, display: DisplaySettings) -> None:
    pins = panel_pins(display)
    for signal in ("MOSI", "SCLK", f"CE{display.spi_device}"):
        sheet.signal(pins[signal], f"the HAT's {signal}, by its own connector")
    sheet.rail(GROUND, "the HAT's ground, by its own connector")
    sheet.rail(FIVE_VOLTS, "the HAT's power, by its own connector")
    sheet.notes["Level shifter"] = "None. The HAT covers the header: use a stacking header."
    sheet.notes["Common ground"] = "The HAT's connector makes it."
    sheet.notes["Supply"] = (
        f"The Pi's 5 V supply feeds the HAT, and needs {display.current_limit_ma} mA to spare."
    )


def _add_serial_panel(sheet: Sheet, display: DisplaySettings) -> None:
    if display.serial_port in HEADER_UARTS:
        sheet.signal(UART_PINS["TXD"], "the panel controller's RX")
        sheet.rail(GROUND, "the panel controller's GND (common ground)")
    else:
        sheet.notes["Panel"] = f"Its controller is at {display.serial_port}, not on the header."
    sheet.notes["Level shifter"] = (
        "None at the Pi. A 3.3 V controller, such as an ESP32, needs a 74AHCT125 before the panel."
    )
    sheet.notes["Common ground"] = (
        "The controller, the panel and the supply's minus must all share one ground."
    )
    _add_power(sheet, display)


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
            "A pin can feed one bare LED. Switch a 5 V or 12 V lamp with a logic-level MOSFET."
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


def wiring_sheet(settings: Settings) -> Sheet:
    display = settings.display
    sheet = Sheet(f"Wiring for a {display.width}x{display.height} {display.driver} panel")
    sheet.notes["First"] = (
        "Switch everything off. Pin 1 is at the end of the header that is farthest from the USB "
        "sockets (on a Zero, nearest to the SD card), in the inner row."
    )
    panels = {"adalight": _add_serial_panel, "unicornhathd": _add_hat}
    panels.get(display.driver, _add_wired_panel)(sheet, display)
    _add_buttons(sheet, settings)
    _add_extras(sheet, settings)
    return sheet
