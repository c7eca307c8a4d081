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
# The towers on the way: with a headline, and without.
ROOMY_STOPS, SHALLOW_STOPS = (4, 5, 10, 20, 30), (4,)
# Up to here, towers are a disc apart, and the time is seen to double.
DOUBLING_STOP = 5
UNITS = {"years": YEAR, "days": 86_400, "minutes": 60, "seconds": 1}
# How the pilot takes the wait.
MOODS = {
    10: figures.TIRED_PILOT,
    20: figures.SLEEPY_PILOT,
    30: figures.OLD_PILOT,
    64: figures.SHOCKED_PILOT,
}
# The columns that the first towers take, where there is no headline.
SHALLOW_PICTURE = 9
DISCS_A_SECOND = 16
GROWING_SECONDS = 1.0
GROWING_STEPS = 4
WATCH_SECONDS = 3.0
FLIGHT_SECONDS = 0.6
RATE = 30


def legend_story(canvas: Canvas, state: State) -> Story:
    turns = range(len(canvas.look.languages))
    return [part for turn in turns for part in _telling(canvas, state, turn)]


def _telling(canvas: Canvas, state: State, turn: int) -> Story:
    look, moves = canvas.look, legend.moves_made(state, canvas.now)
    (width, height), roomy = look.size, bool(canvas.layout.header)
    if roomy:
        side, above = beside(canvas, 0), sky(canvas)
    else:
        side = (SHALLOW_PICTURE + 1, 0, width, height) if width >= 32 else NOWHERE
        above = NOWHERE

    def said(name: str, number: int = 0) -> Forms:
        return wording(look, name, round_number(look, number, turn), turn)

    def told(draw: Callable[..., None], area: Area, forms: Forms, seconds: float = 0) -> Story:
        text = set_text(look, forms, (area,), 1)
        if not (text.fits and len(text.pages) == 1):
            text = set_text(look, forms[:1], (area, (0, 0, width, height)))
        # Rounded, so that a number's changing width seldom shifts the story.
        return [(max(seconds, text.seconds // 1 + 1), partial(draw, text))]

    def timed(discs: int, time: Forms) -> Story:
        """The time stands beside its tower. With no headline, a sentence may say what it is."""
        draw = partial(_draw_timed, canvas, discs)
        if roomy:
            return told(draw, (side[0], height - above[3], width, height), time, WATCH_SECONDS)
        if discs in SHALLOW_STOPS:
            return told(draw, NOWHERE, said("discs", discs)) + told(draw, side, time)
        return told(draw, NOWHERE, (f"{said('take', discs)[0]}\n{time[0]}",))

    def grown(small: int, large: int) -> Story:
        seconds = GROWING_SECONDS + (large - small) / DISCS_A_SECOND
        return [(seconds, partial(_draw_growth, canvas, small, large))]

    story: Story = [(2**FIRST_DISCS, partial(_draw_first, canvas))]
    if roomy:
        story += told(partial(_draw_question, canvas), above, said("how_long"))
    story += timed(FIRST_DISCS, said(*_duration(FIRST_DISCS)))
    stops = ROOMY_STOPS if roomy else SHALLOW_STOPS
    for small, large in pairwise((FIRST_DISCS, *stops)):
        story += grown(small, large) * roomy + timed(large, said(*_duration(large)))
        if large == DOUBLING_STOP:
            story += told(partial(_draw_doubling, canvas), side, said("doubles"))
    story += grown(stops[-1], legend.DISCS)
    years = (said("years", legend.years_left(moves))[0] + "!",)
    if roomy:
        story += timed(legend.DISCS, ("? ? ?",)) + told(partial(_draw_wonder, canvas), side, years)
    else:
        story += timed(legend.DISCS, years)
    watch = partial(_draw_watch, canvas, state)
    wordless: Story = [(WATCH_SECONDS, partial(watch, None))]
    if not moves:
        return story + wordless
    if roomy:
        story += told(watch, above, said("trying"))
    elif width >= 32:
        by_smile = figures.SMILE_WIDTH + 1, *side[1:]
        story += told(partial(_draw_trying, canvas), by_smile, said("trying"))
    return story + wordless + told(watch, above, said("so_far", moves))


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
    if canvas.layout.header:
        _draw_count(canvas, ceil(discs))
    elif width >= 32:  # a bare number would be taken for seconds
        count = set_text(canvas.look, (f"x{ceil(discs)}",), ((width // 2 + 1, 0, width, height),))
        count.draw(canvas, began, ends)


def _draw_count(canvas: Canvas, discs: int) -> None:
    """Beside the tower, which needs every row."""
    left, _, right, _ = beside(canvas, 0)
    caption(canvas, (left, 0, right, canvas.layout.header), "discs", discs, None)


def _draw_timed(canvas: Canvas, discs: int, text: Text, began: float, ends: float) -> None:
    _draw_tall(canvas, discs)
    layout = canvas.layout
    if layout.header and discs in MOODS:
        _draw_count(canvas, discs)
        if figures.has_room_for_pilot(canvas, side := beside(canvas, 0)):
            bob = canvas.beat(began, figures.LIGHTS_SECONDS) % 2
            MOODS[discs].draw(canvas, (side[0] + side[2]) / 2, layout.header + bob * layout.scale)
    else:
        headline(canvas, "take", discs, None)
    text.draw(canvas, began, ends, GOLD if layout.header else None)


def _draw_doubling(canvas: Canvas, text: Text, began: float, ends: float) -> None:
    _draw_tall(canvas, DOUBLING_STOP)
    text.draw(canvas, began, ends, GOLD)


def _draw_trying(canvas: Canvas, text: Text, began: float, ends: float) -> None:
    _draw_tall(canvas, FIRST_DISCS)
    canvas.clear((0, 0, *canvas.look.size))
    figures.draw_smile(canvas, began)
    text.draw(canvas, began, ends, None)


def _draw_tall(canvas: Canvas, discs: float) -> None:
    """A tower that outgrows the panel."""
    _begin(canvas, FIRST_DISCS)
    layout = canvas.layout
    canvas.towers(tower(FIRST_DISCS))
    if discs == FIRST_DISCS and layout.header:
        canvas.clear(beside(canvas, 0))
        return
    canvas.clear((0, 0, layout.width, layout.height))
    canvas.saucer = False
    palette = canvas.look.palette
    for level, box in _rising(canvas, discs) if layout.header else _spreading(layout, discs):
        canvas.ring(box, palette[(FIRST_DISCS - 1 - level) % len(palette)])


def _rising(canvas: Canvas, discs: float) -> Iterator[tuple[int, Box]]:
    """The discs in view. They thin as the tower rises, but it soon leaves by the top."""
    layout = canvas.layout
    _, top, _, bottom = layout.seat(1, 0, 0)
    thinnest = layout.scale if canvas.look.color else 3  # in one colour, a dark row parts them
    pitch = max(thinnest, (bottom - top) * min(1.0, DOUBLING_STOP / discs) ** 0.5)
    middle = layout.middle(0)
    for level in range(min(ceil(discs), ceil(layout.height / pitch))):
        half = 0.5 + max(1, round(layout.room // 2 * (discs - level) / discs))
        top, bottom = (layout.height - round(n * pitch) for n in (level + 1, level))
        yield level, (middle - half, top, middle + half, bottom)


def _spreading(layout: Layout, discs: float) -> Iterator[tuple[int, Box]]:
    """The discs that a shallow panel holds. Once the top is out of sight, the foot spreads."""
    rows, spare = max(1, layout.height // 8), max(0, layout.width - SHALLOW_PICTURE)
    middle = SHALLOW_PICTURE / 2 + int(spare * discs / 400)
    # In stripes, or it would be a brick.
    for level in range(min(round(discs), ceil(layout.height / rows / 2))):
        half = middle - level
        bottom = layout.height - 2 * level * rows
        yield level, (middle - half, bottom - rows, middle + half, bottom)


def _draw_wonder(canvas: Canvas, text: Text, began: float, ends: float) -> None:
    _draw_tall(canvas, legend.DISCS)
    text.draw(canvas, began, ends, None)
    if canvas.look.sparkles:
        draw_fireworks(canvas, began, NOWHERE, 2)


def _draw_watch(canvas: Canvas, state: State, text: Text | None, began: float, ends: float) -> None:
    _begin(canvas, legend.DISCS)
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


def _begin(canvas: Canvas, discs: int) -> None:
    canvas.layout, canvas.goals = _layout(canvas.look, discs), (legend.PEGS - 1,)
    if discs == FIRST_DISCS:
        canvas.space_out(discs)
    canvas.focus = canvas.layout.middle(0)


@lru_cache(maxsize=8)
def _layout(look: Look, discs: int) -> Layout:
    known = look.layout(FIRST_DISCS, legend.PEGS)
    if discs == FIRST_DISCS or not isinstance(known, Towers) or known.room < 7:
        return look.layout(discs, legend.PEGS)
    size = known.width, known.height
    return Piles(discs, size, Footing(look.smooth), known.lane)
