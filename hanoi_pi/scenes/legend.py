"""The legend: a tower that people know grows to 64 discs, which then move once a second."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from math import ceil

from hanoi_pi.exhibit import legend
from hanoi_pi.exhibit.state import State
from hanoi_pi.puzzle import tower
from hanoi_pi.puzzle.numerals import YEAR
from hanoi_pi.scenes import figures
from hanoi_pi.scenes.canvas import GOLD, Canvas
from hanoi_pi.scenes.fireworks import draw_fireworks
from hanoi_pi.scenes.geometry import Box, Footing, Layout, Piles, Towers
from hanoi_pi.scenes.look import Look
from hanoi_pi.scenes.motion import IDLE_RATE, draw_flight, fetch
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import (
    NOWHERE,
    Area,
    Forms,
    Text,
    beside,
    caption,
    headline,
    round_number,
    set_text,
    sky,
    wording,
)

FIRST_DISCS = 3
# The towers on the way: where the view can climb, and where it cannot.
CLIMBING_STOPS, SHALLOW_STOPS = (4, 5, 10, 20, 30), (4, 5, 7)
# By now the time has been seen to double twice.
DOUBLING_STOP = 5
UNITS = {"years": YEAR, "days": 86_400, "minutes": 60, "seconds": 1}
# What the top of the tower passes: at how many discs, and how far across the panel.
SIGHTS = (
    (10, 0.5, figures.CLOUD),
    (10, 0.84, figures.BALLOON),
    (15, 0.5, figures.CLOUD),
    (20, 0.54, figures.PLANE),
    (20, 0.87, figures.CLOUD),
    (25, 0.6, figures.CLOUD),
    (30, 0.52, figures.ROCKET),
    (30, 0.84, figures.MOON),
    (42, 0.8, figures.ROCKET),
    (52, 0.55, figures.PLANET),
    (64, 0.52, figures.SAUCERS[0]),
    (64, 0.83, figures.PLANET),
)
DISCS_A_SECOND = 16
GROWING_SECONDS = 1.0
GROWING_STEPS = 4
WATCH_SECONDS = 3.0
FLIGHT_SECONDS = 0.6
RATE = 30


def legend_story(canvas: Canvas, state: State, cue: Story) -> Story:
    """`cue` comes once a small tower has shown what a press is for."""
    turns = range(len(canvas.look.languages))
    return [part for turn in turns for part in _telling(canvas, state, cue, turn)]


def _telling(canvas: Canvas, state: State, cue: Story, turn: int) -> Story:
    look, moves = canvas.look, legend.moves_made(state, canvas.now)
    (width, height), roomy = look.size, bool(canvas.layout.header)
    side, above = beside(canvas, 0), sky(canvas) if roomy else NOWHERE

    def said(name: str, number: int = 0) -> Forms:
        return wording(look, name, round_number(look, number, turn), turn)

    def told(draw: Callable[..., None], area: Area, forms: Forms, seconds: float = 0) -> Story:
        text = set_text(look, forms, (area,), 1)
        if not (text.fits and len(text.pages) == 1):
            text = set_text(look, forms[:1], (area, (0, 0, width, height)))
        # Rounded, so that a number's changing width seldom shifts the story.
        return [(max(seconds, text.seconds // 1 + 1), partial(draw, text))]

    def timed(discs: int, time: Forms, spelt_out: bool = False) -> Story:
        """The time stands beside its tower. With no headline, a sentence may say what it is."""
        draw = partial(_draw_timed, canvas, discs)
        if roomy:
            top = height - above[3] if discs > FIRST_DISCS else above[3]
            return told(draw, (side[0], top, width, height), time, WATCH_SECONDS)
        if spelt_out:
            return told(draw, NOWHERE, (f"{said('take', discs)[0]}\n{time[0]}",))
        return told(draw, NOWHERE, said("discs", discs)) + told(draw, side, time)

    def grown(small: int, large: int) -> Story:
        seconds = GROWING_SECONDS + (large - small) / DISCS_A_SECOND
        return [(seconds, partial(_draw_growth, canvas, small, large))]

    story: Story = [(2**FIRST_DISCS, partial(_draw_first, canvas)), *cue]
    if roomy:
        story += told(partial(_draw_question, canvas), above, said("how_long"))
    story += timed(FIRST_DISCS, said(*_duration(FIRST_DISCS)), spelt_out=True)
    stops = CLIMBING_STOPS if roomy else SHALLOW_STOPS
    for small, large in pairwise((FIRST_DISCS, *stops)):
        story += grown(small, large) * roomy + timed(large, said(*_duration(large)))
        if large == DOUBLING_STOP:
            story += told(partial(_draw_doubling, canvas), above, said("doubles"))
    story += grown(stops[-1], legend.DISCS)
    years = (said("years", legend.years_left(moves))[0] + "!",)
    if roomy:
        story += timed(legend.DISCS, ("? ? ?",)) + told(partial(_draw_wonder, canvas), side, years)
    else:
        story += timed(legend.DISCS, years, spelt_out=True)
    watch = partial(_draw_watch, canvas, state)
    wordless: Story = [(WATCH_SECONDS, partial(watch, None))]
    if moves:
        # Where words hide the towers, two sentences in a row are too many.
        story += ([] if roomy else wordless) + told(watch, above, said("so_far", moves))
    return story + wordless


def _duration(discs: int) -> tuple[str, int]:
    """A tower's time at one move a second, in a unit that needs no singular."""
    seconds = 2**discs - 1
    name = next(name for name, unit in UNITS.items() if seconds >= 2 * unit)
    return name, seconds // UNITS[name]


