"""What the world tells the exhibit."""

from dataclasses import dataclass

from hanoi_pi.exhibit.commands import Command
from hanoi_pi.exhibit.faults import Fault, FaultCode


@dataclass(frozen=True)
class Tick:
    """Time has passed, and nothing else."""


@dataclass(frozen=True)
class Press:
    """A filtered press of a peg's button, or of the start button where `peg` is None."""

    peg: int | None = None


@dataclass(frozen=True)
class WallClock:
    unix: float
    trusted: bool


@dataclass(frozen=True)
class Health:
    """A fault has begun or, where `fault` is None, ended."""

    code: FaultCode
    fault: Fault | None


Event = Tick | Press | Command | WallClock | Health
