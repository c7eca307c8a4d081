"""Runs in the guest. `synchronise` does what chrony does; `is-read-only` runs inside the unit."""

import contextlib
import ctypes
import errno
import sys
import time

ADJ_MAXERROR, ADJ_STATUS = 0x04, 0x10
libc = ctypes.CDLL(None, use_errno=True)


def adjtimex(modes):
    """With every value 0: no error, and no flag that says "unsynchronised". Gives errno."""
    timex = ctypes.create_string_buffer(modes.to_bytes(4, sys.byteorder), 512)
    return ctypes.get_errno() if libc.adjtimex(timex) < 0 else 0


def synchronise():
    assert adjtimex(ADJ_MAXERROR | ADJ_STATUS) == 0


def is_read_only():
    assert adjtimex(0) == 0
    assert adjtimex(ADJ_MAXERROR | ADJ_STATUS) == errno.EPERM
    with contextlib.suppress(PermissionError):
        time.clock_settime(time.CLOCK_REALTIME, time.time())
        sys.exit("The clock could be set.")


if __name__ == "__main__":
    {"synchronise": synchronise, "is-read-only": is_read_only}[sys.argv[1]]()
