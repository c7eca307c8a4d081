"""Tells presses from noise and bounce, and notices a button that is stuck.

gpiozero's `bounce_time` means something else in each pin factory, so the filter is ours.
"""

from dataclasses import dataclass, replace
from math import inf

PRESS_SECONDS = 0.005
RELEASE_SECONDS = 0.03
STUCK_FROM_START_SECONDS = 5.0


@dataclass(frozen=True)
class Contact:
    stuck_seconds: float
    closed: bool = False
    """The level on the wire."""
    since: float = 0.0
    pressed: bool = False
    """The level after filtering."""
    stuck_at: float = inf
    stuck: bool = False

    @property
    def settles_at(self) -> float:
        if self.closed == self.pressed:
            return inf
        return self.since + (PRESS_SECONDS if self.closed else RELEASE_SECONDS)

    @property
    def deadline(self) -> float:
        return min(self.settles_at, self.stuck_at)

    def is_spike(self, opened: float) -> bool:
        """Whether a pulse that ends then was too short to count."""
        return self.closed and not self.pressed and opened < self.settles_at


def connected(closed: bool, now: float, stuck_seconds: float) -> Contact:
    """A button found already down was pressed by no visitor."""
    stuck_at = now + min(STUCK_FROM_START_SECONDS, stuck_seconds) if closed else inf
    return Contact(stuck_seconds, closed, now, pressed=closed, stuck_at=stuck_at)


def settle(contact: Contact, now: float) -> tuple[Contact, bool]:
    """The contact at `now`, and whether a press has just counted."""
    counted = False
    if contact.settles_at <= now:
        counted = contact.closed
        stuck_at = contact.since + contact.stuck_seconds if counted else inf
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
