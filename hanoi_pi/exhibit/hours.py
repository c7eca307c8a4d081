"""Opening hours. Docstrings of the settings become the settings reference."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal

MINUTES_A_DAY = 24 * 60


@dataclass(frozen=True)
class DayHours:
    spans: tuple[tuple[int, int], ...]
    """Opening and closing, in minutes from the day's midnight. Closing may fall on the next day."""


CLOSED_ALL_DAY = DayHours(())
OPEN_ALL_DAY = DayHours(((0, MINUTES_A_DAY),))


@dataclass(frozen=True)
class CalendarDay:
    year: int | None
    """None stands for every year."""
    month: int
    day: int


@dataclass(frozen=True)
class HoursSettings:
    """When the exhibit is open. Without this section it always is."""

    timezone: tzinfo | None = None
    """A name such as `"Asia/Tokyo"`; visitor figures use it too. Default: the machine's."""
    daily: DayHours | None = None
    """The hours of every weekday that has none of its own. Default: closed if any other weekday
    has hours, else open."""
    monday: DayHours | None = None
    """Default: as `daily`."""
    tuesday: DayHours | None = None
    """Default: as `daily`."""
    wednesday: DayHours | None = None
    """Default: as `daily`."""
    thursday: DayHours | None = None
    """Default: as `daily`."""
    friday: DayHours | None = None
    """Default: as `daily`."""
    saturday: DayHours | None = None
    """Default: as `daily`."""
    sunday: DayHours | None = None
    """Default: as `daily`."""
    closed_dates: tuple[CalendarDay, ...] = ()
    """Days on which the exhibit does not open."""
    exceptions: Mapping[CalendarDay, DayHours] = field(default_factory=dict)
    """Days with hours of their own. They outrank `closed_dates`."""
    when_closed: Literal["dark", "dim"] = "dark"
    """What the panel shows when closed."""
    wake: bool = True
    """A press wakes the closed exhibit for one visit."""
    trust_clock: bool = False
    """Keep the hours even where no time sync or clock battery can be found."""

    @property
    def zone(self) -> tzinfo | None:
        return self.timezone

    @property
    def week(self) -> tuple[DayHours | None, ...]:
        workdays = self.monday, self.tuesday, self.wednesday, self.thursday, self.friday
        return *workdays, self.saturday, self.sunday

    @property
    def in_use(self) -> bool:
        return bool(self.daily or any(self.week) or self.closed_dates or self.exceptions)

    def hours_on(self, day: date) -> DayHours:
        for year in (day.year, None):
            key = CalendarDay(year, day.month, day.day)
            if key in self.exceptions:
                return self.exceptions[key]
            if key in self.closed_dates:
                return CLOSED_ALL_DAY
        return self.usual(day.weekday())

    def usual(self, weekday: int) -> DayHours:
        if hours := self.week[weekday] or self.daily:
            return hours
        lists_open_days = any(hours and hours.spans for hours in self.week)
        return CLOSED_ALL_DAY if lists_open_days else OPEN_ALL_DAY

    def is_open(self, unix: float) -> bool:
        if not self.in_use:
            return True
        today = datetime.fromtimestamp(unix, self.zone).date()
        return any(
            self._instant(day, opens) <= unix < self._instant(day, closes)
            for day in (today, today - timedelta(days=1))
            for opens, closes in self.hours_on(day).spans
        )

    def _instant(self, day: date, minutes: int) -> float:
        # Comparing instants, not clock faces, keeps autumn's repeated hour from reopening us.
        return (datetime.combine(day, time(), self.zone) + timedelta(minutes=minutes)).timestamp()
