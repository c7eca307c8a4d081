"""The legend: a tower that people know grows to 64 discs, which then move once a second."""

from collections.abc import Callable
from functools import lru_cache, partial

from hanoi_pi.exhibit import legend
from hanoi_pi.exhibit.state import State
from hanoi_pi.puzzle import tower
from hanoi_pi.puzzle.numerals import YEAR
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.geometry import Footing, Layout, Piles, Towers
from hanoi_pi.scenes.look import Look
from hanoi_pi.scenes.motion import draw_flight
from hanoi_pi.scenes.themes import WHITE
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import Text, beside, headline, round_number, set_text, sky, wording

FIRST_DISCS = 3
# Each tower on the way, with the unit in which its time is told.
GROWTH = {8: ("minutes", 60), 16: ("hours", 3600), 32: ("years", YEAR)}
STEP_SECONDS = 2.8
WATCH_SECONDS = 3.0
FLIGHT_SECONDS = 0.6
RATE = 30


def legend_story(canvas: Canvas, state: State) -> Story:
    turns = range(len(canvas.look.languages))
    return [part for turn in turns for part in _telling(canvas, state, turn)]


def _telling(canvas: Canvas, state: State, turn: int) -> Story:
    look, moves = canvas.look, legend.moves_made(state, canvas.now)
    first, watch = 2**FIRST_DISCS - 1, partial(_draw_watch, canvas, state)

    def said(name: str, number: int) -> str:
        return wording(look, name, round_number(look, number, turn), turn)[0]

    def told(draw: Callable[..., None], *lines: str, above: bool = False) -> Story:
        areas = (sky(canvas), (0, 0, *look.size))[not above :]
        text = set_text(look, ("\n".join(lines),), areas)
        # Rounded, so that a number's changing width seldom shifts the story.
        return [(text.seconds // 1 + 1, partial(draw, text))]

    solve, grow = partial(_draw_first, canvas), partial(_draw_growth, canvas, turn)
    story: Story = [(first + 1, partial(solve, None))]
    story += told(solve, said("take", FIRST_DISCS), said("seconds", first))
    for discs, (name, unit) in GROWTH.items():
        takes = said(name, (2**discs - 1) // unit)
        if canvas.layout.header:
            story.append((STEP_SECONDS, partial(grow, discs, takes, None)))
        elif name != "hours":  # words take turns with the tower here, so one step is spared
            story.append((STEP_SECONDS / 2, partial(grow, discs, "", None)))
            story += told(partial(grow, discs, ""), said("take", discs), takes)
    since = wording(look, "since", state.options.show.legend_since.year, turn)[0]
    return [
        *story,
        (STEP_SECONDS, partial(grow, legend.DISCS, "", None)),
        (WATCH_SECONDS, partial(watch, None)),
        *told(watch, said("so_far", moves), since, above=True),
        (WATCH_SECONDS / 2, partial(watch, None)),
        *told(watch, said("to_go", legend.years_left(moves))),
        (WATCH_SECONDS / 2, partial(watch, None)),
    ]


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


def _draw_growth(
    canvas: Canvas, turn: int, discs: int, takes: str, text: Text | None, began: float, ends: float
) -> None:
    """A taller tower. Beside it stands the time that it `takes`, or else how many discs it has."""
    look = canvas.look
    _begin(canvas, discs)
    canvas.towers(tower(discs))
    side = beside(canvas, 0)
    if not headline(canvas, "take" if takes else "discs", discs, WHITE):
        pages = 1 if discs in GROWTH else 2
        text = text or set_text(look, wording(look, "discs", discs, turn), (side,), pages)
    elif takes:
        text = set_text(look, (takes,), ((side[0], canvas.layout.header, *side[2:]),), 1)
    if text and (text.fits or text.area != side):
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
