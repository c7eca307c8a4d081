"""Times, hours, dates and time zones as people write them."""

import re
import unicodedata
from datetime import date, datetime, tzinfo
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from hanoi_pi.config.problems import did_you_mean, excerpt
from hanoi_pi.exhibit.hours import (
    CLOSED_ALL_DAY,
    MINUTES_A_DAY,
    OPEN_ALL_DAY,
    CalendarDay,
    DayHours,
)

HOURS_FORM = 'hours such as "9:00-17:00" or "9am-noon, 1pm-5pm", or "closed" or "open"'
DATE_FORM = "a date such as 2026-12-25"
DAY_FORM = f'{DATE_FORM} (or "*-12-25" for every year)'
ZONE_FORM = 'a time zone such as "Europe/London" or "Asia/Tokyo"'

NOON = MINUTES_A_DAY // 2
LATEST_HOUR = 30  # in Japan, 25:00 is one in the morning
WHOLE_DAYS = {
    "closed": CLOSED_ALL_DAY,
    "休館": CLOSED_ALL_DAY,
    "休み": CLOSED_ALL_DAY,
    "open": OPEN_ALL_DAY,
    "終日": OPEN_ALL_DAY,
}
NAMED_TIMES = {"noon": "12pm", "正午": "12pm", "midnight": "12am"}
TIME = re.compile(
    r"(?P<before>午前|午後)?(?P<hour>[0-9]{1,2})"
    r"(?:[:.h時](?P<minute>[0-9]{2})(?::00|分)?|時(?P<half>半)?|h)?(?:(?P<after>[ap])\.?m\.?)?"
)
DATE = re.compile(r"([0-9]{4}|\*)[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?")


class Time(NamedTuple):
    minutes: int
    certain: bool
    """False for a bare 1 to 12, which may be meant as afternoon."""


def parse_hours(value: object) -> DayHours:
    parts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise ValueError(f"write {HOURS_FORM}.")
    text = _plain(",".join(parts)) if parts else "closed"
    if text in WHOLE_DAYS:
        return WHOLE_DAYS[text]
    return DayHours(tuple(_span(span) for span in re.split("[,;、]", text)))


def parse_day(value: object) -> CalendarDay:
    if isinstance(value, date) and not isinstance(value, datetime):
        return CalendarDay(value.year, value.month, value.day)
    match = DATE.fullmatch(_plain(value)) if isinstance(value, str) else None
    if not match:
        raise ValueError(f"write {DAY_FORM}, with the year first.")
    day = CalendarDay(None if match[1] == "*" else int(match[1]), int(match[2]), int(match[3]))
    try:
        date(2000 if day.year is None else day.year, day.month, day.day)
    except ValueError:
        raise ValueError(f"the calendar has no {match[0]}; write year, month, day.") from None
    return day


def parse_date(value: object) -> date:
    day = parse_day(value)
    if day.year is None:
        raise ValueError(f"write {DATE_FORM}, with its year.")
    return date(day.year, day.month, day.day)


def parse_zone(value: object) -> tzinfo:
    name = unicodedata.normalize("NFKC", str(value)).strip().replace(" ", "_")
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        known = sorted(available_timezones())
    if not known:
        raise ValueError("this machine has no time zone data; install the tzdata package.")
    for zone in known:
        if zone.casefold() == name.casefold():
            return ZoneInfo(zone)
    in_city = [zone for zone in known if zone.casefold().endswith("/" + name.casefold())]
    raise ValueError(f"write {ZONE_FORM}.{did_you_mean(in_city[0] if in_city else name, known)}")


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _span(text: str) -> tuple[int, int]:
    ends = re.split("[-‐–—−~〜ー]|to|から", text.removesuffix("まで"))
    if len(ends) != 2:
        raise ValueError(f"write {HOURS_FORM}.")
    opens, closes = map(_time, ends)
    if opens.minutes >= MINUTES_A_DAY or opens.minutes == closes.minutes:
        raise ValueError('it must open before 24:00 and close later; for all day, write "open".')
    afternoon_closing = (
        not closes.certain and closes.minutes < opens.minutes < closes.minutes + NOON
    )
    afternoon_opening = (
        not opens.certain and "p" in ends[1] and opens.minutes + NOON < closes.minutes
    )
    if afternoon_closing or afternoon_opening:
        raise ValueError("morning or afternoon? Add am and pm, or write 05:00 or 17:00.")
    overnight = closes.minutes < opens.minutes
    return opens.minutes, closes.minutes + MINUTES_A_DAY * overnight


def _time(text: str) -> Time:
    match = TIME.fullmatch(NAMED_TIMES.get(text, text))
    if match:
        hour, minute = int(match["hour"]), int(match["minute"] or 30 * bool(match["half"]))
        half_day = match["before"] or match["after"]
        if minute < 60 and hour <= (12 if half_day else LATEST_HOUR):
            if half_day == "午前" and hour == 12:
                half_day = "午後"  # 午前12時 is noon
            if half_day:
                return Time(hour % 12 * 60 + minute + NOON * (half_day in ("p", "午後")), True)
            return Time(hour * 60 + minute, hour > 12 or match["hour"].startswith("0"))
    raise ValueError(f'"{excerpt(text)}" is no time; write one such as 9:00, 17:30 or 5pm.')
