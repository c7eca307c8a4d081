"""Tells the log, systemd and the statistics how the exhibit is doing."""

from collections import Counter
from math import inf

from hanoi_pi.exhibit.events import Visit
from hanoi_pi.exhibit.state import State
from hanoi_pi.runtime.clock import Clock
from hanoi_pi.runtime.fault_log import FaultLog
from hanoi_pi.runtime.notify import Notifier
from hanoi_pi.statistics.recorder import Recorder


class Reporter:
    def __init__(self, clock: Clock, notifier: Notifier | None, recorder: Recorder | None) -> None:
        self.deadline = -inf if notifier and notifier.ping_seconds < inf else inf
        self.visits: Counter[tuple[str, str]] = Counter()
        self._clock, self._notifier, self._recorder = clock, notifier, recorder
        self._log = FaultLog()
        self._last: State | None = None

    def visit(self, visit: Visit) -> None:
        self.visits[visit.kind, visit.outcome] += 1
        if self._recorder:
            self._recorder.visit(visit, self._clock.unix())

    def observe(self, state: State, now: float) -> None:
        last, self._last = self._last, state
        before = last.faults if last else ()
        if state.faults is not before:
            self._log.note(before, state.faults, now)
            for code in {f.code for f in state.faults} - {f.code for f in before}:
                if self._recorder:
                    self._recorder.fault(code, self._clock.unix())
        if self._notifier and not (last and last.mode is state.mode and before == state.faults):
            faults = " ".join(fault.message for fault in state.faults)
            self._notifier.send(f"STATUS={state.mode}" + (f"; {faults}" if faults else ""))

    def drew(self, now: float) -> None:
        """The watchdog hears only from a loop that gets as far as drawing."""
        if self._notifier and now >= self.deadline:
            self._notifier.ping()
            self.deadline = now + self._notifier.ping_seconds
