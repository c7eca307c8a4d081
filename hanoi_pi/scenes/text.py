"""Words on the panel. They come in pages where they can: scrolling is slow and flickers."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image

from hanoi_pi.scenes import ink
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.geometry import Box, Size
from hanoi_pi.scenes.glyphs import SMALL, TALL

Words = tuple[str, ...]

# Under six steps a second, so that no text on any panel can break the flash rule.
SCROLL_SECONDS_A_LED = 0.18
SCROLL_REST_SECONDS = 0.6
PAGE_SECONDS = 1.5
LINE_GAP = 1
LARGEST_SCALE = 2


def missing_characters(text: str) -> str:
    lacking = (char for char in text if not all(c in SMALL or c in TALL for c in char.upper()))
    return "".join(dict.fromkeys(lacking))


@lru_cache(maxsize=64)
def render(line: str) -> Image.Image:
    """A mask of one line. Digits stand tall beside Japanese."""
    japanese = any(char not in SMALL for char in line.upper())
    fonts = SMALL | TALL if japanese else SMALL
    glyphs = [fonts[char] for char in line.upper()]
    height = max(map(len, glyphs))
    padded = [("." * len(glyph[0]),) * (height - len(glyph)) + glyph for glyph in glyphs]
    rows = [".".join(row) for row in zip(*padded, strict=True)]
    levels = bytes(255 * (dot == "#") for row in rows for dot in row)
    return Image.frombytes("L", (len(rows[0]), height), levels)


@lru_cache(maxsize=16)
def paginate(words: Words, size: Size) -> tuple[Image.Image, ...]:
    """Masks of the pages, in larger letters if one page still holds everything."""
    width, height = size
    for scale in range(LARGEST_SCALE, 1, -1):
        page, *more = _pages(words, (width // scale, height // scale))
        larger = page.width * scale, page.height * scale
        if not more and larger[0] <= width and larger[1] <= height:
            return (page.resize(larger, Image.Resampling.NEAREST),)
    return _pages(words, size)


def fits(pages: Sequence[Image.Image], size: Size) -> bool:
    """Whether the pages need no scrolling and no cropping."""
    return all(page.width <= size[0] and page.height <= size[1] for page in pages)


def reading_seconds(pages: Sequence[Image.Image], width: int) -> float:
    return sum(_page_seconds(page, width) for page in pages)


def draw_pages(
    canvas: Canvas, pages: Sequence[Image.Image], box: Box, began: float, ends: float
) -> None:
    """Shows each page in turn. Scrolling keeps its speed; the time left is shared out."""
    width = box[2] - box[0]
    spare = (ends - began - reading_seconds(pages, width)) / len(pages)
    for page in pages:
        page_ends = began + _page_seconds(page, width) + spare
        if canvas.during(began, page_ends):
            draw_mask(canvas, page, box, _scrolled(canvas, page.width - width, began))
        began = page_ends


def draw_mask(canvas: Canvas, mask: Image.Image, box: Box, scroll: int = 0) -> None:
    left, top, right, bottom = box
    x = left + max(0, (right - left - mask.width) // 2) - scroll
    y = top + (bottom - top - mask.height + 1) // 2
    canvas.image.paste(ink.TEXT, (x, y), mask)


def _page_seconds(page: Image.Image, width: int) -> float:
    return PAGE_SECONDS + max(0, page.width - width) * SCROLL_SECONDS_A_LED


def _scrolled(canvas: Canvas, overflow: int, began: float) -> int:
    starts = began + SCROLL_REST_SECONDS
    if overflow <= 0 or canvas.now >= starts + overflow * SCROLL_SECONDS_A_LED:
        return max(0, overflow)
    return max(0, canvas.beat(starts, SCROLL_SECONDS_A_LED) + 1)


def _pages(words: Words, size: Size) -> tuple[Image.Image, ...]:
    pages: list[Image.Image] = []
    for line in map(render, _lines(words, size[0])):
        stacked = _stacked(pages[-1], line) if pages else None
        if stacked and fits([stacked], size):
            pages[-1] = stacked
        else:
            pages.append(line)
    return tuple(pages)


def _lines(words: Words, width: int) -> list[str]:
    """A word carries its own leading space or line break, if it has one; Japanese has none."""
    lines: list[str] = []
    for word in words:
        if lines and word[0] != "\n" and render(lines[-1] + word).width <= width:
            lines[-1] += word
        else:
            lines.append(word.strip())
    return lines


def _stacked(upper: Image.Image, lower: Image.Image) -> Image.Image:
    width = max(upper.width, lower.width)
    page = Image.new("L", (width, upper.height + LINE_GAP + lower.height))
    page.paste(upper, ((width - upper.width) // 2, 0))
    page.paste(lower, ((width - lower.width) // 2, upper.height + LINE_GAP))
    return page
