"""Whether the date can be believed. A Pi has no clock battery, and boots with a stale one."""

import sys
import time
from pathlib import Path

TIMESYNC_MARK = Path("/run/systemd/timesync/synchronized")
RTC_SECONDS = Path("/sys/class/rtc/rtc0/since_epoch")
RTC_TOLERANCE_SECONDS = 600
EARLIEST_PLAUSIBLE = 1_767_225_600  # 2026-01-01
TIME_ERROR = 5  # what adjtimex(2) returns for a clock that nothing keeps in step


def clock_is_trusted() -> bool:
    if sys.platform != "linux":
        return True
    return time.time() > EARLIEST_PLAUSIBLE and (
        TIMESYNC_MARK.exists() or _rtc_agrees() or _kernel_is_synchronised()
    )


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
