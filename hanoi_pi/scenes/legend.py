"""The legend: a tower that people know grows to 64 discs, which then move once a second."""

from functools import lru_cache, partial

from hanoi_pi.exhibit import legend
from hanoi_pi.exhibit.state import State
from hanoi_pi.puzzle import tower
from hanoi_pi.puzzle.numerals import YEAR
from hanoi_pi.scenes.canvas import Canvas, Look
from hanoi_pi.scenes.geometry import NARROW, Footing, Layout, Piles, Towers
from hanoi_pi.scenes.motion import IDLE_RATE, draw_flight
from hanoi_pi.scenes.themes import WHITE
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import Text, beside, headline, round_number, set_text, wording

# Each tower on the way, with the unit in which its time is told.
GROWTH = {4: ("seconds", 1), 8: ("minutes", 60), 16: ("hours", 3600), 32: ("years", YEAR)}
GROWTH_SECONDS = 1.6
WATCH_SECONDS = 3.0
FLIGHT_SECONDS = 0.6


def legend_story(canvas: Canvas, state: State) -> Story:
    look, moves = canvas.look, legend.moves_made(state, canvas.now)
    watch = partial(_draw_watch, canvas, state)
    story: Story = []
    for turn in range(len(look.languages)):
        since = wording(look, "since", state.options.show.legend_since.year, turn)[0]
        made = wording(look, "so_far", round_number(look, moves, turn), turn)[0]
        left = wording(
            look, "finished_in", round_number(look, legend.years_left(moves), turn), turn
        )
        for discs in (*GROWTH, legend.DISCS):
            grow = partial(_draw_growth, canvas, discs, turn)
            story.append((GROWTH_SECONDS, partial(grow, False)))
            if discs in GROWTH and not canvas.layout.header and look.size[0] > NARROW:
                story.append((GROWTH_SECONDS * 1.25, partial(grow, True)))
        for forms in ((f"{since}\n{made}",), left):
            text = set_text(look, forms, ((0, 0, *look.size),))
            # Rounded, so that a number's changing width seldom shifts the story.
            story += [
                (WATCH_SECONDS, partial(watch, None)),
                (text.seconds // 1 + 1, partial(watch, text)),
            ]
    return story


def _draw_growth(
    canvas: Canvas, discs: int, turn: int, timed: bool, began: float, ends: float
) -> None:
    """A taller tower, and how long that one would take: together, or else in turn."""
    look = canvas.look
    _begin(canvas, discs)
    canvas.towers(tower(discs))
    side, whole = beside(canvas, 0), (0, 0, *look.size)
    name, unit = GROWTH.get(discs, ("years", YEAR))
    takes = wording(look, name, round_number(look, (2**discs - 1) // unit, turn), turn)
    if timed:
        text = set_text(look, takes, (side, whole), 2)
    elif headline(canvas, "discs", discs, WHITE):
        text = set_text(look, takes, ((side[0], canvas.layout.header, *side[2:]),), 1)
    else:
        text = set_text(look, wording(look, "discs", discs, turn), (side if side[2] else whole,), 2)
    if text.fits:
        text.draw(canvas, began, ends, None)


def _draw_watch(canvas: Canvas, state: State, text: Text | None, began: float, ends: float) -> None:
    _begin(canvas, legend.DISCS)
    moves = legend.moves_made(state, canvas.now)
    next_second = canvas.now + (moves + 1 - legend.seconds_elapsed(state, canvas.now))
    canvas.changes_at(next_second + 1e-4)
    flown = canvas.progress(next_second - FLIGHT_SECONDS, next_second, 1.5 * IDLE_RATE)
    draw_flight(canvas, *legend.position_and_next_move(moves), flown)
    canvas.focus = canvas.layout.middle(0)
    if text:
        text.draw(canvas, began, ends, None)
    else:
        headline(canvas, "each_second", color=WHITE)


def _begin(canvas: Canvas, discs: int) -> None:
    canvas.layout, canvas.goals = _layout(canvas.look, discs), (legend.PEGS - 1,)
    canvas.focus = canvas.layout.middle(0)


@lru_cache(maxsize=8)
def _layout(look: Look, discs: int) -> Layout:
    known = look.layout(min(GROWTH), legend.PEGS)
    if not isinstance(known, Towers) or known.room < 7:
        return look.layout(discs, legend.PEGS)
    return Piles(discs, legend.PEGS, (known.width, known.height), Footing(look.smooth))
