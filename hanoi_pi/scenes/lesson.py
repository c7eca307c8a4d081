"""The recursion made visible: a sub-tower is marked, and its ghost goes ahead to its place."""

from hanoi_pi.exhibit.playback import Playback
from hanoi_pi.puzzle import Call, Move, Position
from hanoi_pi.scenes import ink
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.geometry import Box, Layout, Towers
from hanoi_pi.scenes.towers import (
    BLINK_SECONDS,
    along,
    draw_disc,
    draw_ghost,
    draw_towers,
    flight_path,
    shifted,
)

GHOST_LEAVES = 0.2
GHOST_ARRIVES = 0.75


def draw_lesson(canvas: Canvas, layout: Layout, playback: Playback, move: Move) -> None:
    towers, began = playback.towers, playback.begins + playback.rest
    for call in playback.marks:
        ends = began + playback.pace.slowest
        if (progress := canvas.progress(began, ends)) is not None:
            _draw_mark(canvas, layout, towers, call, progress)
            return
        began = ends
    flown = canvas.progress(playback.lifts, playback.lands)
    draw_towers(canvas, layout, towers, None if flown is None else move.source)
    announced = [c for c in playback.calls if flown is not None or c not in playback.marks]
    if announced:
        for disc, level in _places(towers, announced[-1]):
            if level >= len(towers[announced[-1].target]):
                draw_ghost(canvas, layout, disc, layout.seat(disc, announced[-1].target, level))
    if flown is not None:
        draw_disc(canvas, layout, move.disc, along(flight_path(layout, towers, move), flown))


def _draw_mark(
    canvas: Canvas, layout: Layout, towers: Position, call: Call, progress: float
) -> None:
    """The sub-tower rises off the rest as one piece, and its ghost slides across."""
    below = len(towers[call.source]) - (call.largest - call.smallest + 1)
    rest = tuple(discs[:below] if peg == call.source else discs for peg, discs in enumerate(towers))
    draw_towers(canvas, layout, rest)
    rise = 1 if isinstance(layout, Towers) else 0
    slide = min(1.0, (progress - GHOST_LEAVES) / (GHOST_ARRIVES - GHOST_LEAVES))
    marked: list[Box] = []
    for height, (disc, level) in enumerate(_places(towers, call)):
        if disc <= layout.shown:
            start = shifted(layout.seat(disc, call.source, below + height), 0, -rise)
            end = layout.seat(disc, call.target, level)
            marked.append(start)
            if slide > 0:
                over = shifted(end, 0, start[1] - end[1])
                draw_ghost(canvas, layout, disc, along((start, over, end), slide))
    # Where it can neither rise nor turn white, it blinks.
    if rise or canvas.look.color or canvas.beat(0.0, BLINK_SECONDS) % 2 == 0:
        for box in marked:
            canvas.fill(box, ink.MARK)


def _places(towers: Position, call: Call) -> list[tuple[int, int]]:
    """Each disc of the sub-tower, bottom first, with its level once it has arrived."""
    base = sum(disc > call.largest for disc in towers[call.target])
    discs = range(call.largest, call.smallest - 1, -1)
    return [(disc, base + height) for height, disc in enumerate(discs)]
