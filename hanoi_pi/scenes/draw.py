"""State and time to picture."""

from dataclasses import dataclass

from PIL import Image

from hanoi_pi.exhibit.state import Attract, Closed, Finale, Play, Show, State
from hanoi_pi.scenes.attract import draw_attract, draw_closed
from hanoi_pi.scenes.canvas import Canvas, Look
from hanoi_pi.scenes.play import draw_play
from hanoi_pi.scenes.show import draw_finale, draw_show

DIM_SHARE = 5


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    """In inks, as the visitor sees it."""
    brightness: int
    until: float
    """When it next changes, if the state does not."""


def draw(state: State, now: float, look: Look) -> Picture:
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
    return Picture(canvas.image, brightness, canvas.until)
