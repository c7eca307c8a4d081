"""The show, and the finale after a show or a game."""

from math import inf

from hanoi_pi.exhibit.playback import Playback
from hanoi_pi.exhibit.state import Finale, Show, State
from hanoi_pi.scenes import ink, messages, text
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.geometry import Layout, layout_for
from hanoi_pi.scenes.lesson import draw_lesson
from hanoi_pi.scenes.overlays import draw_counter, draw_fuse
from hanoi_pi.scenes.towers import draw_flight, draw_glide, draw_towers

ANSWER_SECONDS = 0.2
ADMIRE_SECONDS = 1.0


def draw_playback(canvas: Canvas, layout: Layout, playback: Playback) -> None:
    canvas.changes_at(playback.lands)
    if playback.move is None:
        draw_towers(canvas, layout, playback.towers)
    elif playback.calls:
        draw_lesson(canvas, layout, playback, playback.move)
    else:
        progress = canvas.progress(playback.lifts, playback.lands)
        draw_flight(canvas, layout, playback.towers, playback.move, progress)


def draw_show(canvas: Canvas, state: State, show: Show) -> None:
    layout = layout_for(show.discs, state.options.puzzle.pegs, canvas.look.size)
    playback = show.playback
    if not draw_glide(canvas, layout, playback.towers, show.glide):
        now, canvas.now = canvas.now, show.clock(canvas.now)
        draw_playback(canvas, layout, playback)
        canvas.now = now
        if show.paused_at is not None:
            canvas.until = inf
    earlier = show.moves - playback.done
    draw_counter(canvas, layout, show.moves, earlier + playback.solution.length)
    if playback.done == 0:
        # The press is answered within the first rest, which then shows the bare starting position.
        draw_fuse(canvas, show.began, show.began + min(ANSWER_SECONDS, playback.rest * 2 / 3))


def draw_finale(canvas: Canvas, state: State, finale: Finale) -> None:
    puzzle, language = state.options.puzzle, state.options.show.language
    width, height = canvas.look.size
    layout = layout_for(finale.discs, puzzle.pegs, canvas.look.size)
    towers = finale.towers(puzzle)
    counts = finale.began + min(ADMIRE_SECONDS, (finale.ends - finale.began) / 4)
    if canvas.during(finale.began, counts):
        if not draw_glide(canvas, layout, towers, finale.glide):
            draw_towers(canvas, layout, towers)
            _draw_glint(canvas, layout, puzzle.target, (finale.began + counts) / 2, counts)
        draw_counter(canvas, layout, finale.moves, finale.best or finale.moves)
        return
    after_game = finale.best is not None
    if finale.best is None:
        forms = messages.solved(finale.moves, language)
    else:
        forms = messages.score(finale.moves, finale.best, language)
    sky = width, layout.skyline - 1
    pages = messages.pages_for(forms[:1], sky, after_game)
    if len(pages) == 1 and text.fits(pages, sky):
        draw_towers(canvas, layout, towers)
        height = sky[1]
    else:
        pages = messages.pages_for(forms, canvas.look.size, after_game)
    text.draw_pages(canvas, pages, (0, 0, width, height), counts, finale.ends)


def _draw_glint(canvas: Canvas, layout: Layout, peg: int, began: float, ends: float) -> None:
    """In colour, a white glint runs up the finished tower."""
    if canvas.look.color and (progress := canvas.progress(began, ends)) is not None:
        level = int(progress * layout.shown)
        canvas.fill(layout.seat(layout.shown - level, peg, level), ink.MARK)
