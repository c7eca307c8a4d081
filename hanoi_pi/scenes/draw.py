"""State and time to picture."""

from dataclasses import dataclass

from PIL import Image

from hanoi_pi.exhibit.state import Attract, Closed, Finale, Play, SelfTest, Show, State
from hanoi_pi.scenes import ink
from hanoi_pi.scenes.attract import draw_attract, draw_closed
from hanoi_pi.scenes.canvas import Canvas, Look
from hanoi_pi.scenes.play import draw_play
from hanoi_pi.scenes.selftest import LEAST_BRIGHTNESS, draw_test
from hanoi_pi.scenes.show import draw_finale, draw_show

DIM_SHARE = 5


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    """As the visitor sees it: sRGB in mode RGB for a colour panel, else 0 or 255 in mode L."""
    brightness: int
    until: float
    """When it next changes, if the state does not."""
    inks: bytes


def draw(state: State, now: float, look: Look) -> Picture:
    if isinstance(state.activity, SelfTest):
        image, until = draw_test(state.activity, now, look.size, look.color)
        return Picture(image, max(state.brightness, LEAST_BRIGHTNESS), until, b"")
    canvas = Canvas(look, now)
    brightness = state.brightness
    match activity := state.activity:
        case Show():
            draw_show(canvas, state, activity)
        case Attract():
            draw_attract(canvas, state, activity)
        case Play():
            draw_play(canvas, state, activity)
        case Finale():
            draw_finale(canvas, state, activity)
        case Closed():
            draw_closed(canvas, state)
            dim = state.options.hours.when_closed == "dim"
            brightness = -(-brightness // DIM_SHARE) if dim else 0
    inks = canvas.image.tobytes()
    if look.color:
        image = canvas.image.copy()
        image.putpalette([level for color in ink.colors(look.palette) for level in color])
        return Picture(image.convert("RGB"), brightness, canvas.until, inks)
    return Picture(canvas.image.point([0] + [255] * 255), brightness, canvas.until, inks)
