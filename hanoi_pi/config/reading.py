"""TOML tables to `Settings`. A bad key keeps its default, so that the others are still checked."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from hanoi_pi.config import conflicts
from hanoi_pi.config.decoding import decode
from hanoi_pi.config.problems import Problem, SettingsError, did_you_mean, excerpt
from hanoi_pi.config.schema import ALIASES, KEYS, SECTIONS
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.syntax import parse
from hanoi_pi.config.values import read_value, written
from hanoi_pi.hardware.settings import UNICORN_SIDE


def parse_settings(data: bytes, file: Path, emulated: bool = False) -> Settings:
    """Paths in the settings are relative to `file`. An emulated exhibit needs no real devices."""
    try:
        document = parse(decode(data))
    except ValueError as error:
        raise SettingsError(str(file), [Problem(str(error))]) from None
    reader = _Reader(file.absolute().parent)
    for name, table in document.tables.items():
        reader.read_section(excerpt(name.lower()), table)
    settings = reader.settings()
    problems = document.problems + reader.problems
    lines = {_proper(key): line for key, line in document.lines.items()}
    unsure = {problem.key for problem in problems}
    for conflict in conflicts.find(settings, emulated):
        if unsure.isdisjoint(conflict.keys):
            given = [key for key in conflict.keys if key in lines]
            problems.append(Problem(conflict.message, (given or conflict.keys)[0]))
    if problems:
        placed = (replace(p, line=p.line or lines.get(p.key or "")) for p in problems)
        raise SettingsError(str(file), placed)
    return settings


class _Reader:
    def __init__(self, folder: Path) -> None:
        self.problems: list[Problem] = []
        self._folder = folder
        self._values: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}

    def settings(self) -> Settings:
        display = self._values["display"]
        if display.get("driver") == "unicornhathd":
            display.setdefault("width", UNICORN_SIDE)
            display.setdefault("height", UNICORN_SIDE)
        return Settings(**{name: SECTIONS[name](**keys) for name, keys in self._values.items()})

    def read_section(self, name: str, table: Any) -> None:
        if name in SECTIONS and isinstance(table, dict):
            for key, value in table.items():
                self._read_key(name, excerpt(key.lower()), value)
            return
        if name in SECTIONS:
            message = f"this is a section; write [{name}] on a line of its own."
        elif isinstance(table, dict):
            message = f"no such section.{did_you_mean(name, SECTIONS)} There are {_list(SECTIONS)}."
        else:
            message = f"a key must stand under a [section].{_home_of(name)}"
        self.problems.append(Problem(message, name))

    def _read_key(self, section: str, key: str, value: Any) -> None:
        name = _proper(f"{section}.{key}")
        field = KEYS[section].get(name.partition(".")[2])
        try:
            if field is None:
                hint = _home_of(key, exactly=True) or did_you_mean(key, KEYS[section])
                raise ValueError(f"no such key.{hint} [{section}] has {_list(KEYS[section])}.")
            if field.name in self._values[section]:
                raise ValueError("it stands twice in the file. Keep one.")
            if name == "display.brightness":
                _refuse_fraction(value)
            read = read_value(value, field.type)
        except ValueError as error:
            self.problems.append(Problem(str(error), name))
            return
        if isinstance(read, Path):
            read = self._folder / os.path.expanduser(read)  # noqa: PTH111 (Path's can raise)
        self._values[section][field.name] = read


def _proper(key: str) -> str:
    return ALIASES.get(key, key)


def _refuse_fraction(value: Any) -> None:
    try:
        share = float(value) if "." in str(value) else 0
    except (TypeError, ValueError):
        return
    if 0 < share <= 1:
        raise ValueError(
            f"{written(value)} looks like a fraction, but brightness is a percentage, a whole "
            f"number from 0 to 100. Did you mean {max(1, round(share * 100))}?"
        )


def _home_of(key: str, exactly: bool = False) -> str:
    for section, keys in KEYS.items():
        if key in keys:
            return f" Did you mean to put it under [{section}]?"
    return "" if exactly else did_you_mean(key, {key for keys in KEYS.values() for key in keys})


def _list(names: dict[str, Any]) -> str:
    return ", ".join(names)
