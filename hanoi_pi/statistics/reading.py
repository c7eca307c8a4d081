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


def export_csv(path: Path, first: date, last: date, by: str = "day") -> bytes:
    """A row for each day, or each hour, in which something was counted.

    Excel opens it rightly in any language: there is a byte order mark, no decimal point to misread
    and no text to pass for a formula. SQLite formats rows several times faster than Python does.
    """
    columns = {"hour": "hour", **COLUMNS} if by == "hour" else COLUMNS
    keys = "day, hour" if by == "hour" else "day"
    cells = f"printf('{',%d' * len(columns)}', {', '.join(columns.values())})"
    with opened(path, write=False) as database:
        rows = database.execute(
            f"SELECT day, {cells} FROM hours {WITHIN} GROUP BY {keys} ORDER BY {keys}",
            (first.isoformat(), last.isoformat()),
        ).fetchall()
    days = {day: checked_day(day, path).isoformat() for day in {day for day, _ in rows}}
    lines = [",".join(("day", *columns)), *(days[day] + rest for day, rest in rows), ""]
    return "\r\n".join(lines).encode("utf-8-sig")


def checked_day(text: str, path: Path) -> date:
    try:
        return date.fromisoformat(text)
    except (TypeError, ValueError):
        raise DamagedError(path, f"{text!r} is no date") from None
