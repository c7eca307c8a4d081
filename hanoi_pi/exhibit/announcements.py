"""What the outside hears of a show or a game: EVENT lines and tones."""

from hanoi_pi.exhibit.events import Announcement, Effect
from hanoi_pi.exhibit.state import Finale
from hanoi_pi.exhibit.tones import FANFARE, GRAND_FANFARE, disc_tone
from hanoi_pi.puzzle import PEG_NAMES, Move


def started(discs: int) -> tuple[Effect, ...]:
    return (Announcement(f"EVENT START {discs}"),)


def moved(number: int, move: Move, discs: int) -> tuple[Effect, ...]:
    source, target = PEG_NAMES[move.source], PEG_NAMES[move.target]
    line = f"EVENT MOVE {number} {move.disc} {source} {target}"
    return Announcement(line), disc_tone(move.disc, discs)


def finished(finale: Finale) -> tuple[Effect, ...]:
    """A game that the exhibit finished gets no fanfare, and a perfect one the longest."""
    perfect = finale.won and finale.moves == finale.best
    tune = () if finale.helped else GRAND_FANFARE if perfect else FANFARE
    return Announcement(f"EVENT FINISH {finale.moves}"), *tune
