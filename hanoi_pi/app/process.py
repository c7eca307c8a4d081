"""What a long-running command needs of its process: signals, a log and a steady pace."""

import gc
import logging
import signal
import sys
from collections.abc import Callable

# Python's default, 5 ms, would let a busy helper thread hold a frame back that long.
THREAD_SWITCH_SECONDS = 0.001


class Signals:
    """Made before the slow imports, so that a signal in any state ends the program cleanly."""

    def __init__(self, hangup_reloads: bool) -> None:
        self.stopping = False
        self.reloading = False
        self._wake: Callable[[], None] = lambda: None
        signal.signal(signal.SIGINT, self.stop)
        signal.signal(signal.SIGTERM, self.stop)
        if hasattr(signal, "SIGHUP"):
            signal.signal(signal.SIGHUP, self._reload if hangup_reloads else self.stop)

    def wake_with(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        if self.stopping or self.reloading:
            wake()

    def stop(self, *_: object) -> None:
        self.stopping = True
        self._wake()

    def _reload(self, *_: object) -> None:
        self.reloading = True
        self._wake()


def prepare_process(log: bool = True) -> None:
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    handler = logging.StreamHandler() if log else logging.NullHandler()
    logging.basicConfig(format="%(levelname)s: %(message)s", handlers=[handler])
    logging.getLogger("hanoi_pi").setLevel(logging.INFO)
    logging.raiseExceptions = False  # a full disk under the log is no reason for a traceback


def settle_memory() -> None:
    """Puts all that start-up made beyond the collector, whose full pass would cost a frame."""
    gc.unfreeze()  # what the last start-up made may be garbage after a reload
    gc.collect()
    gc.freeze()
