"""The figures as CSV that Excel opens rightly in any language.

That takes a byte order mark, CRLF, ISO dates, and whole numbers: there is no decimal point to
misread, and no free text that could pass for a formula.
"""

import csv
import io
from collections.abc import Iterable, Mapping
from datetime import date

from hanoi_pi.service.statistics.batch import Hour
from hanoi_pi.service.statistics.figures import Figures

COLUMNS = (
    "visits",
    "shows_started",
    "shows_finished",
    "games_played",
    "games_won",
    "games_helped",
    "games_abandoned",
    "games_perfect",
    "won_moves",
    "won_best",
    "seconds",
    "faults",
    "restarts",
)


def daily_csv(days: Mapping[date, Figures]) -> bytes:
    return _encoded(("day", *COLUMNS), ((day, *_cells(sums)) for day, sums in days.items()))


def hourly_csv(hours: Mapping[Hour, Figures]) -> bytes:
    rows = ((*hour, *_cells(sums)) for hour, sums in hours.items())
    return _encoded(("day", "hour", *COLUMNS), rows)


def _cells(sums: Figures) -> tuple[int, ...]:
    return (
        sums.visits,
        sums.shows,
        sums.shows_finished,
        sums.games,
        sums.games_won,
        sums.games_helped,
        sums.games_abandoned,
        sums.games_perfect,
        sums.won_moves,
        sums.won_best,
        round(sums.seconds),
        sums.faults,
        sums.restarts,
    )


def _encoded(header: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, dialect="excel")
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")
