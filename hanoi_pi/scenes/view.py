"""A panel as a person sees it."""

from dataclasses import dataclass

from PIL import Image

RED_LED = 255, 48, 32


@dataclass(frozen=True)
class View:
    width: int
    height: int
    rgb: bytes
    """Three sRGB bytes an LED, in rows from the top left, ready for a screen."""


def view_of(image: Image.Image, brightness: int = 100) -> View:
    """Undimmed, unless the panel is dark. One colour is shown as red LEDs."""
    if not brightness:
        image = Image.new("RGB", image.size)
    elif image.mode == "L":
        image = image.copy()
        image.putpalette(_REDS)
    return View(*image.size, image.convert("RGB").tobytes())


_REDS = bytes(-(-part * level // 255) for level in range(256) for part in RED_LED)
