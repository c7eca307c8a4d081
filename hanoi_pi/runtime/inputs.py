"""Runs each button's edges through its filter, and tells of presses, noise and jams."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from hanoi_pi.exhibit import button_filter
from hanoi_pi.exhibit.button_filter import Contact
from hanoi_pi.exhibit.events import Event, Health, Noise, Press, Tick
from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.hardware.pin_settings import START_BUTTON, ButtonSettings
from hanoi_pi.hardware.pins import Buttons
from hanoi_pi.puzzle import PEG_NAMES
from hanoi_pi.runtime.clock import Clock
from hanoi_pi.runtime.supervisor import Supervised

# How long an edge that the pin's level betrays may take to arrive, before it counts as lost.
LATE_EDGE_SECONDS = 0.05


@dataclass(frozen=True)
class Edge:
    button: str
    closed: bool
    at: float


class Inputs:
    def __init__(
        self,
        settings: ButtonSettings,
        wires: Wires,
        clock: Clock,
        post: Callable[[Event], None],
    ) -> None:
        self._deadline = inf
        self._edges: deque[Edge] = deque()
        self._wires, self._clock, self._post = wires, clock, post
        self._buttons = Supervised(FaultCode.BUTTONS, self._open, post)
        self._contacts: dict[str, Contact] = {}
        self._awaited: dict[str, float] = {}
        self._stuck: Fault | None = None
        self.configure(settings)

    def configure(self, settings: ButtonSettings) -> None:
        """Lets go of the pins only if they change; `maintain` takes the new ones."""
        self._settings = settings
        self._buttons.configure(settings.pins, self._open)
        self._contacts = {
            name: replace(contact, stuck_seconds=settings.stuck_seconds)
            for name, contact in self._contacts.items()
            if self._buttons.is_open
        }

    @property
    def deadline(self) -> float:
        return -inf if self._edges else self._deadline

    @property
    def held(self) -> dict[str, bool]:
        return {name: contact.pressed for name, contact in self._contacts.items()}

    def settle(self, now: float) -> None:
        """Takes every edge, then lets time pass where the pin agrees that none is on its way."""
        levels = self._buttons.use(Buttons.levels)
        if levels is None:
            self._contacts, self._awaited = {}, {}
        while self._edges:
            self._take(self._edges.popleft())
        for name, closed in (levels or {}).items():
            contact = self._contacts[name]
            if closed == contact.closed:
                self._awaited.pop(name, None)
                self._note(name, *button_filter.settle(contact, now))
            elif now >= self._awaited.setdefault(name, now + LATE_EDGE_SECONDS):
                self._take(Edge(name, closed, contact.since if contact.closed else now))
        self._review()

    def maintain(self, now: float) -> None:
        self._buttons.maintain(Buttons.levels)
        self.settle(now)

    def close(self) -> None:
        self._buttons.close()

    def _open(self) -> Buttons:
        self._edges.clear()  # of pins that are gone
        buttons = Buttons(self._settings.pins, self._wires, self._heard)
        now, limit = self._clock.now(), self._settings.stuck_seconds
        self._contacts = {
            name: button_filter.connected(closed, now, limit)
            for name, closed in buttons.levels_at_opening.items()
        }
        return buttons

    def _heard(self, button: str, closed: bool, age: float) -> None:
        """Called on the pin library's thread."""
        self._edges.append(Edge(button, closed, self._clock.now() - age))
        if len(self._edges) == 1:
            self._post(Tick())  # wakes the loop

    def _take(self, edge: Edge) -> None:
        if contact := self._contacts.get(edge.button):
            self._awaited.pop(edge.button, None)
            if not edge.closed and contact.is_spike(edge.at):
                self._post(Noise(edge.button, max(0.0, edge.at - contact.since)))
            self._note(edge.button, *button_filter.edge(contact, edge.closed, edge.at))

    def _note(self, name: str, contact: Contact, counted: bool) -> None:
        self._contacts[name] = contact
        if counted:
            self._post(Press(None if name == START_BUTTON else PEG_NAMES.index(name)))

    def _review(self) -> None:
        deadlines = (self._awaited.get(name, c.deadline) for name, c in self._contacts.items())
        self._deadline = min(deadlines, default=inf)
        stuck = [name for name, contact in self._contacts.items() if contact.stuck]
        if (fault := self._stuck_fault(stuck) if stuck else None) != self._stuck:
            self._stuck = fault
            self._post(Health(FaultCode.BUTTON_STUCK, fault))

    def _stuck_fault(self, stuck: list[str]) -> Fault:
        names = " and ".join(
            f"the {name} button (GPIO{self._settings.pins[name]})" for name in stuck
        )
        return Fault(
            FaultCode.BUTTON_STUCK,
            f"Stuck down: {names}. The exhibit demonstrates by itself meanwhile.",
            "Free the button. If it moves freely, look for a short to ground, or a wire on its "
            "normally closed (NC) terminal.",
        )
