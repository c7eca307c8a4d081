"""The settings of the buttons, lamp and buzzer. Docstrings become the settings reference."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

Pin = Annotated[int, Interval(ge=0, le=27)]

START_BUTTON = "start"


@dataclass(frozen=True)
class ButtonSettings:
    """The buttons, by BCM number. Each joins its pin to ground."""

    start_pin: Pin = 17
    """The start button."""
    peg_pins: tuple[Pin, ...] = ()
    """One button for each peg, from the left. Also read under the name `pegs`."""
    stuck_seconds: Annotated[float, Interval(ge=1, le=3600)] = 60.0
    """A button held this long is reported as stuck; one held from the start, after 5 seconds."""

    @property
    def pins(self) -> dict[str, int]:
        """Pins by button name: `start`, then `A`, `B` and so on."""
        pegs = {chr(ord("A") + peg): pin for peg, pin in enumerate(self.peg_pins)}
        return {START_BUTTON: self.start_pin} | pegs


@dataclass(frozen=True)
class LampSettings:
    """The lamp in the start button."""

    pin: Pin | None = None
    """Its BCM number. Default: no lamp."""


@dataclass(frozen=True)
class BuzzerSettings:
    """A passive buzzer, which gives each disc its own pitch."""

    pin: Pin | None = None
    """Its BCM number. Default: no buzzer."""
