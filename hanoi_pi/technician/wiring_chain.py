"""The chain of panels, as the visitor sees it: in text, and as part of the page."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist

from hanoi_pi.hardware.settings import PanelSettings
from hanoi_pi.technician.wiring import Chain

DATA, POWER = "#0072b2", "#d55e00"
Point = tuple[float, float]


def as_lines(chain: Chain) -> Iterator[str]:
    xs, ys = (sorted({getattr(panel, axis) for panel in chain.panels}) for axis in "xy")
    cells = [(2 * xs.index(panel.x), 2 * ys.index(panel.y)) for panel in chain.panels]
    marks = {cell: f"[{number}]" for number, cell in enumerate(cells, 1)}
    for (x, y), (to_x, to_y) in pairwise(cells):
        arrow = {(2, 0): "->", (-2, 0): "<-", (0, 2): "v", (0, -2): "^"}.get((to_x - x, to_y - y))
        if arrow:
            marks[(x + to_x) // 2, (y + to_y) // 2] = arrow
    widths = [len(f"[{len(cells)}]"), 2] * len(xs)
    for y in range(2 * len(ys) - 1):
        row = (marks.get((x, y), "").center(width) for x, width in enumerate(widths))
        yield f"  {''.join(row)}".rstrip()
    for number, panel in enumerate(chain.panels if chain.are_strips else (), 1):
        path = f"snaking in {panel.along}" if panel.serpentine else f"in {panel.along}"
        corner, size = panel.first.replace("-", " "), f"{panel.width}x{panel.height}"
        yield f"  {number:>2}: {size}, data in at its {corner}, {path}"


def _ends(panel: PanelSettings, is_strip: bool) -> Sequence[Point]:
    """Where data enters, ends its first line of LEDs, and leaves."""
    if not is_strip:
        return [(panel.x + panel.width / 2, panel.y + panel.height / 2)] * 3
    inset = min(panel.width, panel.height) / 7
    xs = [panel.x + inset, panel.x + panel.width - inset][:: 1 if "left" in panel.first else -1]
    ys = [panel.y + inset, panel.y + panel.height - inset][:: 1 if "top" in panel.first else -1]
    in_rows = panel.along == "rows"
    comes_back = panel.serpentine and (panel.height if in_rows else panel.width) % 2 == 0
    turn, back = ((xs[1], ys[0]), (xs[0], ys[1]))[:: 1 if in_rows else -1]
    return (xs[0], ys[0]), turn, back if comes_back else (xs[1], ys[1])


def _arrow(start: Point, end: Point, style: str) -> str:
    line = "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*start, *end)
    return f'<path d="{line}" stroke="{DATA}" marker-end="url(#head)" {style}/>'


def as_shapes(chain: Chain, left: float, top: float, room: Point) -> tuple[list[str], Point]:
    """SVG elements within that room, and the size that they take."""
    scale = min(room[0] / chain.size[0], room[1] / chain.size[1])

    def at(point: Point) -> Point:
        return left + point[0] * scale, top + point[1] * scale

    boxes = [
        '<marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="5" markerHeight="5" '
        f'orient="auto"><path d="M0 0L8 4L0 8z" fill="{DATA}"/></marker>'
    ]
    arrows, marks = [], []
    ends = [[at(point) for point in _ends(panel, chain.are_strips)] for panel in chain.panels]
    for number, (panel, (entry, turn, _)) in enumerate(zip(chain.panels, ends, strict=True), 1):
        (x, y), width, height = at((panel.x, panel.y)), panel.width * scale, panel.height * scale
        size = min(18, width / 3, height / 3)
        boxes.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
            'fill="#f4f4f4" stroke="#777"/>'
        )
        marks.append(
            f'<text x="{x + width / 2:.1f}" y="{y + height / 2 + size / 3:.1f}" '
            f'text-anchor="middle" font-size="{size:.1f}" font-weight="bold" '
            f'stroke="#f4f4f4" stroke-width="5" paint-order="stroke">{number}</text>'
        )
        if chain.are_strips:
            arrows.append(_arrow(entry, turn, 'stroke-width="2"'))
        if number in chain.feeds:
            dot = entry if chain.are_strips else (x + width / 6, y + height / 6)
            marks.append(
                f'<circle cx="{dot[0]:.1f}" cy="{dot[1]:.1f}" r="{size / 3:.1f}" fill="{POWER}"/>'
            )
    # An arrow stops short of the dot or the number that it leads to.
    gap = (
        scale * min(chain.panels[0].width, chain.panels[0].height) / (12 if chain.are_strips else 4)
    )
    for (*_, start), (end, *_) in pairwise(ends):
        dx, dy = ((b - a) * gap / dist(start, end) for a, b in zip(start, end, strict=True))
        style = 'stroke-width="1.5" stroke-dasharray="4 3"'
        arrows.append(_arrow((start[0] + dx, start[1] + dy), (end[0] - dx, end[1] - dy), style))
    return [*boxes, *arrows, *marks], (chain.size[0] * scale, chain.size[1] * scale)
