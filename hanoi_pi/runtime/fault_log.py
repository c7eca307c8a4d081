"""Logs each fault once, and a flapping one so seldom that a week of it stays small."""

import logging
from collections.abc import Sequence

from hanoi_pi.exhibit.faults import Fault, FaultCode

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
        log.error("%s %s%s", fault.message, fault.remedy, hush * (allowance < 1))
