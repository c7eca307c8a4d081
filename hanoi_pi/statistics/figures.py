"""What is counted, and how it waits to be written."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from operator import add
from typing import NamedTuple

from hanoi_pi.exhibit.events import Visit

# No real visit comes near this, and sums of such values stay within SQLite's 64 bits.
MOST_PER_VISIT = 2**31
MAX_HOURS = 1000


class Figures(NamedTuple):
    """Counts over some stretch of time. The names are the database's columns."""

    shows_finished: int = 0
    shows_stopped: int = 0
    games_won: int = 0
    games_helped: int = 0
    games_abandoned: int = 0
    games_perfect: int = 0
    """Those of the games won that took the fewest moves."""
    won_moves: int = 0
    won_best: int = 0
    show_ms: int = 0
    game_ms: int = 0
    faults: int = 0
    restarts: int = 0

    @property
    def shows(self) -> int:
        return self.shows_finished + self.shows_stopped

    @property
    def games(self) -> int:
        return self.games_won + self.games_helped + self.games_abandoned

    @property
    def visits(self) -> int:
        return self.shows + self.games

    @property
    def seconds(self) -> float:
        return (self.show_ms + self.game_ms) / 1000

    def plus(self, other: "Figures") -> "Figures":
        return Figures(*map(add, self, other))


def _bounded(value: float) -> int:
    return round(min(value, MOST_PER_VISIT)) if value > 0 else 0


def figures_of(visit: Visit) -> Figures:
    ms = _bounded(visit.seconds * 1000)
    match visit.kind, visit.outcome:
        case "show", "abandoned":
            return Figures(shows_stopped=1, show_ms=ms)
        case "show", _:
            return Figures(shows_finished=1, show_ms=ms)
        case _, "helped":
            return Figures(games_helped=1, game_ms=ms)
        case _, "abandoned":
            return Figures(games_abandoned=1, game_ms=ms)
    return Figures(
        games_won=1,
        games_perfect=int(visit.moves <= visit.best),
        won_moves=_bounded(visit.moves),
        won_best=_bounded(visit.best),
        game_ms=ms,
    )


class Games(NamedTuple):
    """The games with one number of discs."""

    played: int = 0
    won: int = 0
    perfect: int = 0


class Hour(NamedTuple):
    """An hour on the museum's own clock."""

    day: date
    hour: int


@dataclass
class Batch:
    """Past MAX_HOURS, figures join the last hour held: memory is bounded and totals stay right."""

    hours: dict[Hour, Figures] = field(default_factory=dict)
    faults: Counter[tuple[Hour, str]] = field(default_factory=Counter)
    games: Counter[tuple[Hour, int, Games]] = field(default_factory=Counter)
    """How many games had these discs, and ended so."""

    def add(self, hour: Hour, figures: Figures) -> None:
        hour = self._slot(hour)
        self.hours[hour] = self.hours.get(hour, Figures()).plus(figures)

    def add_visit(self, hour: Hour, visit: Visit) -> None:
        self.add(hour, figures := figures_of(visit))
        if figures.games:
            game = Games(1, figures.games_won, figures.games_perfect)
            self.games[self._slot(hour), visit.discs, game] += 1

    def add_fault(self, hour: Hour, code: str) -> None:
        self.add(hour, Figures(faults=1))
        self.faults[self._slot(hour), code] += 1

    def absorb(self, later: "Batch") -> None:
        for hour, figures in later.hours.items():
            self.add(hour, figures)
        for (hour, code), count in later.faults.items():
            self.faults[self._slot(hour), code] += count
        for (hour, discs, game), count in later.games.items():
            self.games[self._slot(hour), discs, game] += count

    def _slot(self, hour: Hour) -> Hour:
        if hour in self.hours or len(self.hours) < MAX_HOURS:
            return hour
        return next(reversed(self.hours))
