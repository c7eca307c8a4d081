"""Time, as the loop sees it."""

import time
from typing import Protocol

from hanoi_pi.hardware.wall_clock import clock_is_trusted


class Clock(Protocol):
    def now(self) -> float:
        """Monotonic seconds, for every duration."""

    def unix(self) -> float:
        """The wall clock, for opening hours, statistics and the legend alone."""

    def trusted(self) -> bool: ...


class SystemClock:
    def __init__(self, trusted: bool = False) -> None:
        self._trusted = trusted

    def now(self) -> float:
        return time.monotonic()

    def unix(self) -> float:
        return time.time()

    def trusted(self) -> bool:
        # Once set right, a clock stays right enough for opening hours until the next boot.
        self._trusted = self._trusted or clock_is_trusted()
        return self._trusted
