"""Sums over the file. Every function raises StatisticsError, and changes no figure."""

import sqlite3
from dataclasses import dataclass
from datetime import date, timedelta
from functools import reduce
from pathlib import Path

from hanoi_pi.statistics.database import DamagedError, check_integrity, opened
from hanoi_pi.statistics.figures import Figures, Games

SUMS = ", ".join(f"CAST(total({name}) AS INTEGER)" for name in Figures._fields)
SHOWS = "shows_finished + shows_stopped"
GAMES = "games_won + games_helped + games_abandoned"
VISITS = f"{SHOWS} + {GAMES}"
WITHIN = "WHERE day BETWEEN ? AND ?"
GROUPINGS = ("day", "week", "month", "hour", "discs")
FIRST_DAYS = {"week": "date(day, 'weekday 0', '-6 days')", "month": "date(day, 'start of month')"}
COLUMNS = {
    "visits": f"total({VISITS})",
    "shows_started": f"total({SHOWS})",
    "shows_finished": "total(shows_finished)",
    "games_played": f"total({GAMES})",
    "games_won": "total(games_won)",
    "games_helped": "total(games_helped)",
    "games_abandoned": "total(games_abandoned)",
    "games_perfect": "total(games_perfect)",
    "won_moves": "total(won_moves)",
    "won_best": "total(won_best)",
    "seconds": "(total(show_ms + game_ms) + 500) / 1000",
    "faults": "total(faults)",
    "restarts": "total(restarts)",
}


@dataclass(frozen=True)
class Summary:
    days: dict[date, Figures]
    """Oldest first; only the days on which something was counted."""
    visits_by_hour: list[int]
    """From 0 o'clock to 23."""
    faults: dict[str, int]
    """By code, commonest first."""
    by_discs: dict[int, Games]
    """Fewest discs first. It lacks the games that were counted without their discs."""

    @property
    def total(self) -> Figures:
        return reduce(Figures.plus, self.days.values(), Figures())

    @property
    def without_discs(self) -> Games:
        """The games counted by a release that did not record their discs."""
        total = self.total
        counted = (total.games, total.games_won, total.games_perfect)
        columns = zip(counted, *self.by_discs.values(), strict=True)
        return Games(*(max(0, whole - sum(parts)) for whole, *parts in columns))

    def by(self, period: str) -> dict[date, Figures]:
        """The sums of each "day", "week" or "month", under its first day. Weeks begin on Monday."""
        sums: dict[date, Figures] = {}
        for day, figures in self.days.items():
            first = day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[period])
            sums[first] = sums[first].plus(figures) if first in sums else figures
        return sums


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
        games = _games(database, span)
    return Summary(
        {_checked_day(day, path): Figures(*sums) for day, *sums in days},
        [visits.get(hour, 0) for hour in range(24)],
        dict(faults),
        games,
    )


def _games(database: sqlite3.Connection, span: tuple[str, str]) -> dict[int, Games]:
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'games'").fetchone():
        return {}
    sums = ", ".join(f"CAST(total({name}) AS INTEGER)" for name in Games._fields)
    rows = database.execute(
        f"SELECT CAST(discs AS INTEGER), {sums} FROM games {WITHIN} GROUP BY 1 ORDER BY 1", span
    )
    return {discs: Games(*counts) for discs, *counts in rows}


def check_file(path: Path) -> Summary:
    """Reads all of a file that is about to be restored."""
    with opened(path, write=False) as database:
        check_integrity(database, path)
    return read_summary(path)


def export_csv(path: Path, first: date, last: date, by: str = "day") -> bytes:
    """A row for each of one of the GROUPINGS in which something was counted.

    Excel opens it rightly in any language: there is a byte order mark, no decimal point to misread
    and no text to pass for a formula. SQLite formats rows several times faster than Python does.
    """
    lines = (
        _disc_lines(read_summary(path, first, last))
        if by == "discs"
        else _dated_lines(path, first, last, by)
    )
    return "\r\n".join([*lines, ""]).encode("utf-8-sig")


def _dated_lines(path: Path, first: date, last: date, by: str) -> list[str]:
    columns = {"hour": "hour", **COLUMNS} if by == "hour" else COLUMNS
    period = FIRST_DAYS.get(by, "day")
    keys = "day, hour" if by == "hour" else period
    cells = f"printf('{',%d' * len(columns)}', {', '.join(columns.values())})"
    with opened(path, write=False) as database:
        rows = database.execute(
            f"SELECT {period}, {cells} FROM hours {WITHIN} GROUP BY {keys} ORDER BY {keys}",
            (first.isoformat(), last.isoformat()),
        ).fetchall()
    days = {day: _checked_day(day, path).isoformat() for day in {day for day, _ in rows}}
    heading = ",".join((by if by in FIRST_DAYS else "day", *columns))
    return [heading, *(days[day] + rest for day, rest in rows)]


def _disc_lines(summary: Summary) -> list[str]:
    rows = (*summary.by_discs.items(), ("", summary.without_discs))
    lines = (",".join(map(str, (discs, *games))) for discs, games in rows if games.played)
    return ["discs,games_played,games_won,games_perfect", *lines]


def _checked_day(text: str, path: Path) -> date:
    try:
        return date.fromisoformat(text)
    except (TypeError, ValueError):
        raise DamagedError(path, f"{text!r} is no date") from None
