"""Discs at rest, in flight and as ghosts."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from PIL import Image

from hanoi_pi.exhibit.state import Glide
from hanoi_pi.puzzle import Move, Position
from hanoi_pi.scenes import ink
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.geometry import Box, Compact, Layout

BLINK_SECONDS = 0.25
# Lifting and dropping are short ways, and would be missed at the crossing's speed.
VERTICAL_WEIGHT = 2.0
HEAD_START = 0.35


def draw_towers(
    canvas: Canvas, layout: Layout, towers: Position, without_top_of: int | None = None
) -> None:
    canvas.start_from(_standing(layout, canvas.look.color, towers, without_top_of))


def draw_disc(canvas: Canvas, layout: Layout, disc: int, box: Box) -> None:
    if disc <= layout.shown:
        canvas.fill(box, ink.disc_ink(disc))


def draw_ghost(canvas: Canvas, layout: Layout, disc: int, box: Box) -> None:
    """A disc that is not there: dim in colour, else hollow, or blinking if too small for that."""
    left, top, right, bottom = box
    if disc > layout.shown:
        return
    if canvas.look.color:
        canvas.fill(box, ink.ghost_ink(disc))
    elif right - left >= 3:
        canvas.fill(box, ink.ghost_ink(disc))
        rim = 1 if bottom - top >= 3 else 0
        canvas.fill((left + 1, top + rim, right - 1, bottom - rim), ink.DARK)
    elif canvas.beat(0.0, BLINK_SECONDS) % 2:
        canvas.fill(box, ink.ghost_ink(disc))


def flight_path(layout: Layout, towers: Position, move: Move) -> tuple[Box, ...]:
    """Lift, cross, drop: the corners of a move that is yet to be made in `towers`."""
    return _path(layout, move, len(towers[move.source]) - 1, _level(towers, move))


def draw_flight(
    canvas: Canvas, layout: Layout, towers: Position, move: Move, progress: float | None
) -> None:
    """The towers, with `move` under way if `progress` is given."""
    draw_towers(canvas, layout, towers, None if progress is None else move.source)
    if progress is not None:
        draw_disc(canvas, layout, move.disc, along(flight_path(layout, towers, move), progress))


def draw_glide(canvas: Canvas, layout: Layout, towers: Position, glide: Glide | None) -> bool:
    """The towers, with the disc that moved last still arriving. False once it has arrived."""
    if glide is None or (progress := canvas.progress(glide.began, glide.ends)) is None:
        return False
    move = glide.move
    path = _path(layout, move, len(towers[move.source]), len(towers[move.target]) - 1)
    box = answering(path[1:], progress) if glide.from_hand else along(path, progress)
    draw_towers(canvas, layout, towers, move.target)
    draw_disc(canvas, layout, move.disc, box)
    return True


def along(path: Sequence[Box], progress: float) -> Box:
    """The box at `progress` along a path, easing off a little at both ends."""
    eased = (progress + progress * progress * (3 - 2 * progress)) / 2
    lengths = [abs(b[0] - a[0]) + VERTICAL_WEIGHT * abs(b[1] - a[1]) for a, b in pairwise(path)]
    distance = eased * sum(lengths)
    for index, length in enumerate(lengths):
        if distance < length:
            return _between(path[index], path[index + 1], distance / length)
        distance -= length
    return path[-1]


def answering(path: Sequence[Box], progress: float) -> Box:
    """Like `along`, with a head start, so that the very first frame answers a press."""
    box = along(path, HEAD_START + (1 - HEAD_START) * progress)
    return path[-1] if box == path[0] else box


def shifted(box: Box, right: int, down: int) -> Box:
    return box[0] + right, box[1] + down, box[2] + right, box[3] + down


def _between(a: Box, b: Box, share: float) -> Box:
    moved = round((b[0] - a[0]) * share), round((b[1] - a[1]) * share)
    return shifted(a, *moved)


def _level(towers: Position, move: Move) -> int:
    return len(towers[move.target]) - (move.source == move.target)


def _path(layout: Layout, move: Move, source_level: int, target_level: int) -> tuple[Box, ...]:
    disc, source, target = move
    return (
        layout.seat(disc, source, source_level),
        layout.hover(disc, source),
        layout.hover(disc, target),
        layout.seat(disc, target, target_level),
    )


@lru_cache(maxsize=4)
def _standing(
    layout: Layout, color: bool, towers: Position, without_top_of: int | None
) -> Image.Image:
    image = _scenery(layout, color).copy()
    for peg, discs in enumerate(towers):
        standing = len(discs) - (peg == without_top_of)
        for level in range(max(0, len(discs) - layout.shown), standing):
            if discs[level] <= layout.shown:
                image.paste(ink.disc_ink(discs[level]), layout.seat(discs[level], peg, level))
    return image


@lru_cache(maxsize=4)
def _scenery(layout: Layout, color: bool) -> Image.Image:
    image = Image.new("L", (layout.width, layout.height))
    if color and isinstance(layout, Compact):
        for peg in range(layout.pegs):
            for disc in range(1, layout.shown + 1):
                image.paste(ink.FAINT, layout.seat(disc, peg, 0))
    for pole in layout.poles if color else layout.mono_poles:
        image.paste(ink.POLE, pole)
    return image
