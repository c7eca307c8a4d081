"""The legend: a tower that people know grows to 64 discs, which then move once a second."""

from collections.abc import Callable
from functools import lru_cache, partial

from hanoi_pi.exhibit import legend
from hanoi_pi.exhibit.state import State
from hanoi_pi.puzzle import tower
from hanoi_pi.puzzle.numerals import YEAR
from hanoi_pi.scenes.canvas import Canvas, Look
from hanoi_pi.scenes.geometry import Footing, Layout, Piles, Towers
from hanoi_pi.scenes.motion import draw_flight
from hanoi_pi.scenes.themes import WHITE
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import Area, Text, beside, headline, round_number, set_text, sky, wording

FIRST_DISCS = 3
# Each tower on the way, with the unit in which its time is told.
GROWTH = {8: ("minutes", 60), 16: ("hours", 3600), 32: ("years", YEAR)}
STEP_SECONDS = 2.2
WATCH_SECONDS = 3.0
FLIGHT_SECONDS = 0.6
RATE = 30


def legend_story(canvas: Canvas, state: State) -> Story:
    look, moves = canvas.look, legend.moves_made(state, canvas.now)
    first, watch = 2**FIRST_DISCS - 1, partial(_draw_watch, canvas, state)
    story: Story = []
    for turn in range(len(look.languages)):

        def said(name: str, number: int, turn: int = turn) -> str:
            return wording(look, name, round_number(look, number, turn), turn)[0]

        def told(words: str, draw: Callable[..., None], *areas: Area) -> Story:
            text = set_text(look, (words,), (*areas, (0, 0, *look.size)))
            # Rounded, so that a number's changing width seldom shifts the story.
            return [(text.seconds // 1 + 1, partial(draw, text))]

        solve, grow = partial(_draw_first, canvas), partial(_draw_growth, canvas, turn)
        story += [
            (first + 1, partial(solve, None)),
            *told(f"{said('take', FIRST_DISCS)}\n{said('seconds', first)}", solve),
            *(
                (STEP_SECONDS * (1 if canvas.layout.header else 0.65), partial(grow, discs))
                for discs in GROWTH
            ),
            (STEP_SECONDS, partial(grow, legend.DISCS)),
            (WATCH_SECONDS, partial(watch, None)),
            *told(said("so_far", moves), watch, sky(canvas)),
            (WATCH_SECONDS / 2, partial(watch, None)),
            *told(said("to_go", legend.years_left(moves)), watch),
            (WATCH_SECONDS / 2, partial(watch, None)),
        ]
    return story


def _draw_first(canvas: Canvas, text: Text | None, began: float, ends: float) -> None:
    """A small tower is moved at the legend's pace."""
    _begin(canvas, FIRST_DISCS)
    solution = legend.solution(FIRST_DISCS)
    done = solution.length if text else min(solution.length, canvas.beat(began, 1))
    lands = began + done + 1
    flown = (
        None if done == solution.length else canvas.progress(lands - FLIGHT_SECONDS, lands, RATE)
    )
    move = solution.move(min(done + 1, solution.length))
    canvas.focus = canvas.layout.middle(0 if done <= solution.length // 2 else canvas.goals[0])
    draw_flight(canvas, solution.position(done), move, flown)
    if text:
        text.draw(canvas, began, ends, None)
    else:
        headline(canvas, "each_second" if done < 4 else "size_rule", color=None)


def _draw_growth(canvas: Canvas, turn: int, discs: int, began: float, ends: float) -> None:
    """A taller tower and, where there is room to say it, how long that one takes."""
    look = canvas.look
    _begin(canvas, discs)
    canvas.towers(tower(discs))
    side = beside(canvas, 0)
    if not headline(canvas, "take" if discs in GROWTH else "discs", discs, WHITE):
        text = set_text(look, wording(look, "discs", discs, turn), (side,), 2)
    elif discs in GROWTH:
        name, unit = GROWTH[discs]
        takes = wording(look, name, (2**discs - 1) // unit, turn)
        text = set_text(look, takes, ((side[0], canvas.layout.header, *side[2:]),), 1)
    else:
        return
    if text.fits:
        text.draw(canvas, began, ends, None)


def _draw_watch(canvas: Canvas, state: State, text: Text | None, began: float, ends: float) -> None:
    _begin(canvas, legend.DISCS)
    moves = legend.moves_made(state, canvas.now)
    next_second = canvas.now + (moves + 1 - legend.seconds_elapsed(state, canvas.now))
    canvas.changes_at(next_second + 1e-4)
    flown = canvas.progress(next_second - FLIGHT_SECONDS, next_second, RATE)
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
    known = look.layout(FIRST_DISCS, legend.PEGS)
    if discs == FIRST_DISCS or not isinstance(known, Towers) or known.room < 7:
        return look.layout(discs, legend.PEGS)
    return Piles(discs, legend.PEGS, (known.width, known.height), Footing(look.smooth))
