"""What is counted."""

from operator import add
from typing import NamedTuple

from hanoi_pi.exhibit.events import Visit

# No real visit comes near this, and sums of such values stay within SQLite's 64 bits.
MOST_PER_VISIT = 2**31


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
