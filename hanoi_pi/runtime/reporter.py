"""Tells the log, systemd and the statistics how the exhibit is doing."""

import logging
import os
import socket
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from math import inf

from hanoi_pi.exhibit.events import Visit
from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.exhibit.state import State
from hanoi_pi.hardware.clock import Clock
from hanoi_pi.statistics.recorder import Recorder


class Notifier:
    def __init__(self) -> None:
        self._is_ready = False
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._socket: socket.socket | None = None
        if address:
            self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
            self._socket.setblocking(False)  # a busy systemd must not stall the show
        self.ping_seconds = _ping_seconds()

    def ready(self) -> None:
        self._is_ready = True
        self.send("READY=1")

    def ping(self) -> None:
        """An early ping would start the watchdog, and a slow start would be killed as a hang."""
        if self._is_ready:
            self.send("WATCHDOG=1")

    def send(self, message: str) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.sendto(message.encode(errors="replace"), self._address)

    def close(self) -> None:
        if self._socket:
            self._socket.close()


def _ping_seconds() -> float:
    """A little under half of the watchdog's time-out."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    if ours and microseconds.isdecimal() and int(microseconds):
        return int(microseconds) / 1e6 * 0.4
    return inf


BURST = 20
SECONDS_A_LINE = 2 * 3600

log = logging.getLogger("hanoi_pi")


class FaultLog:
    def __init__(self) -> None:
        self._logged: set[FaultCode] = set()
        self._booked_until: dict[FaultCode, float] = {}

    def note(self, before: Sequence[Fault], after: Sequence[Fault], now: float) -> None:
        for code in self._logged - {fault.code for fault in after}:
            self._logged.remove(code)
            log.info("The %s fault is over.", code)
        for fault in after:
            if fault not in before:
                self._begin(fault, now)

    def _begin(self, fault: Fault, now: float) -> None:
        booked = max(now, self._booked_until.get(fault.code, now)) + SECONDS_A_LINE
        allowance = BURST - (booked - now) / SECONDS_A_LINE
        if allowance < 0:
            return
        self._booked_until[fault.code] = booked
        self._logged.add(fault.code)
        hush = " This fault keeps coming back; it is now logged only every two hours."
        log.error("%s %s%s", fault.message, fault.remedy, hush if allowance < 1 else "")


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
