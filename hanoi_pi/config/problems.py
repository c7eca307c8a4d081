"""Mistakes in a settings file, told all at once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

MOST_TOLD = 50
LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Problem:
    message: str
    key: str | None = None
    line: int | None = None
    overridden: bool = False
    """The value came from the command line."""

    def told(self, file: str) -> str:
        place = f"{file}, line {self.line}" if self.line else file
        place = "the command line" if self.overridden else place
        return ": ".join(part for part in (place, self.subject, self.message) if part)

    @property
    def setting(self) -> str:
        return setting_of(self.key or "")

    @property
    def subject(self) -> str:
        """The key, with `display.panels.2.x` spelt out as `display.panels, panel 2, x`."""
        listed = re.fullmatch(r"(.*\.(\w+)s)\.(\d+)(?:\.(.+))?", self.key or "")
        if not listed:
            return self.key or ""
        return ", ".join(filter(None, (listed[1], f"{listed[2]} {listed[3]}", listed[4])))


class SettingsError(Exception):
    def __init__(self, file: str, problems: Iterable[Problem]) -> None:
        self.file = file
        self.problems = sorted(problems, key=lambda problem: problem.line or 0)
        lines = [problem.told(file) for problem in self.problems[:MOST_TOLD]]
        if len(self.problems) > MOST_TOLD:
            lines.append(f"and {len(self.problems) - MOST_TOLD} more")
        if len(lines) > 1:
            lines.insert(0, f"{len(self.problems)} mistakes in the settings:")
        super().__init__("\n  ".join(lines))


def setting_of(key: str) -> str:
    """`display.panels` for `display.panels.2.x`."""
    return ".".join(key.split(".")[:2])


def did_you_mean(word: str, choices: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence to append, or nothing."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold()[:LONGEST_QUOTE], by_folded, 1, likeness)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""


def excerpt(text: str) -> str:
    """The user's own words, made safe for one line of a message."""
    printable = "".join(char if char.isprintable() else "?" for char in text[:LONGEST_QUOTE])
    return printable + ("..." if len(text) > LONGEST_QUOTE else "")