def _draw_question(canvas: Canvas, text: Text, began: float, ends: float) -> None:
    _begin(canvas, FIRST_DISCS)
    canvas.towers(tower(FIRST_DISCS))
    text.draw(canvas, began, ends, None)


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
    canvas.focus = canvas.layout.middle(move.target if done == solution.length else move.source)
    if canvas.layout.lane and 0 < done < solution.length:
        fetch(canvas, solution.move(done).target, move.source, lands - 1, lands - FLIGHT_SECONDS)
    draw_flight(canvas, solution.position(done), move, flown)
    headline(canvas, "each_second" if done < 4 else "size_rule", color=None)


def _draw_growth(canvas: Canvas, small: int, large: int, began: float, ends: float) -> None:
    """The tower grows, and its discs are counted."""
    if canvas.layout.header and canvas.look.smooth:
        share = canvas.progress(began, ends, IDLE_RATE) or 0.0
    else:  # in jumps, since stripes that moved by whole LEDs would flicker
        share = min(1.0, (1 + canvas.beat(began, (ends - began) / GROWING_STEPS)) / GROWING_STEPS)
    discs = small + (large - small) * share
    _draw_tall(canvas, discs)
    width, height = canvas.look.size
    if not headline(canvas, "discs", ceil(discs), None) and width >= 32:
        caption(canvas, (width * 2 // 3, 0, width, height), "discs", ceil(discs))


def _draw_timed(canvas: Canvas, discs: int, text: Text, began: float, ends: float) -> None:
    _draw_tall(canvas, discs)
    headline(canvas, "take", discs, None)
    text.draw(canvas, began, ends, GOLD if canvas.layout.header else None)


def _draw_doubling(canvas: Canvas, text: Text, began: float, ends: float) -> None:
    _draw_tall(canvas, DOUBLING_STOP)
    text.draw(canvas, began, ends, GOLD)


def _draw_tall(canvas: Canvas, discs: float) -> None:
    """A tower that outgrows the panel."""
    _begin(canvas, FIRST_DISCS)
    layout = canvas.layout
    canvas.towers(tower(FIRST_DISCS))
    if discs == FIRST_DISCS and layout.header:
        return
    canvas.clear((0, 0, layout.width, layout.height))
    canvas.saucer = False
    palette = canvas.look.palette
    for level, box in _climbing(canvas, discs) if layout.header else _spreading(layout, discs):
        canvas.ring(box, palette[(FIRST_DISCS - 1 - level) % len(palette)])


def _climbing(canvas: Canvas, discs: float) -> Iterator[tuple[int, Box]]:
    """The discs in a view that climbs with the tower's top, past the sights."""
    layout, middle = canvas.layout, canvas.layout.middle(0)
    # The discs begin as thick as the known tower's, or it would seem to shrink.
    _, top, _, bottom = layout.seat(1, 0, 0)
    rows = layout.height - layout.header - layout.scale
    pitch = max(3 * layout.scale, min(bottom - top, rows / discs))
    ground = max(layout.height, layout.header + layout.scale + discs * pitch)
    for reached, across, figure in SIGHTS if canvas.look.color and ground > layout.height else ():
        if -layout.height < (top := ground - reached * pitch) < layout.height:
            figure.draw(canvas, layout.width * across, top)
    for level in range(max(0, int((ground - layout.height) / pitch) - 1), ceil(discs)):
        half = 0.5 + max(1, round(layout.room // 2 * min(1, (discs - level) / min(discs, 8))))
        bottom = ground - level * pitch
        yield level, (middle - half, bottom - pitch, middle + half, bottom)


def _spreading(layout: Layout, discs: float) -> Iterator[tuple[int, Box]]:
    """The discs that a shallow panel holds. Once the top is out of sight, the foot spreads."""
    rows, middle = max(1, layout.height // 8), max(4, int(layout.width * discs / 210)) + 0.5
    held = layout.height // rows
    # In stripes, or it would be a brick.
    for level in range(0, min(round(discs), held), 1 + (discs > held)):
        half = min(middle, round(discs) + 0.5) - int(level * min(1, 4 / min(discs, 8)))
        bottom = layout.height - level * rows
        yield level, (middle - half, bottom - rows, middle + half, bottom)


def _draw_wonder(canvas: Canvas, text: Text, began: float, ends: float) -> None:
    _begin(canvas, legend.DISCS)
    canvas.towers(tower(legend.DISCS))
    text.draw(canvas, began, ends, None)
    if canvas.look.sparkles:
        draw_fireworks(canvas, began, NOWHERE, 2)


def _draw_watch(canvas: Canvas, state: State, text: Text | None, began: float, ends: float) -> None:
    _begin(canvas, legend.DISCS, still=False)
    moves = legend.moves_made(state, canvas.now)
    next_second = canvas.now + (moves + 1 - legend.seconds_elapsed(state, canvas.now))
    canvas.changes_at(next_second + 1e-4)
    flown = canvas.progress(next_second - FLIGHT_SECONDS, next_second, RATE)
    towers, move = legend.position_and_next_move(moves)
    draw_flight(canvas, towers, move, flown)
    if not canvas.layout.lane:
        canvas.focus = canvas.layout.middle(0)
    elif flown is None:
        left = legend.solution(legend.DISCS).move(moves).target if moves else move.source
        fetch(canvas, left, move.source, next_second - 1, next_second - FLIGHT_SECONDS)
    if text:
        text.draw(canvas, began, ends, None)
    else:
        headline(canvas, "each_second", color=None)


def _begin(canvas: Canvas, discs: int, still: bool = True) -> None:
    canvas.layout, canvas.goals = _layout(canvas.look, discs, still), (legend.PEGS - 1,)
    canvas.focus = canvas.layout.middle(0)


@lru_cache(maxsize=8)
def _layout(look: Look, discs: int, still: bool) -> Layout:
    known = look.layout(FIRST_DISCS, legend.PEGS)
    if discs == FIRST_DISCS or not isinstance(known, Towers) or known.room < 7:
        return look.layout(discs, legend.PEGS)
    size = known.width, known.height
    return Piles(discs, size, Footing(look.smooth), still, known.lane)
