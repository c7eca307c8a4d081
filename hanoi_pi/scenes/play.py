"""A visitor's game."""

from hanoi_pi.exhibit import play as rules
from hanoi_pi.exhibit.options import Options
from hanoi_pi.exhibit.state import Play
from hanoi_pi.puzzle import Move
from hanoi_pi.scenes.canvas import GHOST, GOLD, Canvas
from hanoi_pi.scenes.geometry import Spaced, shifted
from hanoi_pi.scenes.motion import (
    IDLE_RATE,
    along,
    answering,
    draw_glide,
    draw_pointer,
    draw_scan,
    draw_way,
    flight_path,
    held_at,
    top_of,
)
from hanoi_pi.scenes.refusal import BUMP_SECONDS, REFUSAL_SECONDS, draw_refusal
from hanoi_pi.scenes.timeline import BLINK_SECONDS
from hanoi_pi.scenes.words import announce, headline, sky

LIFT_SECONDS = 0.12
PRAISE_SECONDS = 2.2
WAY_SECONDS = 1.5
HINT_SECONDS = 1.8
PRESSED_SECONDS = 0.5
IMPATIENT_SECONDS = 1.5


def draw_play(canvas: Canvas, options: Options, play: Play) -> None:
    since, peg = play.last_input, play.last_peg
    canvas.layout = canvas.layout.around(play.towers)
    canvas.focus = canvas.layout.middle(peg)
    # With one button, nothing may hide the scan once it has moved on.
    spare = options.play.scan_seconds if options.play.one_button else REFUSAL_SECONDS
    refusal_ends = since + min(spare, BUMP_SECONDS if play.lifted_from is None else REFUSAL_SECONDS)
    misplaced = not play.refused and rules.is_misplaced(options, play)
    if play.refused and canvas.during(since, refusal_ends):
        draw_refusal(canvas, play.towers, play.lifted_from, peg, since, refusal_ends)
    else:
        if not draw_glide(canvas, play.towers, play.glide, options.play.one_button):
            _draw_position(canvas, options, play, misplaced)
        _tell(canvas, options, play, misplaced)
        ends = since + min(spare, PRAISE_SECONDS)
        began = since if canvas.layout.header else since + (ends - since) / 3
        if misplaced and canvas.during(began, ends):
            announce(canvas, "praise", began, ends, sky(canvas), color=None)
    if canvas.layout.buttons and canvas.during(since, since + PRESSED_SECONDS):
        canvas.light_button(peg)
    ends = rules.times_out(options, play)
    _draw_fuse(canvas, ends - rules.WARNING_SECONDS, ends)


def _draw_position(canvas: Canvas, options: Options, play: Play, misplaced: bool) -> None:
    layout, since = canvas.layout, play.last_input
    canvas.towers(play.towers, play.lifted_from)
    canvas.flutter()
    scanned = _scan(canvas, options, play) if options.play.one_button else None
    if play.hint:
        _draw_hint(canvas, play, play.hint, since + options.play.hint_seconds, scanned is None)
    elif misplaced and scanned is None:
        began = canvas.cycle(since, WAY_SECONDS)
        progress = canvas.progress(began, began + WAY_SECONDS, IDLE_RATE) or 0.0
        draw_way(canvas, play.last_peg, canvas.goals[0], progress)
    if (peg := play.lifted_from) is None:
        if scanned is not None:
            draw_scan(canvas, play.towers, scanned, None)
        return
    disc = play.towers[peg][-1]
    box = held_at(canvas, disc, peg if scanned is None else scanned)
    gripped = play.refused or (scanned is not None and isinstance(layout, Spaced))
    if not gripped and (lifting := canvas.progress(since, since + LIFT_SECONDS)) is not None:
        box = answering((layout.seat(disc, peg, len(play.towers[peg]) - 1), box), lifting)
    elif scanned is not None:
        draw_scan(canvas, play.towers, scanned, peg)
        return
    elif canvas.phase(since, IMPATIENT_SECONDS)[0] and layout.room >= 7:
        box = shifted(box, (0, 1, 0, -1)[canvas.beat(since, BLINK_SECONDS) % 4], 0)
    canvas.disc_in_air(disc, box)


def _tell(canvas: Canvas, options: Options, play: Play, misplaced: bool) -> None:
    if not canvas.layout.header:
        return
    waiting = options.play.one_button or canvas.phase(play.last_input, IMPATIENT_SECONDS)[0]
    if misplaced and not play.hint:
        name = "onward"
    elif play.lifted_from is not None:
        name = "drop" if waiting else "" if play.game.moves else "your_turn"
    else:
        name = "lift" if play.hint else ""
    if not (name and headline(canvas, name, color=GOLD)):
        headline(canvas, "moves", play.game.moves)


def _draw_hint(canvas: Canvas, play: Play, hint: Move, began: float, point: bool) -> None:
    """An arrow on the peg to press, and a ghost of the disc where it should go."""
    path, color = flight_path(canvas, play.towers, hint), canvas.look.color
    first = canvas.beat(began, 2 * BLINK_SECONDS) % 2 == 0
    if color:
        cycle = canvas.cycle(began, HINT_SECONDS)
        flown = canvas.progress(cycle, cycle + HINT_SECONDS * 0.6, IDLE_RATE)
        canvas.disc(hint.disc, along(path[1:], 1.0 if flown is None else flown), GHOST)
    elif not (first or point) and play.lifted_from is not None:
        canvas.disc(hint.disc, path[-1])
    elif not (first or point):
        canvas.clear(path[0])
    peg = hint.source if play.lifted_from is None else hint.target
    if point and peg != play.lifted_from and (color or first):
        draw_pointer(canvas, peg, top_of(canvas.layout, play.towers, peg), not first)


def _scan(canvas: Canvas, options: Options, play: Play) -> int:
    canvas.beat(play.last_input, options.play.scan_seconds)
    return rules.scanned_peg(options, play, canvas.now)


def _draw_fuse(canvas: Canvas, began: float, ends: float) -> None:
    """A line along the top edge that burns down from both ends."""
    if canvas.during(began, ends):
        width = canvas.look.size[0]
        burnt = canvas.beat(began, (ends - began) / ((width + 1) // 2))
        canvas.sparks((x, 0, GOLD, 1) for x in range(burnt, width - burnt))
