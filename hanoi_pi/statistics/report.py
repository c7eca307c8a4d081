"""The figures as text for a terminal."""

from collections.abc import Iterator, Sequence

from hanoi_pi.statistics.figures import Figures
from hanoi_pi.statistics.reading import Summary

BAR_WIDTH = 40
HEADINGS = (
    *("Day", "Visits", "Shows", "Finished", "Games", "Won", "Helped", "Left"),
    *("Time", "Faults", "Restarts"),
)


def report(summary: Summary, most_days: int | None) -> str:
    """The totals and the busy hours cover the whole summary, however few days are listed."""
    parts = (_days(summary, most_days), _totals(summary), _busy_hours(summary.visits_by_hour))
    return "\n\n".join(filter(None, map("\n".join, parts)))


def _days(summary: Summary, most: int | None) -> Iterator[str]:
    days = list(summary.days.items())
    listed = days[-most:] if most else days
    rows = [HEADINGS, *(_row(f"{day} {day:%a}", sums) for day, sums in listed)]
    rows.append(_row("1 day" if len(days) == 1 else f"All {len(days):,} days", summary.total))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        yield "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
    if len(listed) < len(days):
        yield f"The last {len(listed)} days are listed; --from {days[0][0]} lists them all."


def _row(label: str, sums: Figures) -> tuple[str, ...]:
    visits = (sums.visits, sums.shows, sums.shows_finished, sums.games, sums.games_won)
    counts = [f"{count:,}" for count in (*visits, sums.games_helped, sums.games_abandoned)]
    minutes = round(sums.seconds / 60)
    time = f"{minutes // 60}:{minutes % 60:02}"
    return (label, *counts, time, f"{sums.faults:,}", f"{sums.restarts:,}")


def _totals(summary: Summary) -> Iterator[str]:
    total = summary.total
    if total.visits:
        yield f"A visit lasts {total.seconds / total.visits:.0f} s on average."
    if total.games_won:
        yield (
            f"Winners made {total.won_moves:,} moves where {total.won_best:,} would do; "
            f"{total.games_perfect:,} of {total.games_won:,} wasted none."
        )
    if summary.faults:
        yield "Faults: " + ", ".join(f"{code} {n:,}" for code, n in summary.faults.items()) + "."


def _busy_hours(visits: Sequence[int]) -> Iterator[str]:
    busy = [hour for hour, count in enumerate(visits) if count]
    if not busy:
        return
    yield "Busy hours"
    most = max(visits)
    for hour in range(busy[0], busy[-1] + 1):
        bar = "#" * -(-visits[hour] * BAR_WIDTH // most)
        yield f"{hour:02}:00  {visits[hour]:>{len(f'{most:,}')},}  {bar}".rstrip()
