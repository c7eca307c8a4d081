"""Never big on small: a drop is refused, in a game or to show the rule."""

from math import cos, pi

from hanoi_pi.puzzle import Position
from hanoi_pi.scenes import shapes
from hanoi_pi.scenes.canvas import GREEN, RED, Canvas
from hanoi_pi.scenes.geometry import SHALLOW, Box, grown, shifted
from hanoi_pi.scenes.motion import aloft, top_of
from hanoi_pi.scenes.timeline import BLINK_SECONDS
from hanoi_pi.scenes.words import announce, beside, headline

BUMP_SECONDS = 1.0
REFUSAL_SECONDS = 2.5
RULE_WIDTH = 31


def draw_refusal(
    canvas: Canvas,
    towers: Position,
    source: int | None,
    peg: int,
    began: float,
    ends: float,
    why: str = "too_big",
) -> None:
    """The disc bumps on the one in its way, beside a cross; then a word says why."""
    layout, color = canvas.layout, canvas.look.color
    disc = None if source is None else towers[source][-1]
    towers = tuple(discs[:-1] if n == source else discs for n, discs in enumerate(towers))
    blocker = towers[peg][-1] if disc and towers[peg] and towers[peg][-1] < disc else None
    bumping = canvas.progress(began, began + BUMP_SECONDS)
    row = top_of(layout, towers, peg)
    # On the strip the cross comes between them, and nothing need blink.
    barred = disc and not color and layout.height == SHALLOW and layout.room >= 7 and row >= 5
    lit = barred or bumping is None or canvas.beat(began, BUMP_SECONDS / 5) != 2
    canvas.towers(towers, peg if blocker and not (lit or color) else None)
    canvas.focus = layout.middle(peg)
    if blocker and color and lit:
        seat = layout.seat(blocker, peg, len(towers[peg]) - 1)
        canvas.put(canvas.look.theme.disc, grown(seat, 1 if layout.room >= 14 else 0), RED)
        canvas.disc(blocker, seat, 1 if layout.room >= 14 else 0.4)
    hover = aloft(layout, disc or 1, peg, 2)
    if blocker and not color:
        middle = layout.middle(peg)  # the pole or the flag would join the discs into one shape
        canvas.clear((middle - 1.5, layout.header, middle + 1.5, row + (not lit)))
    said = began + min(BUMP_SECONDS, (ends - began) / 2)
    wordy = disc and not layout.header and canvas.during(said, ends)
    if not wordy:
        jolted = canvas.during(began, began + BLINK_SECONDS)
        if disc and barred:
            _draw_barred(canvas, disc, peg, row, jolted)
            return
        canvas.sign(shapes.cross, _cross(canvas, peg, hover if disc else None, jolted), RED)
    if disc:
        # It ends aloft, or it would seem to have landed after all.
        rebound = 1 if bumping is None else abs(cos(2 * pi * bumping))
        canvas.disc_in_air(disc, shifted(hover, 0, (1 - rebound) * max(0, row - hover[3] - 1)))
    name = why if blocker else "not_there"
    if wordy:
        announce(canvas, name, said, ends, beside(canvas, peg), color=RED)
    else:
        headline(canvas, name, color=RED)


def has_room_for_rule(canvas: Canvas) -> bool:
    return canvas.look.size[0] >= RULE_WIDTH and canvas.layout.shown > 1


def draw_right_and_wrong(canvas: Canvas, began: float, ends: float) -> None:
    """Small on big with a tick, and big on small with a cross: side by side, or in turn."""
    width, height = canvas.framed().size
    header, canvas.saucer = canvas.layout.header, False
    canvas.clear((0, header, width, height))
    unit = max(1, min(width // RULE_WIDTH, height // 8))
    left, top = (width - RULE_WIDTH * unit) // 2, (height + header - 5 * unit) // 2
    if left < 0:
        page, left = canvas.beat(began, (ends - began) / 4), (width - 7) // 2
        if page % 2:
            mark, color = (shapes.tick, GREEN) if page == 1 else (shapes.cross, RED)
            canvas.put(
                mark, (left, top - (page > 1), left + 7, top + 5 + (page > 1)), color, crisp=True
            )
            return
        for y, disc in zip((top + 1, top + 4), (2, 1) if page else (1, 2), strict=True):
            inset = 2 * (disc == 1)
            canvas.disc(disc, (left + inset, y, left + 7 - inset, y + 2))
        return

    def box(x: int, y: int, across: int, down: int) -> Box:
        return left + x * unit, top + y * unit, left + (x + across) * unit, top + (y + down) * unit

    for x, discs in ((0, (1, 2)), (18, (2, 1))):
        for y, disc in zip((0 + canvas.look.color, 3), discs, strict=True):
            inset = 2 * (disc == 1)
            canvas.disc(disc, box(x + inset, y, 7 - 2 * inset, 2))
    canvas.put(shapes.tick, box(8, 0, 7, 5), GREEN, crisp=True)
    canvas.put(shapes.cross, box(26, 0, 5, 5), RED, crisp=True)


def _draw_barred(canvas: Canvas, disc: int, peg: int, row: float, jolted: bool) -> None:
    """A cross between the disc and its place. Beside them, it would be blamed on a neighbour."""
    left, right = canvas.layout.span(peg, 3)
    top, box = max(2, row - 4), canvas.layout.hover(disc, peg)
    canvas.bare(peg, row)
    canvas.put(shapes.cross, (left + jolted, top, right + jolted, top + 3), RED)
    canvas.disc(disc, shifted(box, 0, top - 2 - box[1]))


def _cross(canvas: Canvas, peg: int, disc: Box | None, jolted: bool) -> Box:
    """Over the peg, or beside a disc there. The jolt makes a repeated press show at once."""
    layout = canvas.layout
    rows = min(layout.height, max(5, layout.room // 3 | 1) if layout.room >= 7 else 3)
    middle, inwards = layout.middle(peg), -1 if peg == layout.pegs - 1 else 1
    if disc:
        inwards = -1 if peg + 1 in canvas.goals and peg else inwards  # away from the flag
        middle += inwards * ((disc[2] - disc[0] + rows) / 2 + 1)
    left, top = middle - rows / 2 + inwards * jolted, max(layout.header, layout.skyline - rows - 1)
    return left, top, left + rows, top + rows
