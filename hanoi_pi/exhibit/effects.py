"""What the exhibit asks of the world."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["finished", "helped", "abandoned"]


@dataclass(frozen=True)
class Reply:
    """The one line that answers a command."""

    line: str


@dataclass(frozen=True)
class Announcement:
    """An EVENT line for show control."""

    line: str


@dataclass(frozen=True)
class Tone:
    hertz: float
    seconds: float


@dataclass(frozen=True)
class Visit:
    """A show or a game that has ended. A finished game was won; a helped one the solver ended."""

    kind: Literal["show", "game"]
    outcome: Outcome
    discs: int
    moves: int
    """Made by the visitor in a game, and by the solver in a show. May exceed 64 bits."""
    best: int
    """The fewest moves that solve the puzzle. May exceed 64 bits."""
    seconds: float


Effect = Reply | Announcement | Tone | Visit
