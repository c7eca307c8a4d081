"""What floor staff may change, and how their changes lie over the file's settings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from hanoi_pi.config.problems import Problem, did_you_mean, excerpt
from hanoi_pi.config.reading import read_key
from hanoi_pi.config.settings import KEYS, Settings
from hanoi_pi.config.values import choices_of, typed
from hanoi_pi.exhibit.hours import WEEKDAYS
from hanoi_pi.scenes import themes

LOOK_KEYS = ("show.theme", "show.language", "show.title")
WEEK_KEYS = tuple(f"hours.{day}" for day in WEEKDAYS)
STAFF_KEYS = (
    "puzzle.discs",
    "show.seconds_per_move",
    "display.brightness",
    "show.attract",
    *LOOK_KEYS,
    "hours.daily",
    *WEEK_KEYS,
    "hours.closed_dates",
)
LONGEST_LIST = 1000


class Change(NamedTuple):
    key: str
    value: Any
    file_value: Any


def staff_values(settings: Settings) -> dict[str, Any]:
    """Each staff key's value in effect, ready for JSON."""
    values = {key: settings.value(key) for key in STAFF_KEYS}
    values |= {key: settings.hours.usual(day) for day, key in enumerate(WEEK_KEYS)}
    values["hours.daily"] = settings.hours.otherwise
    return {key: plain(value) for key, value in values.items()}


def staff_choices() -> dict[str, list[str]]:
    choices = {key: list(choices_of(_type_of(key))) for key in ("show.attract", "show.language")}
    return choices | {"show.theme": list(themes.names())}


def plain(value: Any) -> Any:
    """A value as JSON holds it, and as the file could."""
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return value if isinstance(value, int | float | None) else str(value)


def read_changes(texts: Mapping[str, str | None]) -> tuple[dict[str, Any], list[Problem]]:
    """Values as typed after `SET`, made plain. None stays None, and `ALL` unsets every key."""
    values: dict[str, Any] = {}
    problems = []
    for spelt, text in texts.items():
        key = spelt.lower()
        try:
            if key == "all" and text is None:
                values |= dict.fromkeys(STAFF_KEYS)
            else:
                kind = _type_of(key)
                values[key] = None if text is None else plain(_read(key, typed(key, text, kind)))
        except ValueError as error:
            problems.append(Problem(str(error), excerpt(key)))
    return values, problems


def with_changes(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """Raises ValueError for a value that the file could not hold. Conflicts are not looked for."""
    read = {key: _read(key, value) for key, value in values.items()}
    if not read.keys().isdisjoint(WEEK_KEYS):
        # In a file, giving one weekday hours closes the rest. Staff change only the day they name.
        read.setdefault("hours.daily", settings.hours.otherwise)
    return settings.changed(read)


def _read(key: str, value: Any) -> Any:
    if isinstance(value, list) and len(value) > LONGEST_LIST:
        raise ValueError(f"a list may have at most {LONGEST_LIST} entries.")
    return read_key(key, value, _type_of(key))


def _type_of(key: str) -> Any:
    section, _, name = key.partition(".")
    if key in STAFF_KEYS:
        return KEYS[section][name].type
    if name in KEYS.get(section, ()):
        raise ValueError("only the settings file can change this.")
    whole = next((each for each in STAFF_KEYS if each.endswith(f".{key}")), key)
    hint = did_you_mean(whole, STAFF_KEYS) or f" There are {', '.join(STAFF_KEYS)}."
    raise ValueError(f"no such staff setting.{hint}")
