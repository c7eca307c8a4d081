"""What another thread may ask of a running exhibit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

ENDED = "ERR the exhibit is stopping or reloading"
"""The reply to a command that reached a loop too late, and was not carried out."""


@dataclass(frozen=True)
class Vitals:
    status: Mapping[str, Any]
    """The JSON object of the STATUS command."""
    drawing: bool
    """Whether the loop has been round within the last few seconds."""
    open: bool
    """Whether these are opening hours, overrides included."""
    started: float
    """Unix time."""
    last_press: float | None
    """Unix time of the last press since the start."""
    presses: int
    frames: int
    visits: Mapping[tuple[str, str], int]
    """Visits since the start, by kind and outcome."""


class Remote(Protocol):
    """Every method is safe on any thread, and none blocks."""

    def submit(self, line: str, reply: Callable[[str], None]) -> None:
        """Queue one command line. `reply` is called once, on any thread, and must not block."""

    def vitals(self) -> Vitals: ...

    def watch(self, changed: Callable[[], None]) -> None:
        """Have the loop call `changed`, which must not block, whenever there may be news."""
