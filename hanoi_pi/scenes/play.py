"""A visitor's game."""

from hanoi_pi.exhibit import play as rules
from hanoi_pi.exhibit.options import Options
from hanoi_pi.exhibit.state import Play, State
from hanoi_pi.puzzle import Move
from hanoi_pi.scenes import ink
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.geometry import Layout, layout_for
from hanoi_pi.scenes.overlays import draw_counter, draw_fuse
from hanoi_pi.scenes.towers import (
    along,
    answering,
    draw_disc,
    draw_ghost,
    draw_glide,
    draw_towers,
    flight_path,
    shifted,
)

LIFT_SECONDS = 0.12
# A slow shake of the head. Only its first swing is wide, so a repeated press always shows.
SHAKE = (2, -1, 1, -1)
SHAKE_STEP_SECONDS = 0.2
REFUSAL_SECONDS = len(SHAKE) * SHAKE_STEP_SECONDS
HINT_FLIGHT_SECONDS = 1.4
HINT_CYCLE_SECONDS = 2.5


def draw_play(canvas: Canvas, state: State, play: Play) -> None:
    options = state.options
    layout = layout_for(play.game.discs, options.puzzle.pegs, canvas.look.size)
    if not draw_glide(canvas, layout, play.towers, play.glide):
        draw_towers(canvas, layout, play.towers, play.lifted_from)
    if play.hint:
        _draw_hint(canvas, layout, play, play.hint, play.last_input + options.play.hint_seconds)
    scanned = _draw_scan(canvas, layout, options, play) if options.play.one_button else None
    if play.refused and canvas.during(play.last_input, play.last_input + REFUSAL_SECONDS):
        _draw_refusal(canvas, layout, play)
    elif play.lifted_from is not None:
        _draw_hand(canvas, layout, play, play.lifted_from, scanned)
    draw_counter(canvas, layout, play.game.moves, play.game.best)
    ends = rules.times_out(options, play)
    draw_fuse(canvas, ends - rules.WARNING_SECONDS, ends)


def _draw_hand(canvas: Canvas, layout: Layout, play: Play, peg: int, scanned: int | None) -> None:
    disc = play.towers[peg][-1]
    box = layout.hover(disc, peg if scanned is None else scanned)
    lifting = canvas.progress(play.last_input, play.last_input + LIFT_SECONDS)
    if lifting is not None and not play.refused:
        seat = layout.seat(disc, peg, len(play.towers[peg]) - 1)
        box = answering((seat, box), lifting)
    draw_disc(canvas, layout, disc, box)


def _draw_refusal(canvas: Canvas, layout: Layout, play: Play) -> None:
    """The disc, or an empty hand, shakes its head over the peg that was pressed."""
    swing = SHAKE[canvas.beat(play.last_input, SHAKE_STEP_SECONDS) % len(SHAKE)]
    if play.last_peg == layout.pegs - 1:
        swing = -swing  # away from the panel's edge
    if play.lifted_from is None:
        left, top, right, _ = shifted(layout.hover(1, play.last_peg), swing, 0)
        middle = (left + right) // 2
        for x, y in ((-1, 0), (1, 0), (0, 1), (-1, 2), (1, 2)):
            canvas.fill(shifted((middle, top, middle + 1, top + 1), x, y), ink.ALERT)
        return
    disc = play.towers[play.lifted_from][-1]
    draw_disc(canvas, layout, disc, shifted(layout.hover(disc, play.last_peg), swing, 0))


def _draw_hint(canvas: Canvas, layout: Layout, play: Play, hint: Move, began: float) -> None:
    cycle = canvas.cycle(began, HINT_CYCLE_SECONDS)
    progress = canvas.progress(cycle, cycle + HINT_FLIGHT_SECONDS)
    path = flight_path(layout, play.towers, hint)
    box = along(path[1:], 1.0 if progress is None else progress)
    draw_ghost(canvas, layout, hint.disc, box)


def _draw_scan(canvas: Canvas, layout: Layout, options: Options, play: Play) -> int:
    """Corners over the peg that a press would choose."""
    canvas.beat(play.last_input, options.play.scan_seconds)
    peg = rules.scanned_peg(options, play, canvas.now)
    left, right = layout.span(peg, max(1, layout.room))
    _, top, _, bottom = layout.hover(1, peg)
    canvas.fill((left, top, left + 1, bottom + 1), ink.MARK)
    canvas.fill((right - 1, top, right, bottom + 1), ink.MARK)
    return peg
