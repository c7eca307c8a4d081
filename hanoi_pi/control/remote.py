"""What another thread may ask of a running exhibit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from hanoi_pi.config.problems import Problem
from hanoi_pi.config.settings import Settings
from hanoi_pi.exhibit.status import Status

ENDED = "ERR the exhibit is stopping"
"""The reply to a command that reached a loop too late, and was not carried out."""


@dataclass(frozen=True)
class Vitals:
    status: Status
    drawing: bool
    """Whether the loop has been round within the last few seconds."""
    started: float
    """Unix time."""
    last_press: float | None
    """Unix time of the last press since the start."""
    presses: int
    frames: int
    visits: Mapping[tuple[str, str], int]
    """Visits since the start, by kind and outcome."""


@dataclass(frozen=True)
class Setup:
    settings: Settings
    """Those in force."""
    stats_path: Path | None
    version: int = 0
    """Rises with every change."""
    file: str | None = None
    mistakes: tuple[Problem, ...] = ()
    """Of the file as it is now, while the last good settings run on."""


class Remote(Protocol):
    """Every method is safe on any thread, and none blocks."""

    def submit(self, line: str, reply: Callable[[str], None], source: str = "control") -> None:
        """Queue one command line. `reply` is called once, on any thread, and must not block."""

    def vitals(self) -> Vitals: ...

    def setup(self) -> Setup:
        """The same object until something in it changes."""

    def watch(self, changed: Callable[[], None]) -> Callable[[], None]:
        """Have the loop call `changed`, which must not block, whenever there may be news.

        Returns the function that stops it.
        """
