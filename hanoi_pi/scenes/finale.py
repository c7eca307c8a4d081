"""The end of a visit: a celebration as great as it deserves, then the count."""

from hanoi_pi.exhibit.finale import long_seconds
from hanoi_pi.exhibit.options import Options
from hanoi_pi.exhibit.state import Finale
from hanoi_pi.scenes.canvas import GOLD, Canvas
from hanoi_pi.scenes.figures import draw_pilot, has_room_for_pilot
from hanoi_pi.scenes.fireworks import draw_fireworks
from hanoi_pi.scenes.motion import draw_dance, draw_glide
from hanoi_pi.scenes.words import announce, beside, headline, sky

# A won game has more to say than a finale has time for, and goes on into the offer that follows.
ENCORE_SECONDS = 4.0
# The last position stands bare, like all those before it.
ADMIRE_SECONDS = 0.3
DANCE_SECONDS = 1.0
RATE = 30


def told_until(finale: Finale) -> float:
    return finale.ends + (ENCORE_SECONDS if finale.won and finale.next_discs else 0.0)


def draw_finale(canvas: Canvas, options: Options, finale: Finale) -> None:
    towers, peg = finale.towers(options.puzzle), canvas.goals[0]
    if draw_glide(canvas, towers, finale.glide, options.play.one_button):
        return
    if canvas.during(finale.began, finale.began + ADMIRE_SECONDS):
        draw_dance(canvas, towers, peg, None)
        headline(canvas, "moves", finale.moves)
        return
    script = _script(finale)
    extras = [long_seconds(number) if number else 0.0 for _, number, _ in script]
    unit = (told_until(finale) - finale.began - sum(extras)) / sum(part[2] for part in script)
    lengths = [part[2] * unit + extra for part, extra in zip(script, extras, strict=True)]
    index, began, ends = canvas.phase(finale.began, *lengths[:-1])
    name, number, _ = script[index]
    ends = min(ends, told_until(finale))
    cheering = not finale.helped and number is None
    dancing = cheering and name and canvas.look.color
    danced = canvas.progress(began, began + DANCE_SECONDS, RATE) if dancing else None
    draw_dance(canvas, towers, peg, danced)
    side = beside(canvas, peg)
    if waving := not finale.helped and has_room_for_pilot(canvas, side):
        draw_pilot(canvas, side, finale.began)
    if name:
        areas = (side, sky(canvas)) if canvas.layout.header and not waving else (sky(canvas), side)
        if cheering:
            announce(canvas, name, began, ends, *areas, color=None, turn=index)
        else:  # not beside the tower, where a number would be parted from its word
            announce(canvas, name, began, ends, sky(canvas), number=number, color=GOLD, turn=index)
    elif cheering and not canvas.look.color:
        if not side[2] and canvas.during(began, (began + 2 * ends) / 3):
            return  # the fireworks will take the tower's place
        canvas.clear(side if side[2] else (0, 0, *canvas.framed().size))
    if not finale.helped and (canvas.look.color or not name):
        grandeur = 1 + finale.won + (finale.moves == finale.best)
        draw_fireworks(canvas, finale.began, side, grandeur)


def _script(finale: Finale) -> list[tuple[str, int | None, float]]:
    """Each message, its number, and its share of the time. No message is the tower alone."""
    if finale.helped:
        return [("", None, 1), ("try_again", None, 1.5)]
    if not finale.won:
        return [("", None, 1), ("done", None, 1.1), ("solved", finale.moves, 1.9)]
    opening = [("", None, 1.3), ("won", None, 1.6)]
    if finale.moves == finale.best:
        return [*opening, ("perfect", None, 2.2), ("moves", finale.moves, 2)]
    return [*opening, ("moves", finale.moves, 2), ("fewest", finale.best, 3)]
