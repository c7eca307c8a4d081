"""Whether the date can be believed. A Pi has no clock battery, and boots with a stale one."""

import sys
import time
from pathlib import Path
from typing import Literal

TIMESYNC_MARK = Path("/run/systemd/timesync/synchronized")
RTC_SECONDS = Path("/sys/class/rtc/rtc0/since_epoch")
RTC_TOLERANCE_SECONDS = 600
EARLIEST_PLAUSIBLE = 1_767_225_600  # 2026-01-01
TIME_ERROR = 5  # what adjtimex(2) returns for a clock that nothing keeps in step
CLOCK_REMEDY = (
    "Connect the Pi to a network, or give it a clock with a battery: a Pi 5's own, or a module "
    "named in config.txt, such as `dtoverlay=i2c-rtc,ds3231`."
)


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
