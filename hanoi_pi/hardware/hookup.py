"""How a panel is wired to the Pi, fed and bought: the parts that several drivers share."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from hanoi_pi.hardware.interfaces import Driver
from hanoi_pi.hardware.mapping import chain

# The input and output legs of the 74AHCT125's first three buffers.
SHIFTER_LEGS = ((2, 3), (5, 6), (9, 8))
# Its ground, its four enables, and the input of the fourth buffer.
SHIFTER_GROUNDED_LEGS = (7, 1, 4, 10, 13, 12)
SUPPLY_MARGIN = 1.2
LEDS_A_FEED = 256


def led_parts(driver: Driver, kind: str) -> list[str]:
    """The LEDs to buy, panel by panel."""
    display = driver.display
    sizes = Counter(f"{panel.width}x{panel.height}" for panel in chain(display))
    parts = [f"{count} x {size} panel of {kind}" for size, count in sizes.items()]
    parts = parts or [f"{driver.leds - display.skip_leds} {kind}"]
    if display.skip_leds:
        parts.append(f"{display.skip_leds} more of those LEDs, to go first and stay dark")
    return parts


@dataclass
class Hookup:
    wires: list[tuple[int | str, str]] = field(default_factory=list)
    """A BCM number or the rail "GND" or "5V", and where it goes."""
    notes: dict[str, str] = field(default_factory=dict)
    parts: list[str] = field(default_factory=list)

    def through_shifter(self, inputs: Mapping[str, int], resistor: bool = False) -> "Hookup":
        """`inputs` are the Pi's pins, by the panel's names for them."""
        for (label, pin), (leg_in, leg_out) in zip(inputs.items(), SHIFTER_LEGS, strict=False):
            route = f"panel {label}, through the level shifter (in {leg_in}, out {leg_out})"
            self.wires.append((pin, route))
        self.wires.append(("GND", "panel GND (common ground)"))
        unused = [leg_in for leg_in, _ in SHIFTER_LEGS[len(inputs) :]]
        grounded = ", ".join(map(str, sorted([*SHIFTER_GROUNDED_LEGS, *unused])))
        self.notes["Level shifter"] = (
            "The Pi signals at 3.3 V and the panel expects 5 V, so use a 74AHCT125; the numbers in "
            f"brackets are its legs. Join leg 14 to the panel's 5 V, and legs {grounded} to ground."
        )
        self.parts.append("a 74AHCT125 level shifter")
        if resistor:
            self.notes["Level shifter"] += " Put 330 ohms between it and the panel's DIN."
            self.parts.append("a 330 ohm resistor for the data line")
        self.notes["Common ground"] = (
            "The Pi, the level shifter, the panel and the supply's minus must all share one ground."
        )
        return self

    def on_one_wire(self, driver: Driver, inputs: Mapping[str, int]) -> "Hookup":
        chip = "SK6812 RGBW" if "W" in driver.color_order else "WS2812"
        self.parts += led_parts(driver, f"{chip} (NeoPixel) LEDs")
        return self.through_shifter(inputs, resistor=True).with_color_supply(driver)

    def behind_controller(self, driver: Driver) -> "Hookup":
        self.notes["Level shifter"] = (
            "None at the Pi. A 3.3 V controller, such as an ESP32, needs a 74AHCT125 before the "
            "panel."
        )
        self.notes["Common ground"] = (
            "The controller, the panel and the supply's minus must all share one ground."
        )
        self.notes["WLED"] = (
            f"In LED Preferences, set the length to {driver.leds} and clear “Turn LEDs on after "
            "power up”. In Sync Interfaces, tick “Force max brightness” and set the time-out to "
            "65000 ms. Otherwise it shows orange when the exhibit stops, outside our current "
            "limit, and dims our frames. Map the LEDs here or in WLED, not in both."
        )
        self.parts += led_parts(driver, "LEDs that the controller can drive")
        self.parts.append("a controller, such as an ESP32 with WLED")
        return self.with_color_supply(driver)

    def with_supply(self, milliamps: int, reason: str) -> "Hookup":
        amps = math.ceil(milliamps * SUPPLY_MARGIN / 1000)
        self.notes["Supply"] = (
            f"Give the panel a 5 V supply of its own, of {amps} A or more. Wire it straight to the "
            f"panel, and never to the Pi's 5V pins. {reason}"
        )
        self.parts.append(f"a 5 V supply of {amps} A or more, and a fuse of its rating")
        return self

    def with_color_supply(self, driver: Driver) -> "Hookup":
        limit, white = driver.current_limit_ma, driver.frame_bytes * driver.channel_ma / 1000
        if driver.leds > LEDS_A_FEED and "Feeds" not in self.notes:
            self.notes["Feeds"] = (
                f"Run 5 V and ground from the supply to every panel, and at least to every "
                f"{LEDS_A_FEED} LEDs of a strip: fed only through the chain, the far end turns red."
            )
        return self.with_supply(
            limit,
            f"That covers display.max_current_ma, {limit} mA. Another program showing full white "
            f"could draw {white:.0f} A, so fuse the lead at the supply's rating.",
        )
