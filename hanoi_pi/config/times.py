"""Times, hours, dates and time zones as people write them."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from hanoi_pi.config.problems import did_you_mean, excerpt
from hanoi_pi.exhibit.hours import (
    CLOSED_ALL_DAY,
    MINUTES_A_DAY,
    OPEN_ALL_DAY,
    CalendarDay,
    DateRange,
    DayHours,
)

HOURS_FORM = 'hours such as "9:00-17:00" or "9am-noon, 1pm-5pm", or "closed" or "open"'
DATE_FORM = "a date such as 2026-12-25"
DAY_FORM = f'{DATE_FORM} (or "*-12-25" for every year)'
RANGE_FORM = f'{DAY_FORM}, or a range such as "2027-06-01..2027-08-31" or "*-12-24..*-01-02"'
MOMENT_FORM = "a time such as 18:00, a date such as 2027-01-05, or both"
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
RANGE = re.compile(
    rf"(?P<first>{DATE.pattern})(?:\.{{2,3}}|[-‐–—−~〜ー]|to|から)(?P<last>{DATE.pattern})(?:まで)?"
)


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


def parse_range(value: object) -> DateRange:
    text = _plain(str(value))
    if not (match := RANGE.fullmatch(text)):
        if not DATE.fullmatch(text):
            raise ValueError(f"write {RANGE_FORM}, with the year first.")
        return DateRange(day := parse_day(text), day)
    first, last = parse_day(match["first"]), parse_day(match["last"])
    if (first.year is None) != (last.year is None):
        raise ValueError("give both ends a year, or both a * for every year.")
    if first.year and str(last) < str(first):
        raise ValueError("it ends before it begins; check the years.")
    return DateRange(first, last)


def parse_moment(text: str, unix: float, zone: tzinfo | None) -> float:
    """A time alone is the next one after `unix`, and a date alone is its first midnight."""
    text = unicodedata.normalize("NFKC", text).strip()
    dated = DATE.match(text)
    clock = _plain(text[dated.end() :]).removeprefix("t") if dated else _plain(text)
    if not (dated or clock) or clock.isdecimal():
        raise ValueError(f"write {MOMENT_FORM}.")
    try:
        since_midnight = timedelta(minutes=_time(clock).minutes if clock else 0)
    except ValueError:
        raise ValueError(f'"{excerpt(text)}" cannot be read; write {MOMENT_FORM}.') from None
    if since_midnight > timedelta(days=1):
        raise ValueError(f"a day ends at 24:00; write {MOMENT_FORM}.")
    today = datetime.fromtimestamp(unix, zone).date()
    days = [parse_date(dated[0])] if dated else [today, today + timedelta(days=1)]
    if days[0].year == date.max.year:
        raise ValueError(f"{excerpt(text)} is too far off.")
    for day in days:
        if (today - day).days <= 1:
            moment = (datetime.combine(day, time(), zone) + since_midnight).timestamp()
            if moment > unix:
                return moment
    raise ValueError(f"{excerpt(text)} has passed.")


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
