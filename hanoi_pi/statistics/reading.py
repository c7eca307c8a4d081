"""Sums over the file. Every function raises StatisticsError, and changes no figure."""

from dataclasses import dataclass
from datetime import date
from functools import reduce
from pathlib import Path

from hanoi_pi.statistics.database import DamagedError, opened
from hanoi_pi.statistics.figures import Figures

SUMS = ", ".join(f"CAST(total({name}) AS INTEGER)" for name in Figures._fields)
SHOWS = "shows_finished + shows_stopped"
GAMES = "games_won + games_helped + games_abandoned"
VISITS = f"{SHOWS} + {GAMES}"
WITHIN = "WHERE day BETWEEN ? AND ?"


@dataclass(frozen=True)
class Summary:
    days: dict[date, Figures]
    """Oldest first; only the days on which something was counted."""
    visits_by_hour: list[int]
    """From 0 o'clock to 23."""
    faults: dict[str, int]
    """By code, commonest first."""

    @property
    def total(self) -> Figures:
        return reduce(Figures.plus, self.days.values(), Figures())


def read_summary(path: Path, first: date = date.min, last: date = date.max) -> Summary:
    span = first.isoformat(), last.isoformat()
    with opened(path, write=False) as database:
        days = database.execute(
            f"SELECT day, {SUMS} FROM hours {WITHIN} GROUP BY day ORDER BY day", span
        ).fetchall()
        visits = dict(
            database.execute(f"SELECT hour, sum({VISITS}) FROM hours {WITHIN} GROUP BY hour", span)
        )
        faults = database.execute(
            f"SELECT code, sum(count) FROM faults {WITHIN} GROUP BY code ORDER BY 2 DESC, 1", span
        ).fetchall()
    return Summary(
        {checked_day(day, path): Figures(*sums) for day, *sums in days},
        [visits.get(hour, 0) for hour in range(24)],
        dict(faults),
    )


def checked_day(text: str, path: Path) -> date:
    try:
        return date.fromisoformat(text)
    except (TypeError, ValueError):
        raise DamagedError(path, f"{text!r} is no date") from None
