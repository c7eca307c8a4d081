"""Time as the exhibit sees it, real or virtual, and whether the date can be believed.

A Pi has no clock battery, and boots with a stale date.
"""

import heapq
import sys
import time
from collections.abc import Callable
from itertools import count
from math import inf
from pathlib import Path
from typing import Literal, Protocol

A_MONDAY_NOON = 1_798_459_200.0  # 2026-12-28 12:00 UTC

TIMESYNC_MARK = Path("/run/systemd/timesync/synchronized")
RTC_SECONDS = Path("/sys/class/rtc/rtc0/since_epoch")
RTC_TOLERANCE_SECONDS = 600
EARLIEST_PLAUSIBLE = 1_767_225_600  # 2026-01-01
TIME_ERROR = 5  # what adjtimex(2) returns for a clock that nothing keeps in step
CLOCK_REMEDY = (
    "Connect the Pi to a network, or give it a clock with a battery: a Pi 5's own, or a module "
    "named in config.txt, such as `dtoverlay=i2c-rtc,ds3231`."
)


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


class VirtualClock:
    """A year passes as fast as the exhibit can be asked about it."""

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


def clock_is_trusted() -> bool:
    return sys.platform != "linux" or clock_source() is not None


def clock_source() -> Literal["timesyncd", "rtc", "kernel"] | None:
    """Who vouches for the date. A service can ask the kernel only with ProtectClock=no."""
    if time.time() < EARLIEST_PLAUSIBLE:
        return None
    if TIMESYNC_MARK.exists():
        return "timesyncd"
    if _rtc_agrees():
        return "rtc"
    return "kernel" if _kernel_is_synchronised() else None


def _rtc_agrees() -> bool:
    """A Pi 5's clock without its battery restarts from 1970, and so disagrees."""
    try:
        return abs(int(RTC_SECONDS.read_text()) - time.time()) < RTC_TOLERANCE_SECONDS
    except (OSError, ValueError):
        return False


def _kernel_is_synchronised() -> bool:
    """Covers chrony and ntpd, which leave no mark."""
    import ctypes

    query = ctypes.create_string_buffer(512)  # a zeroed `struct timex` only reads
    return bool(0 <= ctypes.CDLL(None).adjtimex(query) < TIME_ERROR)
