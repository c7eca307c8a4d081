"""A wiring sheet as text, and as a page of A4."""

import textwrap
from html import escape

from hanoi_pi.hardware.pinout import pin_names
from hanoi_pi.technician.wiring import GROUND, Chain, Sheet
from hanoi_pi.technician.wiring_chain import DATA, POWER, as_lines, as_shapes

TEXT_WIDTH = 79
PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 840, 1188, 48
TOP, PITCH, LINE = 120, 26, 17
MIDDLE = PAGE_WIDTH // 2
LABEL_COLUMNS, NOTE_COLUMNS, LEGEND_COLUMNS = 36, 88, 34
INDENT, CHAIN_ROOM = MARGIN + 140, (350, 170)


def _paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, TEXT_WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _feeds(sheet: Sheet, chain: Chain) -> str:
    if len(chain.feeds) == len(chain.panels) > 1:
        return "each panel"
    places = ", ".join(f"number {number}" for number in chain.feeds)
    return f"{places}, and further along: see Feeds" if "Feeds" in sheet.notes else places


def as_text(sheet: Sheet) -> str:
    lines = [sheet.title, ""]
    lines.append("Header pin  BCM     Goes to" if sheet.wires else "Nothing is on the header.")
    lines += [f"{wire.pin:>10}  {wire.name:<6}  {wire.goes_to}" for wire in sheet.wires]
    if sheet.chain:
        lines += [
            "",
            "Chain, as the visitor sees it. Data goes to number 1:",
            *as_lines(sheet.chain),
        ]
        lines.append(_paragraph(f"Feed 5 V and ground at {_feeds(sheet, sheet.chain)}."))
    for topic, note in sheet.notes.items():
        lines += ["", _paragraph(f"{topic}: {note}")]
    return "\n".join([*lines, "", "Parts:", *(_paragraph(f"  - {p}", "    ") for p in sheet.parts)])


def _text(x: float, y: float, words: str, style: str = "") -> str:
    printable = "".join(letter if letter.isprintable() else "?" for letter in words)
    return f'<text x="{x}" y="{y}" {style}>{escape(printable)}</text>'


def _color(name: str) -> str:
    if name.startswith("GPIO"):
        return DATA
    return "#000" if name == GROUND else POWER


def _pin(pin: int, goes_to: str | None) -> list[str]:
    """Used pins are filled, so that the page still reads in black and white."""
    name, side = pin_names()[pin], -1 if pin % 2 else 1
    x, y = MIDDLE + side * PITCH // 2, TOP + (pin - 1) // 2 * PITCH
    outwards = f'text-anchor="{"end" if side < 0 else "start"}"'
    ink, fill = (_color(name), _color(name)) if goes_to else ("#777", "#fff")
    corner = 2 if pin == 1 else 12
    parts = [
        f'<rect x="{x - 12}" y="{y - 12}" width="24" height="24" rx="{corner}" '
        f'fill="{fill}" stroke="{ink}"/>',
        _text(x, y + 4, str(pin), f'text-anchor="middle" fill="{"#fff" if goes_to else ink}"'),
        _text(x + side * 26, y + 4, name, f'{outwards} fill="{ink}"'),
    ]
    if goes_to:
        parts.append(
            f'<path d="M{x + side * 84} {y}h{side * 20}" stroke="{ink}" stroke-width="3"/>'
        )
        lines = textwrap.wrap(goes_to, LABEL_COLUMNS)
        first = y + 4 - 7 * (len(lines) - 1)
        parts += [
            _text(x + side * 110, first + 14 * row, line, outwards)
            for row, line in enumerate(lines)
        ]
    return parts


def _below_the_header(sheet: Sheet) -> tuple[list[str], float]:
    """The elements, and where they end."""
    parts: list[str] = []
    y: float = TOP + 20 * PITCH + 20
    if chain := sheet.chain:
        shapes, (width, height) = as_shapes(chain, INDENT, y - 10, CHAIN_ROOM)
        legend = "As the visitor sees it. Data goes to number 1, and on along the dashed arrows. "
        if chain.are_strips:
            legend += "A solid arrow is a panel's first line of LEDs. "
        lines = textwrap.wrap(f"{legend}Feed 5 V and ground at each orange dot.", LEGEND_COLUMNS)
        left = INDENT + round(width) + 20
        parts += [_text(MARGIN, y, "Chain", 'font-weight="bold"'), *shapes]
        parts += [_text(left, y + LINE * row, line) for row, line in enumerate(lines)]
        y += round(max(height, LINE * len(lines))) + LINE
    for topic, note in (sheet.notes | {"Parts": f"{'; '.join(sheet.parts)}."}).items():
        parts.append(_text(MARGIN, y, topic, 'font-weight="bold"'))
        for line in textwrap.wrap(note, NOTE_COLUMNS):
            parts.append(_text(INDENT, y, line))
            y += LINE
        y += LINE // 2
    return parts, y


def as_svg(sheet: Sheet) -> str:
    wired = {wire.pin: wire.goes_to for wire in sheet.wires}
    below, bottom = _below_the_header(sheet)
    # A long sheet is printed smaller, on the one page.
    height = max(PAGE_HEIGHT, bottom + MARGIN // 2)
    centred = 'text-anchor="middle"'
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm" '
        f'viewBox="0 0 {PAGE_WIDTH} {height}" font-family="sans-serif" font-size="13">',
        f"<title>{escape(sheet.title)}</title>",
        f'<rect width="{PAGE_WIDTH}" height="{height}" fill="#fff"/>',
        _text(MIDDLE, 56, sheet.title, f'{centred} font-size="22" font-weight="bold"'),
        _text(
            MIDDLE, 82, "The header from above, with the edge of the board on the right", centred
        ),
        f'<rect x="{MIDDLE - PITCH - 3}" y="{TOP - 18}" width="{2 * PITCH + 6}" '
        f'height="{20 * PITCH + 6}" rx="4" fill="#eee" stroke="#777"/>',
        *(part for pin in pin_names() for part in _pin(pin, wired.get(pin))),
        *below,
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
