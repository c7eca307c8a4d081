"""The operator's title in a font of their own."""

from collections.abc import Callable

from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

TALLEST = 16
# No font has this character, so it shows what the font draws for one that it lacks.
NONCHARACTER = "\U0010ffff"


class TitleError(ValueError):
    pass


def render_title(
    title: str, font_of_size: Callable[[int], FreeTypeFont | None], panel_height: int
) -> Image.Image:
    """A mask of the title, as large as suits the panel."""
    rows = min(panel_height, max(8, panel_height // 3), TALLEST)
    checked = False
    for font in filter(None, map(font_of_size, range(2 * rows, 0, -1))):
        if not checked and (lacking := _lacking(font, title)):
            raise TitleError(f"this font has no {lacking}; name another, or change the title.")
        checked = True
        if 0 < (mask := _mask(font, title)).height <= rows:
            return mask
    raise TitleError(f"this is no font, or has no size that fits {rows} rows of LEDs.")


def _lacking(font: FreeTypeFont, title: str) -> str:
    placeholder = _mask(font, NONCHARACTER)
    letters = dict.fromkeys("".join(title.split()))
    return " ".join(letter for letter in letters if _mask(font, letter) == placeholder)


def _mask(font: FreeTypeFont, text: str) -> Image.Image:
    left, top, right, bottom = map(int, font.getbbox(text, mode="1"))
    image = Image.new("1", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(image).text((-left, -top), text, font=font, fill=1)
    return image.crop(image.getbbox() or (0, 0, 0, 0)).convert("L")
