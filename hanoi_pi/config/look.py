"""What the scenes need to know of the settings, with the title's font loaded."""

from hanoi_pi.config.settings import Settings
from hanoi_pi.scenes.canvas import Look
from hanoi_pi.scenes.text import missing_characters
from hanoi_pi.scenes.title import TitleError, render_title


def look_for(settings: Settings) -> Look:
    display, font = settings.display, settings.show.title_font
    title = " ".join(settings.show.title.split())
    if title and font:
        if not font.is_file():
            raise TitleError(f"there is no font file at {font}.")
        try:
            mask = render_title(title, font.read_bytes(), display.height)
        except OSError as error:
            raise TitleError(f"cannot read {font}: {error.strerror or error}.") from None
        return Look(display.size, display.has_color, mask)
    if lacking := missing_characters(title):
        raise TitleError(
            f"the built-in letters have no {' '.join(lacking)}; set show.title_font to a font file."
        )
    return Look(display.size, display.has_color)
