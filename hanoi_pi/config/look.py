"""What the scenes need to know of the settings, with the title's font loaded."""

from functools import partial
from pathlib import Path

from PIL.Image import Image
from PIL.ImageFont import FreeTypeFont, Layout

from hanoi_pi.config.settings import Settings
from hanoi_pi.files import FileError, open_file
from hanoi_pi.scenes.canvas import Look
from hanoi_pi.scenes.text import missing_characters
from hanoi_pi.scenes.title import TitleError, render_title


def look_for(settings: Settings) -> Look:
    display, font = settings.display, settings.show.title_font
    title = " ".join(settings.show.title.split())
    palette = settings.show.palette
    if title and font:
        mask = _title_in(font, title, display.height)
        return Look(display.size, display.has_color, mask, palette)
    if lacking := missing_characters(title):
        raise TitleError(
            f"the built-in letters have no {' '.join(lacking)}; set show.title_font to a font file."
        )
    return Look(display.size, display.has_color, None, palette)


def _title_in(font: Path, title: str, panel_height: int) -> Image:
    try:
        open_file(font).close()
        return render_title(title, partial(_font_of_size, font), panel_height)
    except (FileError, OSError) as error:
        raise TitleError(f"cannot read {font}: {error}") from None


def _font_of_size(path: Path, size: int) -> FreeTypeFont | None:
    """Opened by name: from bytes, each size would copy a Japanese font's 20 MB."""
    try:
        return FreeTypeFont(str(path), size, layout_engine=Layout.BASIC)
    except (OSError, ValueError):
        return None  # a bitmap font loads at its own sizes only
