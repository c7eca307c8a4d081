"""Takes figures from the drawing loop and writes them on a thread of its own."""

import threading
import time
from collections.abc import Callable
from datetime import date, datetime, tzinfo
from pathlib import Path

from hanoi_pi.exhibit.events import Visit
from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.statistics.batch import Batch, Hour
from hanoi_pi.statistics.database import DamagedError, StatisticsError
from hanoi_pi.statistics.figures import Figures, figures_of
from hanoi_pi.statistics.pace import RETRY_SECONDS, Pace
from hanoi_pi.statistics.writing import set_aside, write_batch

UNKNOWN_HOUR = Hour(date(1970, 1, 1), 0)


class Recorder:
    """No method raises, and only `flush` and `close` wait for the disk. Times are Unix times.

    `report` hears of each change in the fault, on the thread that writes.
    """

    def __init__(
        self, path: Path, zone: tzinfo | None, report: Callable[[Fault | None], None]
    ) -> None:
        self._path = path
        self._zone = zone
        self._report = report
        self._pending = Batch()
        self._news = threading.Condition()
        self._writing = threading.Lock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name="statistics", daemon=True)
        self._verified = False
        self._damage: Fault | None = None
        self._reported: Fault | None = None

    def start(self) -> None:
        self._thread.start()

    def visit(self, visit: Visit, at: float) -> None:
        self._count(figures_of(visit), at)

    def started(self, at: float) -> None:
        self._count(Figures(restarts=1), at)

    def fault(self, code: str, at: float) -> None:
        with self._news:
            self._pending.add_fault(self._hour(at), str(code))
            self._news.notify()

    def flush(self) -> bool:
        """Write what is pending, on this thread. False if it has to wait for another try."""
        with self._writing:
            with self._news:
                batch, self._pending = self._pending, Batch()
            if not batch.hours:
                return True
            try:
                self._write(batch)
            except StatisticsError as error:
                with self._news:
                    batch.absorb(self._pending)
                    self._pending = batch
                self._tell(Fault(FaultCode.STATISTICS, error.message, error.remedy))
                return False
            self._tell(self._damage)
            return True

    def close(self, timeout: float = 0.5) -> None:
        with self._news:
            self._closing.set()
            self._news.notify()
        if self._thread.is_alive():
            self._thread.join(timeout)
        else:
            self.flush()

    def _count(self, figures: Figures, at: float) -> None:
        with self._news:
            self._pending.add(self._hour(at), figures)
            self._news.notify()

    def _hour(self, at: float) -> Hour:
        try:
            moment = datetime.fromtimestamp(at, self._zone)
        except (OverflowError, OSError, ValueError):
            return UNKNOWN_HOUR
        return Hour(moment.date(), moment.hour)

    def _work(self) -> None:
        pace = Pace(time.monotonic())
        while not self._closing.is_set():
            with self._news:
                self._news.wait_for(lambda: self._pending.hours or self._closing.is_set())
            written = self.flush()
            self._closing.wait(
                pace.rest_after_write(time.monotonic()) if written else RETRY_SECONDS
            )
        self.flush()

    def _write(self, batch: Batch) -> None:
        try:
            write_batch(self._path, batch, verify=not self._verified)
        except DamagedError:
            aside = set_aside(self._path)
            self._damage = Fault(
                FaultCode.STATISTICS,
                f"The visitor figures were damaged. The file is set aside as {aside}, "
                "and counting goes on in a new one.",
                "Replace the SD card if this happens again. A restart clears this notice.",
            )
            write_batch(self._path, batch)
        self._verified = True

    def _tell(self, fault: Fault | None) -> None:
        if fault != self._reported:
            self._reported = fault
            self._report(fault)
