"""The operator's title in a font of their own."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

TALLEST = 16
# No font has this character, so it shows what the font draws for one that it lacks.
NONCHARACTER = "\U0010ffff"


class TitleError(ValueError):
    pass


def render_title(title: str, font_file: bytes, panel_height: int) -> Image.Image:
    """A mask of the title, as large as suits the panel."""
    rows = min(panel_height, max(8, panel_height // 3), TALLEST)
    sizes = [font for size in range(2 * rows, 0, -1) if (font := _font(font_file, size))]
    if not sizes:
        raise TitleError(f"this is no font, or has no size that fits {rows} rows of LEDs.")
    if lacking := _lacking(sizes[0], title):
        raise TitleError(
            f"this font has no {' '.join(lacking)}; name another, or change the title."
        )
    for font in sizes:
        mask = _mask(font, title)
        if 0 < mask.height <= rows:
            return mask
    raise TitleError(f"its letters do not fit {rows} rows of LEDs.")


def _font(font_file: bytes, size: int) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(BytesIO(font_file), size, layout_engine=ImageFont.Layout.BASIC)
    except (OSError, ValueError):
        return None  # a bitmap font loads at its own sizes only


def _lacking(font: ImageFont.FreeTypeFont, title: str) -> list[str]:
    placeholder = _mask(font, NONCHARACTER)
    letters = dict.fromkeys("".join(title.split()))
    return [letter for letter in letters if _mask(font, letter) == placeholder]


def _mask(font: ImageFont.FreeTypeFont, text: str) -> Image.Image:
    left, top, right, bottom = map(int, font.getbbox(text, mode="1"))
    image = Image.new("1", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(image).text((-left, -top), text, font=font, fill=1)
    return image.crop(image.getbbox() or (0, 0, 0, 0)).convert("L")
