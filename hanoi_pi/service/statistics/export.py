"""The figures as CSV that Excel opens rightly in any language.

That takes a byte order mark, CRLF, ISO dates, and whole numbers: there is no decimal point to
misread, and no free text that could pass for a formula. SQLite formats the rows, several times
faster than Python does.
"""

from datetime import date
from pathlib import Path

from hanoi_pi.service.statistics.database import opened
from hanoi_pi.service.statistics.reading import VISITS, WITHIN, checked_day

SUMMANDS = {
    "visits": VISITS,
    "shows_started": "shows_finished + shows_stopped",
    "shows_finished": "shows_finished",
    "games_played": "games_won + games_helped + games_abandoned",
    "games_won": "games_won",
    "games_helped": "games_helped",
    "games_abandoned": "games_abandoned",
    "games_perfect": "games_perfect",
    "won_moves": "won_moves",
    "won_best": "won_best",
    "seconds": "show_ms + game_ms",
    "faults": "faults",
    "restarts": "restarts",
}
COLUMNS = {name: f"total({summand})" for name, summand in SUMMANDS.items()}
COLUMNS["seconds"] = f"({COLUMNS['seconds']} + 500) / 1000"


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
