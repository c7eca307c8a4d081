"""What a long-running command needs of its process: signals, a log and a steady pace."""

import gc
import logging
import signal
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue

# Python's default, 5 ms, would let a busy helper thread hold a frame back that long.
THREAD_SWITCH_SECONDS = 0.001
LAST_JOB_SECONDS = 0.5

Job = Callable[[], None]


class Signals:
    """Made before the slow imports, so that a signal in any state ends the program cleanly."""

    def __init__(self, hangup_reloads: bool) -> None:
        self._heard: set[str] = set()
        self._actions: dict[str, Job] = {}
        signal.signal(signal.SIGINT, self.stop)
        signal.signal(signal.SIGTERM, self.stop)
        if hasattr(signal, "SIGHUP"):
            signal.signal(signal.SIGHUP, self._reload if hangup_reloads else self.stop)

    def connect(self, stop: Job, reload: Job = lambda: None) -> None:
        """Also acts on the signals that came earlier."""
        self._actions = {"stop": stop, "reload": reload}
        for name in self._heard.copy():
            self._actions[name]()

    def stop(self, *_: object) -> None:
        self._hear("stop")

    def _reload(self, *_: object) -> None:
        self._hear("reload")

    def _hear(self, name: str) -> None:
        self._heard.add(name)
        if action := self._actions.get(name):
            action()


class Worker:
    """Does what may be slow, in order, off the drawing thread. Until started, does it at once."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._waiting: set[Job] = set()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="worker", daemon=True)

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def start(self) -> None:
        self._thread.start()

    def ask(self, job: Job) -> None:
        """Safe in a signal handler. A job that already waits is not queued again."""
        if self._thread.ident is None:
            job()
        elif job not in self._waiting:
            self._waiting.add(job)
            self._jobs.put(job)

    def close(self) -> None:
        self._closed = True
        self._jobs.put(None)
        if self._thread.is_alive():
            self._thread.join(LAST_JOB_SECONDS)

    def _work(self) -> None:
        while (job := self._jobs.get()) and not self._closed:
            self._waiting.discard(job)
            try:
                job()
            except Exception:
                logging.getLogger("hanoi_pi").exception("This is a bug. The exhibit goes on.")


def prepare_process(verbose: bool, log: bool = True) -> None:
    gc.disable()  # until `settle_memory`: imports make much to examine, and little garbage
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    handler = logging.StreamHandler() if log else logging.NullHandler()
    logging.basicConfig(format="%(levelname)s: %(message)s", handlers=[handler])
    logging.getLogger("hanoi_pi").setLevel(logging.DEBUG if verbose else logging.INFO)
    logging.raiseExceptions = False  # a full disk under the log is no reason for a traceback


def settle_memory() -> None:
    """Puts all that start-up made beyond the collector, whose full pass would cost a frame."""
    gc.collect()
    gc.freeze()
    gc.enable()
