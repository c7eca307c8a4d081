"""The solver at work."""

from math import floor, inf

from hanoi_pi.exhibit.playback import Playback
from hanoi_pi.exhibit.state import Show
from hanoi_pi.puzzle import Position
from hanoi_pi.scenes import shapes
from hanoi_pi.scenes.canvas import GOLD, RED, Canvas
from hanoi_pi.scenes.geometry import CloseUp, Spaced, Towers, shifted
from hanoi_pi.scenes.lesson import draw_lesson
from hanoi_pi.scenes.motion import draw_flight, draw_glide, draw_stars, fetch, flown
from hanoi_pi.scenes.words import headline

ANSWER_SECONDS = 0.2
RULES = ("go", "goal", "one_at_a_time", "size_rule")
RULE_SECONDS = 2.0


def draw_show(canvas: Canvas, show: Show, invited: bool) -> None:
    """A visitor who was `invited` has seen the rules, so the count begins at once."""
    playback, paused = show.playback, show.paused_at is not None
    canvas.layout = canvas.layout.around(playback.towers)
    gliding = draw_glide(canvas, playback.towers, show.glide)
    if gliding and isinstance(canvas.layout, CloseUp):
        canvas.focus = _focus(canvas, playback)
    now, until = canvas.now, canvas.until
    canvas.now = show.clock(now)
    told = not gliding and draw_playback(canvas, playback, paused)
    if canvas.layout.header and not told:
        rules = () if show.game or paused or playback.calls else RULES[:1] if invited else RULES
        rule = canvas.phase(show.began, *[RULE_SECONDS] * len(rules))[0]
        if rule == len(rules) or not headline(canvas, rules[rule], color=None):
            headline(canvas, "moves", show.moves, None)
    if paused:
        canvas.until = until if gliding else inf
    else:
        draw_stars(canvas, show.began)
    canvas.now = now
    # The press is answered within the first rest, which then shows the bare starting position.
    if playback.done == 0:
        answered = show.began + min(ANSWER_SECONDS, playback.rest * 2 / 3)
        if canvas.during(show.began, answered):
            _draw_answer(canvas, playback.towers)


def draw_playback(canvas: Canvas, playback: Playback, paused: bool = False) -> bool:
    """True if it has used the headline."""
    canvas.changes_at(playback.lands)
    move, told = playback.move, False
    canvas.layout = canvas.layout.around(playback.towers)
    if canvas.layout.lane:
        _fetch(canvas, playback)
    if move is None:
        canvas.towers(playback.towers)
    elif playback.calls:
        told = draw_lesson(canvas, playback, move, paused)
    else:
        draw_flight(canvas, playback.towers, move, flown(canvas, playback.lifts, playback.lands))
    if isinstance(canvas.layout, CloseUp):
        canvas.focus = _focus(canvas, playback)
        _draw_far_flag(canvas)
    return told


def _fetch(canvas: Canvas, playback: Playback) -> None:
    pegs = [playback.solution.move(playback.done).target] if playback.done else []
    pegs += [playback.move.source] if playback.move else []
    if pegs:
        left = pegs[0] if playback.flight else pegs[-1]
        fetch(canvas, left, pegs[-1], playback.begins, playback.begins + playback.rest)


def _draw_far_flag(canvas: Canvas) -> None:
    """Where one peg fills the panel, the goal stays in sight, small and at its own side."""
    away, width = canvas.layout.middle(canvas.goals[0]) - canvas.focus, canvas.look.size[0]
    if abs(away) > width:
        left = floor(canvas.focus - width / 2) + (width - 3) * (away > 0)
        canvas.put(shapes.block, (left, 0, left + 3, 2), RED, crisp=True)
        canvas.put(shapes.block, (left, 0, left + 1, 3), GOLD, crisp=True)


def _focus(canvas: Canvas, playback: Playback) -> float:
    """A view of one tower rests on the largest disc: one tower shrinks, and then another grows."""
    layout, move = canvas.layout, playback.move
    if move and move.disc == layout.shown and playback.flying(canvas.now):
        ends = layout.middle(move.source), layout.middle(move.target)
        return min(ends, key=lambda middle: abs(middle - canvas.focus))
    return layout.middle(
        next(n for n, discs in enumerate(playback.towers) if layout.shown in discs)
    )


def _draw_answer(canvas: Canvas, towers: Position) -> None:
    """The whole position jumps, as no idle picture does."""
    layout = canvas.layout
    if not isinstance(layout, Towers):
        canvas.put(shapes.block, (0, 0, canvas.framed().width, 1), GOLD)
        return
    canvas.towers(tuple(() for _ in towers))
    for peg, discs in enumerate(towers):
        if isinstance(layout, Spaced) and layout.hides_pole(len(discs)):
            canvas.bare(peg, layout.ground)
        for level, disc in enumerate(discs):
            canvas.disc(disc, shifted(layout.seat(disc, peg, level), 0, -1))
