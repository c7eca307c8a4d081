"""One value of the file to the type that its setting declares, and that type in words."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, tzinfo
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from annotated_types import Interval, MaxLen

from hanoi_pi.config import times
from hanoi_pi.config.address import Address, parse_address
from hanoi_pi.config.problems import did_you_mean, excerpt
from hanoi_pi.config.syntax import comma_cause
from hanoi_pi.exhibit.hours import CalendarDay, DayHours

OWN_TYPES: dict[Any, tuple[Callable[[Any], Any], str]] = {
    DayHours: (times.parse_hours, times.HOURS_FORM),
    CalendarDay: (times.parse_day, times.DAY_FORM),
    date: (times.parse_date, times.DATE_FORM),
    tzinfo: (times.parse_zone, times.ZONE_FORM),
    Address: (lambda value: parse_address(str(value)), '"HOST:PORT"'),
}
PLAIN_WORDS = {bool: "true or false", int: "a whole number", float: "a number", Path: "a path"}
UNITS = re.compile(r"^(gpio|bcm)|%$", re.IGNORECASE)


def read_value(value: Any, annotation: Any) -> Any:
    """Raises ValueError with a message for the person who wrote the value."""
    annotation = _required(annotation)
    if get_origin(annotation) is tuple:
        return _read_list(value, annotation)
    if get_origin(annotation) is Mapping:
        return _read_table(value, annotation)
    if annotation in OWN_TYPES:
        try:
            return OWN_TYPES[annotation][0](value)
        except ValueError as error:
            raise ValueError(f"{written(value)}: {error}") from None
    return _read_scalar(value, annotation)


def allowed(annotation: Any) -> str:
    annotation = _required(annotation)
    origin, arguments = get_origin(annotation), get_args(annotation)
    if choices := _choices(annotation):
        return "one of " + ", ".join(map(written, choices))
    if origin is tuple:
        count = "" if arguments[-1] is ... else f" of {len(arguments)}"
        return f"a list{count}, each {allowed(arguments[0])}"
    if origin is Mapping:
        return f"a table: for {allowed(arguments[0])}, {allowed(arguments[1])}"
    if origin is Annotated:
        return allowed(arguments[0]) + _bounds(arguments[1])
    if annotation in OWN_TYPES:
        return OWN_TYPES[annotation][1]
    return PLAIN_WORDS.get(annotation, "text in quotes")


def written(value: Any) -> str:
    """A value as it would stand in the file."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f'"{excerpt(value)}"'
    if isinstance(value, list | tuple):
        return excerpt(f"[{', '.join(map(written, value[:20]))}]")
    if isinstance(value, int) and value.bit_length() > 200:
        return "that number"
    return "a table" if isinstance(value, dict) else excerpt(str(value))


def _required(annotation: Any) -> Any:
    """TOML has no null, so a value that is there is never None."""
    if get_origin(annotation) in (Union, UnionType):
        return next(each for each in get_args(annotation) if each is not NoneType)
    return annotation


def _choices(annotation: Any) -> tuple[Any, ...]:
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return tuple(annotation)
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def _bounds(constraint: object) -> str:
    if isinstance(constraint, Interval):
        return f" from {constraint.ge} to {constraint.le}"
    return f", at most {constraint.max_length} characters" if isinstance(constraint, MaxLen) else ""


def _refusal(value: Any, annotation: Any) -> ValueError:
    if isinstance(value, str) and (cause := comma_cause(value.strip())):
        return ValueError(cause)
    words = [choice for choice in _choices(annotation) if isinstance(choice, str)]
    hint = did_you_mean(value, words) if isinstance(value, str) else ""
    return ValueError(f"{written(value)} is not allowed; write {allowed(annotation)}.{hint}")


def _read_list(value: Any, annotation: Any) -> tuple[Any, ...]:
    kind, *rest = get_args(annotation)
    items = value if isinstance(value, list) else [value]
    if rest != [...] and len(items) != 1 + len(rest):
        raise _refusal(value, annotation)
    return tuple(_read_each([(item, kind) for item in items]))


def _read_table(value: Any, annotation: Any) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise _refusal(value, annotation)
    kinds = get_args(annotation)
    read = _read_each([pair for item in value.items() for pair in zip(item, kinds, strict=True)])
    if len(set(read[0::2])) < len(value):
        raise ValueError("one date stands in it twice. Keep one.")
    return dict(zip(read[0::2], read[1::2], strict=True))


def _read_each(items: list[tuple[Any, Any]]) -> list[Any]:
    read, causes = [], []
    for value, annotation in items:
        try:
            read.append(read_value(value, annotation))
        except ValueError as error:
            causes.append(str(error))
    if causes:
        raise ValueError(" ".join(causes[:5]))
    return read


def _read_scalar(value: Any, annotation: Any) -> Any:
    kind = get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
    typed = value
    if isinstance(value, str) and kind not in (str, Path):
        typed = UNITS.sub("", unicodedata.normalize("NFKC", value).strip()).strip()
    if choices := _choices(annotation):
        for choice in choices:
            if str(typed).removesuffix(".0").casefold() == str(choice).casefold():
                return choice
    elif _plausible(typed, kind):
        with suppress(ValueError):
            return _validator(annotation)(typed)
    raise _refusal(value, annotation)


@cache
def _validator(annotation: Any) -> Callable[[Any], Any]:
    # Imported late: an exhibit on its defaults starts without it.
    from pydantic import TypeAdapter

    return TypeAdapter(annotation).validate_python


def _plausible(value: Any, kind: Any) -> bool:
    """Shuts out what pydantic would take: true as 1, and paths that cannot be opened."""
    if isinstance(value, str):
        return "\0" not in value and (kind is not Path or bool(value.strip()))
    return kind is bool or not isinstance(value, bool)
