"""The legend: a tower that people know grows to 64 discs, which then move once a second."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise

from hanoi_pi.exhibit import legend
from hanoi_pi.exhibit.state import State
from hanoi_pi.puzzle import tower
from hanoi_pi.puzzle.numerals import YEAR
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.fireworks import draw_fireworks
from hanoi_pi.scenes.geometry import Footing, Layout, Piles, Towers
from hanoi_pi.scenes.look import Look
from hanoi_pi.scenes.motion import draw_flight
from hanoi_pi.scenes.refusal import draw_right_and_wrong, has_room_for_rule
from hanoi_pi.scenes.themes import WHITE
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import (
    NOWHERE,
    Area,
    Text,
    beside,
    headline,
    round_number,
    set_text,
    sky,
    wording,
)

FIRST_DISCS = 3
# The towers on the way, each with the unit in which its time is told.
GROWTH = {10: ("minutes", 60), 20: ("days", 86_400), 30: ("years", YEAR)}
GROWING_SECONDS = 1.6
GROWING_STEPS = 4
WATCH_SECONDS = 3.0
RULE_SECONDS = 2.0
FLIGHT_SECONDS = 0.6
RATE = 30


def legend_story(canvas: Canvas, state: State) -> Story:
    turns = range(len(canvas.look.languages))
    return [part for turn in turns for part in _telling(canvas, state, turn)]


def _telling(canvas: Canvas, state: State, turn: int) -> Story:
    look, moves = canvas.look, legend.moves_made(state, canvas.now)
    roomy, first = bool(canvas.layout.header), 2**FIRST_DISCS - 1

    def said(name: str, number: int) -> str:
        return wording(look, name, round_number(look, number, turn), turn)[0]

    def told(draw: Callable[..., None], area: Area, *lines: str, seconds: float = 0) -> Story:
        text = set_text(look, ("\n".join(lines),), (area, (0, 0, *look.size)))
        # Rounded, so that a number's changing width seldom shifts the story.
        return [(seconds or text.seconds // 1 + 1, partial(draw, text))]

    def timed(discs: int, time: str) -> Story:
        """The time stands beside the tower, under a headline; else all is said in pages."""
        draw = partial(_draw_tower, canvas, discs)
        if not roomy:
            return told(draw, NOWHERE, said("take", discs), time)
        return told(draw, (side[0], sky(canvas)[3], *side[2:]), time, seconds=WATCH_SECONDS)

    def grown(small: int, large: int) -> Story:
        return [(GROWING_SECONDS, partial(_draw_growth, canvas, small, large))]

    side, watch = beside(canvas, 0), partial(_draw_watch, canvas, state)
    above = sky(canvas) if roomy else NOWHERE
    story = told(partial(_draw_question, canvas), above, said("how_long", 0))
    if not roomy and has_room_for_rule(canvas):
        story.append((RULE_SECONDS, partial(_draw_rule, canvas)))
    story.append((first + 1, partial(_draw_first, canvas)))
    story += timed(FIRST_DISCS, said("seconds", first))
    # Where words take turns with the tower, one step is enough.
    stops = [FIRST_DISCS, *(GROWTH if roomy else (20,))]
    for small, large in pairwise(stops):
        name, unit = GROWTH[large]
        story += grown(small, large) + timed(large, said(name, (2**large - 1) // unit))
    story += grown(stops[-1], legend.DISCS)
    story += told(partial(_draw_tower, canvas, legend.DISCS), side, said("discs", legend.DISCS))
    story.append((WATCH_SECONDS, partial(watch, None)))
    story += told(watch, above, said("so_far", moves))
    story.append((WATCH_SECONDS / 2, partial(watch, None)))
    years = said("years", legend.years_left(moves)) + "!"
    if not roomy:
        return story + timed(legend.DISCS, years)
    return story + timed(legend.DISCS, "?") + told(partial(_draw_wonder, canvas), side, years)


def _draw_question(canvas: Canvas, text: Text, began: float, ends: float) -> None:
    _begin(canvas, FIRST_DISCS)
    canvas.towers(tower(FIRST_DISCS))
    text.draw(canvas, began, ends, None)


def _draw_rule(canvas: Canvas, began: float, ends: float) -> None:
    canvas.towers(tower(FIRST_DISCS))
    draw_right_and_wrong(canvas)


def _draw_first(canvas: Canvas, began: float, ends: float) -> None:
    """A small tower is moved at the legend's pace."""
    _begin(canvas, FIRST_DISCS)
    solution = legend.solution(FIRST_DISCS)
    done = min(solution.length, canvas.beat(began, 1))
    lands = began + done + 1
    flown = (
        None if done == solution.length else canvas.progress(lands - FLIGHT_SECONDS, lands, RATE)
    )
    move = solution.move(min(done + 1, solution.length))
    canvas.focus = canvas.layout.middle(0 if done <= solution.length // 2 else canvas.goals[0])
    draw_flight(canvas, solution.position(done), move, flown)
    headline(canvas, "each_second" if done < 4 else "size_rule", color=None)


def _draw_growth(canvas: Canvas, small: int, large: int, began: float, ends: float) -> None:
    """The tower grows, and its discs are counted."""
    step = min(GROWING_STEPS, 1 + canvas.beat(began, (ends - began) / (GROWING_STEPS + 1)))
    discs = small + (large - small) * step // GROWING_STEPS
    _begin(canvas, discs)
    canvas.towers(tower(discs))
    headline(canvas, "discs", discs, WHITE)


def _draw_tower(canvas: Canvas, discs: int, text: Text, began: float, ends: float) -> None:
    _begin(canvas, discs)
    canvas.towers(tower(discs))
    if text.area[1]:
        headline(canvas, "take", discs, WHITE)
    text.draw(canvas, began, ends, None)


def _draw_wonder(canvas: Canvas, text: Text, began: float, ends: float) -> None:
    _draw_tower(canvas, legend.DISCS, text, began, ends)
    if canvas.look.sparkles:
        draw_fireworks(canvas, began, NOWHERE, 2)


def _draw_watch(canvas: Canvas, state: State, text: Text | None, began: float, ends: float) -> None:
    _begin(canvas, legend.DISCS, still=False)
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


def _begin(canvas: Canvas, discs: int, still: bool = True) -> None:
    canvas.layout, canvas.goals = _layout(canvas.look, discs, still), (legend.PEGS - 1,)
    canvas.focus = canvas.layout.middle(0)


@lru_cache(maxsize=8)
def _layout(look: Look, discs: int, still: bool) -> Layout:
    known = look.layout(FIRST_DISCS, legend.PEGS)
    if discs == FIRST_DISCS or not isinstance(known, Towers) or known.room < 7:
        return look.layout(discs, legend.PEGS)
    return Piles(discs, legend.PEGS, (known.width, known.height), Footing(look.smooth), still)
