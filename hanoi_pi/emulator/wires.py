"""An emulated exhibit's wires, and the workbench from which a developer meddles with them."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from time import monotonic
from typing import Any

from hanoi_pi.config.settings import Settings
from hanoi_pi.emulator.buses import Cable, FakeSpiDev, FakeWs281x
from hanoi_pi.emulator.clock import VirtualClock
from hanoi_pi.emulator.mock_pins import WiredFactory
from hanoi_pi.emulator.panels import Panel, true_wiring
from hanoi_pi.emulator.serial_port import CablePort, InstantLink
from hanoi_pi.emulator.workbench import Readings
from hanoi_pi.hardware.interfaces import FrameLink
from hanoi_pi.hardware.serial_link import FrameSender
from hanoi_pi.scenes.view import View

SHORTEST_PRESS_SECONDS = 0.04
# The seconds from each edge of a chattering tap to the next. The first edge closes the contact.
CHATTER = (0.001, 0.001, 0.002, 0.001, 0.03, 0.001, 0.001, 0.002, 0.001)
AMPLE_SPI_BUFFER_BYTES = 1 << 20


def _later(seconds: float, action: Callable[[], None]) -> None:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()


class EmulatedWires:
    """Both the `Wires` under the drivers and the `Workbench` under the page."""

    devices: Sequence[str] = ("display", "buttons")

    def __init__(self, settings: Settings, clock: VirtualClock | None = None) -> None:
        self.panel = Panel(true_wiring(settings))
        self.cable = Cable(self.panel.receive)
        self._settings, self._clock = settings, clock
        self._now = clock.now if clock else monotonic
        self._later = clock.later if clock else _later
        self._factory = WiredFactory(self._now)
        self._pins = {name: self._factory.pin(pin) for name, pin in settings.buttons.pins.items()}
        self._lock = threading.RLock()
        self._held_since: dict[str, float] = {}
        self._chattering: set[str] = set()
        self._jammed: frozenset[str] = frozenset()
        self._unplugged: frozenset[str] = frozenset()
        self._random = Random(0)

    def spi(self) -> Any:
        return FakeSpiDev(self.cable)

    def spi_buffer_bytes(self) -> int:
        return AMPLE_SPI_BUFFER_BYTES

    def ws281x(self) -> Any:
        return FakeWs281x(self.cable)

    def pin_factory(self) -> Any:
        return self._factory

    def frame_link(self, url: str, baud: int) -> FrameLink:
        if self._clock:
            return InstantLink(self.cable, baud)
        return FrameSender(partial(CablePort, self.cable, baud), "of the emulator", baud)

    @property
    def buttons(self) -> Sequence[str]:
        return tuple(self._pins)

    @property
    def can_scramble(self) -> bool:
        return not self._settings.display.has_color

    def view(self) -> View:
        return self.panel.view()

    def readings(self) -> Readings:
        lamp, buzzer = self._settings.lamp.pin, self._settings.buzzer.pin
        return Readings(
            None if lamp is None else float(self._factory.pin(lamp).state),
            None if buzzer is None else self._hertz(self._factory.pin(buzzer)),
            self._jammed,
            self._unplugged,
        )

    def hold(self, button: str, down: bool) -> None:
        with self._lock:
            since = self._held_since.get(button)
            if down:
                self._held_since[button] = self._now()
                self._drive(button)
            elif since is not None and (early := since + SHORTEST_PRESS_SECONDS - self._now()) > 0:
                self._later(early, partial(self._let_go, button, since))
            elif since is not None:
                self._let_go(button, since)

    def bounce(self, button: str) -> None:
        with self._lock:
            if button not in self._chattering:
                self._chattering.add(button)
                self._chatter(button, 0)

    def jam(self, button: str, jammed: bool) -> None:
        with self._lock:
            self._jammed = self._jammed | {button} if jammed else self._jammed - {button}
            self._drive(button)

    def unplug(self, device: str, unplugged: bool) -> None:
        with self._lock:
            self._unplugged = (
                self._unplugged | {device} if unplugged else self._unplugged - {device}
            )
            self.cable.unplugged = "display" in self._unplugged
            names = {pin.info.name for pin in self._pins.values()}
            self._factory.unplugged = names if "buttons" in self._unplugged else set()
            if device == "display" and unplugged:
                self.panel.lose_power()

    def scramble(self) -> None:
        self.panel.scramble(self._random)

    @staticmethod
    def _hertz(pin: Any) -> float:
        return float(pin.frequency or 0) if pin.state else 0.0

    def _let_go(self, button: str, since: float) -> None:
        with self._lock:
            if self._held_since.get(button) == since:
                del self._held_since[button]
                self._drive(button)

    def _chatter(self, button: str, edge: int) -> None:
        with self._lock:
            self._drive(button, chatter=edge % 2 == 0)
            if edge < len(CHATTER):
                self._later(CHATTER[edge], partial(self._chatter, button, edge + 1))
            else:
                self._chattering.discard(button)

    def _drive(self, button: str, chatter: bool = False) -> None:
        self._pins[button].ground(chatter or button in self._held_since or button in self._jammed)
