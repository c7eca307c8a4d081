"""Small things drawn over the towers."""

from PIL import ImageChops

from hanoi_pi.scenes import ink, text
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.geometry import Layout

BADGE_CYCLE_SECONDS = 4.0
BADGE_SECONDS = 1.0


def draw_counter(canvas: Canvas, layout: Layout, moves: int, total: int) -> None:
    if not layout.header:
        return
    # Past this the total cannot fit, and may be too long even to print.
    mask = text.render(f"{moves}/{total}") if total < 10**12 else None
    if mask is None or mask.width > layout.width:
        mask = text.render(str(moves))
    if mask.width <= layout.width:
        text.draw_mask(canvas, mask, (0, 0, layout.width, layout.header))


def draw_fuse(canvas: Canvas, began: float, ends: float) -> None:
    """A line along the top edge that burns down from both ends."""
    width = canvas.look.size[0]
    if not canvas.during(began, ends):
        return
    burnt = canvas.beat(began, (ends - began) / ((width + 1) // 2))
    box = burnt, 0, max(burnt, width - burnt), 1
    # Inverted, so that it shows over anything and hides nothing.
    lit = canvas.image.crop(box).point(lambda level: 255 if level else 0)
    canvas.fill(box, ink.DARK)
    canvas.image.paste(ink.ALERT, box, ImageChops.invert(lit))


def draw_badge(canvas: Canvas, layout: Layout, badge: str, beside_peg: int, began: float) -> None:
    """A few letters beside a tower; where there is no room, now and then instead of it."""
    mask = text.render(badge)
    tower_left, tower_right = layout.span(beside_peg, layout.room)
    left, right = max((tower_right, layout.width), (0, tower_left), key=lambda s: s[1] - s[0])
    if right - left > mask.width:
        x = (left + right - mask.width + 1) // 2
        y = max(0, layout.skyline - mask.height - 2)
        canvas.fill((x - 1, y, x + mask.width + 1, y + mask.height + 1), ink.DARK)
        canvas.image.paste(ink.ALERT, (x, y), mask)
        return
    cycle = canvas.cycle(began, BADGE_CYCLE_SECONDS)
    if canvas.during(cycle, cycle + BADGE_SECONDS):
        panel = 0, 0, layout.width, layout.height
        canvas.fill(panel, ink.DARK)
        text.draw_mask(canvas, mask, panel)
