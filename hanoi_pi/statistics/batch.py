"""Figures that wait to be written."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from hanoi_pi.statistics.figures import Figures

MAX_HOURS = 1000


class Hour(NamedTuple):
    """An hour on the museum's own clock."""

    day: date
    hour: int


@dataclass
class Batch:
    """Past MAX_HOURS, figures join the last hour held: memory is bounded and totals stay right."""

    hours: dict[Hour, Figures] = field(default_factory=dict)
    faults: Counter[tuple[Hour, str]] = field(default_factory=Counter)

    def add(self, hour: Hour, figures: Figures) -> None:
        hour = self._slot(hour)
        self.hours[hour] = self.hours.get(hour, Figures()).plus(figures)

    def add_fault(self, hour: Hour, code: str) -> None:
        self.add(hour, Figures(faults=1))
        self.faults[self._slot(hour), code] += 1

    def absorb(self, later: "Batch") -> None:
        for hour, figures in later.hours.items():
            self.add(hour, figures)
        for (hour, code), count in later.faults.items():
            self.faults[self._slot(hour), code] += count

    def _slot(self, hour: Hour) -> Hour:
        if hour in self.hours or len(self.hours) < MAX_HOURS:
            return hour
        return next(reversed(self.hours))
