"""Mistakes in a settings file, told all at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

MOST_TOLD = 50
LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Problem:
    message: str
    key: str | None = None
    line: int | None = None

    def told(self, file: str) -> str:
        place = f"{file}, line {self.line}" if self.line else file
        return ": ".join(part for part in (place, self.key, self.message) if part)


class SettingsError(Exception):
    def __init__(self, file: str, problems: Iterable[Problem]) -> None:
        self.problems = sorted(problems, key=lambda problem: problem.line or 0)
        lines = [problem.told(file) for problem in self.problems[:MOST_TOLD]]
        if len(self.problems) > MOST_TOLD:
            lines.append(f"and {len(self.problems) - MOST_TOLD} more")
        if len(lines) > 1:
            lines.insert(0, f"{len(self.problems)} mistakes in the settings:")
        super().__init__("\n  ".join(lines))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append, or nothing."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold()[:LONGEST_QUOTE], by_folded, n=1)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""


def excerpt(text: str) -> str:
    """The user's own words, made safe for one line of a message."""
    printable = "".join(char if char.isprintable() else "?" for char in text[:LONGEST_QUOTE])
    return printable + ("..." if len(text) > LONGEST_QUOTE else "")
