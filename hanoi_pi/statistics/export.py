"""The figures as CSV that Excel opens rightly in any language.

That takes a byte order mark, CRLF, ISO dates, and whole numbers: there is no decimal point to
misread, and no free text that could pass for a formula. SQLite formats the rows, several times
faster than Python does.
"""

from datetime import date
from pathlib import Path

from hanoi_pi.statistics.database import opened
from hanoi_pi.statistics.reading import GAMES, SHOWS, VISITS, WITHIN, checked_day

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


def export_csv(path: Path, first: date, last: date, *, hourly: bool) -> bytes:
    """A row for each day, or each hour, in which something was counted. Raises StatisticsError."""
    columns = {"hour": "hour", **COLUMNS} if hourly else COLUMNS
    keys = "day, hour" if hourly else "day"
    cells = f"printf('{',%d' * len(columns)}', {', '.join(columns.values())})"
    with opened(path, write=False) as database:
        rows = database.execute(
            f"SELECT day, {cells} FROM hours {WITHIN} GROUP BY {keys} ORDER BY {keys}",
            (first.isoformat(), last.isoformat()),
        ).fetchall()
    days = {day: checked_day(day, path).isoformat() for day in {day for day, _ in rows}}
    lines = [",".join(("day", *columns)), *(days[day] + rest for day, rest in rows), ""]
    return "\r\n".join(lines).encode("utf-8-sig")
