"""gpiozero's mock pins, on the exhibit's clock, and buttons of every kind to hold and unplug."""

from collections.abc import Callable, Mapping
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from hanoi_pi.hardware.interfaces import ButtonSet, EdgeListener
from hanoi_pi.hardware.pin_settings import ButtonSettings

# What each kind of button does to its pin, at rest and pressed. None leaves it to the pull.
FORCED_LEVELS = {
    "to-ground": (None, False),
    "normally-closed": (False, None),
    "active-high": (None, True),
}
UNPLUGGED = "the emulated button is unplugged"


class WiredPin(MockPWMPin):  # type: ignore[misc]
    forced: bool | None = None
    unplugged = False

    def force(self, level: bool | None) -> None:
        self.forced = level
        if self._function == "input":
            self._set_pull(self._pull)

    def drive_high(self) -> None:
        super().drive_low() if self.forced is False else super().drive_high()

    def drive_low(self) -> None:
        super().drive_high() if self.forced else super().drive_low()

    def _get_state(self) -> Any:
        if self.unplugged:
            raise OSError(UNPLUGGED)
        return super()._get_state()

    def _change_state(self, value: float) -> bool:
        changed = bool(super()._change_state(value))
        self.clear_states()  # the mock's history would grow for ever
        self._last_change = self.factory.ticks()
        return changed


class MockButtons:
    """A button that has both a pin and a key is pressed on its pin."""

    def __init__(self, settings: ButtonSettings, now: Callable[[], float]) -> None:
        self.factory = MockFactory(pin_class=WiredPin)
        self.factory.ticks = now
        self.unplugged = False
        self.down: set[str] = set()
        self.settings = settings
        self._listener: EdgeListener = lambda *edge: None
        self.rewire(settings)

    def rewire(self, settings: ButtonSettings) -> None:
        for bcm in set(self.settings.pins.values()) - set(settings.pins.values()):
            pin = self.factory.pin(bcm)
            pin.forced, pin.unplugged = None, False
        self.settings = settings
        self.down &= set(settings.names)
        self.unplug(self.unplugged)
        for name in settings.names:
            self.drive(name, name in self.down)

    def drive(self, name: str, pressed: bool) -> None:
        self.down = self.down | {name} if pressed else self.down - {name}
        if (bcm := self.settings.pins.get(name)) is not None:
            self.factory.pin(bcm).force(FORCED_LEVELS[self.settings.wiring(name)][pressed])
        else:
            self._listener(name, pressed, 0.0)

    def unplug(self, unplugged: bool) -> None:
        self.unplugged = unplugged
        for bcm in self.settings.pins.values():
            self.factory.pin(bcm).unplugged = unplugged

    def keyboard(self, keys: Mapping[str, str], listener: EdgeListener) -> ButtonSet:
        self._listener = listener
        return MockKeyboard(self, tuple(keys))


class MockKeyboard(ButtonSet):
    def __init__(self, buttons: MockButtons, names: tuple[str, ...]) -> None:
        self._buttons, self._names = buttons, names
        self.levels_at_opening = self.levels()

    def levels(self) -> dict[str, bool]:
        if self._buttons.unplugged:
            raise OSError(UNPLUGGED)
        down = self._buttons.down - set(self._buttons.settings.pins)
        return {name: name in down for name in self._names}

    def close(self) -> None:
        """It holds nothing."""
