"""gpiozero's mock pins, on the exhibit's clock, with buttons that can be held and unplugged."""

from collections.abc import Callable
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin


class WiredPin(MockPWMPin):  # type: ignore[misc]
    grounded = False

    def ground(self, grounded: bool) -> None:
        self.grounded = grounded
        if self._function == "input":
            (self.drive_low if grounded else self.drive_high)()

    def drive_high(self) -> None:
        # A closed button is stronger than the pull-up.
        super().drive_low() if self.grounded else super().drive_high()

    def _get_state(self) -> Any:
        self.factory.check(self.info.name)
        return super()._get_state()

    def _change_state(self, value: float) -> bool:
        changed = bool(super()._change_state(value))
        self.clear_states()  # the mock's history would grow for ever
        self._last_change = self.factory.ticks()
        return changed


class WiredFactory(MockFactory):  # type: ignore[misc]
    def __init__(self, now: Callable[[], float]) -> None:
        super().__init__(pin_class=WiredPin)
        self.ticks = now
        self.unplugged: set[str] = set()

    def check(self, name: str) -> None:
        if name in self.unplugged:
            raise OSError("the emulated button is unplugged")
