"""The idle exhibit: an invitation, an offer, a demonstration or the legend."""

from collections.abc import Sequence
from math import pi, sin

from PIL import Image

from hanoi_pi.exhibit import idle, legend
from hanoi_pi.exhibit.faults import FaultCode
from hanoi_pi.exhibit.state import Attract, State
from hanoi_pi.puzzle import Position
from hanoi_pi.scenes import ink, messages, text
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.geometry import Layout, layout_for
from hanoi_pi.scenes.overlays import draw_badge, draw_counter
from hanoi_pi.scenes.show import draw_playback
from hanoi_pi.scenes.towers import along, draw_disc, draw_flight, draw_towers

SETTINGS_BADGE = "E1"
HOP_CYCLE_SECONDS = 3.0
HOP_SECONDS = 0.9
HOP_STEPS = 12
TOWER_SECONDS = 12.0
LEGEND_FLIGHT_SECONDS = 0.6


def draw_attract(canvas: Canvas, state: State, attract: Attract) -> None:
    puzzle, discs = state.options.puzzle, idle.next_discs(state)
    layout = layout_for(discs, puzzle.pegs, canvas.look.size)
    towers = puzzle.solution(discs).start
    if attract.demo:
        draw_playback(canvas, layout, attract.demo)
    elif legend.is_showing(state):
        _draw_legend(canvas, state, attract.began)
    elif attract.offer:
        _draw_invitation(canvas, layout, towers, puzzle.source, attract.began)
        if attract.offer.grown:
            draw_badge(canvas, layout, "+1", puzzle.source, attract.began)
    elif state.options.show.attract == "invite":
        _draw_invitation(canvas, layout, towers, puzzle.source, attract.began)
        _draw_title(canvas, layout, state.options.show.title, attract.began)
    else:
        draw_towers(canvas, layout, towers)
    if state.has_fault(FaultCode.SETTINGS):
        draw_badge(canvas, layout, SETTINGS_BADGE, puzzle.source, attract.began)


def draw_closed(canvas: Canvas, state: State) -> None:
    puzzle = state.options.puzzle
    if state.options.hours.when_closed == "dim":
        layout = layout_for(puzzle.discs, puzzle.pegs, canvas.look.size)
        draw_towers(canvas, layout, puzzle.solution(puzzle.discs).start)


def _draw_invitation(
    canvas: Canvas, layout: Layout, towers: Position, peg: int, began: float
) -> None:
    """Now and then the smallest disc hops, as if eager to go."""
    lands = canvas.cycle(began, HOP_CYCLE_SECONDS) + HOP_CYCLE_SECONDS
    if not canvas.during(lands - HOP_SECONDS, lands):
        draw_towers(canvas, layout, towers)
        return
    hop = (canvas.beat(lands - HOP_SECONDS, HOP_SECONDS / HOP_STEPS) + 0.5) / HOP_STEPS
    path = layout.seat(1, peg, len(towers[peg]) - 1), layout.hover(1, peg)
    draw_towers(canvas, layout, towers, peg)
    draw_disc(canvas, layout, 1, along(path, 0.75 * sin(pi * hop)))


def _draw_title(canvas: Canvas, layout: Layout, title: str, began: float) -> None:
    if not title.strip():
        return
    words = tuple(f" {word}" for word in title.split())
    sky = layout.width, layout.hover(1, 0)[1] - 1
    own = canvas.look.title
    pages = (own,) if own else text.paginate(words, sky)
    if all(page.height <= sky[1] for page in pages):
        _draw_above(canvas, pages, sky[1], began)
    else:
        _draw_between(canvas, (own,) if own else text.paginate(words, canvas.look.size), began)


def _draw_legend(canvas: Canvas, state: State, began: float) -> None:
    layout = layout_for(legend.DISCS, legend.PEGS, canvas.look.size)
    language, moves = state.options.show.language, legend.moves_made(state, canvas.now)
    next_second = canvas.now + (moves + 1 - legend.seconds_elapsed(state, canvas.now))
    canvas.changes_at(next_second + 1e-4)
    flown = canvas.progress(next_second - LEGEND_FLIGHT_SECONDS, next_second)
    draw_flight(canvas, layout, *legend.position_and_next_move(moves), flown)
    draw_counter(canvas, layout, moves, legend.MOVES)
    told = (
        messages.moves_made(moves, language),
        messages.years_left(legend.years_left(moves), language),
    )
    size = canvas.look.size
    _draw_between(
        canvas, [page for forms in told for page in messages.pages_for(forms, size)], began
    )


def _draw_above(canvas: Canvas, pages: Sequence[Image.Image], rows: int, began: float) -> None:
    width = canvas.look.size[0]
    seconds = text.reading_seconds(pages, width) + 1
    cycle = canvas.cycle(began, seconds)
    text.draw_pages(canvas, pages, (0, 0, width, rows), cycle, cycle + seconds)


def _draw_between(canvas: Canvas, pages: Sequence[Image.Image], began: float) -> None:
    """The pages take turns with the towers."""
    # Rounded, so that a number's changing width does not shift the cycle.
    seconds = 4 * (text.reading_seconds(pages, canvas.look.size[0]) // 4 + 1)
    opens = canvas.cycle(began, TOWER_SECONDS + seconds) + TOWER_SECONDS
    if canvas.during(opens, opens + seconds):
        panel = 0, 0, *canvas.look.size
        canvas.fill(panel, ink.DARK)
        text.draw_pages(canvas, pages, panel, opens, opens + seconds)
