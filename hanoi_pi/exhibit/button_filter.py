"""Tells presses from noise and bounce, and notices a button that is stuck.

gpiozero's `bounce_time` means something else in each pin factory, so the filter is ours.
"""

from dataclasses import dataclass, replace
from math import inf

RELEASE_SECONDS = 0.03


@dataclass(frozen=True)
class Limits:
    stuck_seconds: float
    stuck_from_start_seconds: float = 5.0
    press_seconds: float = 0.005


# A motion sensor is on while it warms up, and then for as long as a crowd stays.
SENSOR = Limits(stuck_seconds=6 * 3600, stuck_from_start_seconds=inf)


@dataclass(frozen=True)
class Contact:
    limits: Limits
    closed: bool = False
    """Whether the wire says "pressed"."""
    since: float = 0.0
    pressed: bool = False
    """The level after filtering."""
    stuck_at: float = inf
    stuck: bool = False

    @property
    def settles_at(self) -> float:
        if self.closed == self.pressed:
            return inf
        return self.since + (self.limits.press_seconds if self.closed else RELEASE_SECONDS)

    @property
    def deadline(self) -> float:
        return min(self.settles_at, self.stuck_at)

    def is_spike(self, opened: float) -> bool:
        """Whether a pulse that ends then was too short to count."""
        return self.closed and not self.pressed and opened < self.settles_at


def connected(closed: bool, now: float, limits: Limits) -> Contact:
    """A button found already down was pressed by no visitor."""
    stuck_at = now + min(limits.stuck_from_start_seconds, limits.stuck_seconds) if closed else inf
    return Contact(limits, closed, now, pressed=closed, stuck_at=stuck_at)


def settle(contact: Contact, now: float) -> tuple[Contact, bool]:
    """The contact at `now`, and whether a press has just counted."""
    counted = False
    if contact.settles_at <= now:
        counted = contact.closed
        stuck_at = contact.since + contact.limits.stuck_seconds if counted else inf
        contact = replace(contact, pressed=contact.closed, stuck_at=stuck_at, stuck=False)
    if contact.stuck_at <= now:
        contact = replace(contact, stuck_at=inf, stuck=True)
    return contact, counted


def edge(contact: Contact, closed: bool, at: float) -> tuple[Contact, bool]:
    """`at` is when the edge happened, so that late delivery distorts no pulse."""
    contact, counted = settle(contact, at)
    if closed != contact.closed:
        contact = replace(contact, closed=closed, since=at)
    return contact, counted
