"""Virtual time: a year passes as fast as the exhibit can be asked about it."""

import heapq
from collections.abc import Callable
from itertools import count
from math import inf

A_MONDAY_NOON = 1_798_459_200.0  # 2026-12-28 12:00 UTC


class VirtualClock:
    def __init__(self, unix: float = A_MONDAY_NOON) -> None:
        self.time = 0.0
        self.wall_offset = unix
        self.is_trusted = True
        self._alarms: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def now(self) -> float:
        return self.time

    def unix(self) -> float:
        return self.time + self.wall_offset

    def trusted(self) -> bool:
        return self.is_trusted

    def later(self, seconds: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._alarms, (self.time + seconds, next(self._order), action))

    def advance(self, until: float) -> None:
        """Moves to `until`, or to the first alarm before it, which then rings."""
        due = self._alarms[0][0] if self._alarms else inf
        self.time = max(self.time, min(until, due))
        if due <= until:
            heapq.heappop(self._alarms)[2]()
