"""What the page and the terminal may do to an emulated exhibit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from hanoi_pi.scenes.view import View


@dataclass(frozen=True)
class Readings:
    lamp: float | None
    """From 0 to 1; None where the settings name no lamp."""
    hertz: float | None
    """The buzzer's pitch, 0 when silent; None where the settings name no buzzer."""
    jammed: frozenset[str]
    unplugged: frozenset[str]


class Workbench(Protocol):
    """Every method is safe on any thread, and none blocks."""

    @property
    def buttons(self) -> Sequence[str]:
        """`start`, then a letter for each peg button that the settings name."""

    @property
    def devices(self) -> Sequence[str]:
        """What can be unplugged: `display` and `buttons`."""

    @property
    def can_scramble(self) -> bool:
        """Whether the panel's chips have registers."""

    def view(self) -> View: ...

    def readings(self) -> Readings: ...

    def hold(self, button: str, down: bool) -> None:
        """Put a finger on a button or take it off. The shortest click still counts as a press."""

    def bounce(self, button: str) -> None:
        """Tap a button whose contacts chatter."""

    def jam(self, button: str, jammed: bool) -> None: ...

    def unplug(self, device: str, unplugged: bool) -> None: ...

    def scramble(self) -> None: ...
