"""What the outside hears of a show or a game: EVENT lines, and the buzzer's tones."""

from hanoi_pi.exhibit.events import Announcement, Effect, Tone
from hanoi_pi.exhibit.state import Finale
from hanoi_pi.puzzle import PEG_NAMES, Move

HIGHEST_HERTZ = 1760.0
OCTAVES = 3
# Semitones down a pentatonic scale, on which any order of notes sounds like a tune.
SCALE = (0, 3, 5, 8, 10)

REFUSAL = (Tone(262.0, 0.12), Tone(0.0, 0.04), Tone(196.0, 0.25))
PRAISE = (Tone(880.0, 0.1), Tone(1318.5, 0.2))
FANFARE = (Tone(880.0, 0.12), Tone(1108.7, 0.12), Tone(1318.5, 0.12), Tone(1760.0, 0.3))
GRAND_FANFARE = (*FANFARE, Tone(1318.5, 0.15), Tone(1480.0, 0.15), Tone(1760.0, 0.6))


def disc_tone(disc: int, discs: int) -> Tone:
    """The larger the disc, the lower it sounds."""
    if discs <= OCTAVES * len(SCALE):
        octave, note = divmod(disc - 1, len(SCALE))
        octaves_down = octave + SCALE[note] / 12
    else:
        octaves_down = OCTAVES * (disc - 1) / discs
    return Tone(HIGHEST_HERTZ / 2**octaves_down, 0.08)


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
