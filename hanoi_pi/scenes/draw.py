"""State and time to picture."""

from dataclasses import dataclass
from math import inf

from PIL import Image

from hanoi_pi.exhibit import idle, play
from hanoi_pi.exhibit.state import Attract, Closed, Finale, Play, SelfTest, Show, State
from hanoi_pi.scenes.attract import draw_attract
from hanoi_pi.scenes.canvas import Canvas
from hanoi_pi.scenes.figures import draw_saucer
from hanoi_pi.scenes.finale import draw_finale, told_until
from hanoi_pi.scenes.look import Look
from hanoi_pi.scenes.play import draw_play
from hanoi_pi.scenes.selftest import LEAST_BRIGHTNESS, draw_test
from hanoi_pi.scenes.show import draw_show

DIM_SHARE = 5


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    """As the visitor sees it: sRGB in mode RGB for a colour panel, else 0 or 255 in mode L."""
    brightness: int
    until: float
    """When it next changes, if the state does not."""


def draw(state: State, now: float, look: Look) -> Picture:
    options, activity, brightness = state.options, state.activity, state.brightness
    puzzle, pegs = options.puzzle, options.puzzle.pegs
    lesson = options.show.style == "lesson"

    began = activity.began if isinstance(activity, Attract) else now
    if isinstance(activity, Attract) and activity.offer:
        began = max(began, told_until(activity.offer.after))
        activity = activity.offer.after if now < began else activity
    match activity:
        case Show():
            goals = play.goals(options) if activity.game else (puzzle.target,)
            canvas = Canvas(look, now, look.layout(activity.discs, pegs), goals)
            if lesson or activity.game:
                canvas.space_out(activity.discs)
            draw_show(canvas, activity, invited=options.show.attract == "invite")
        case Attract():
            canvas = Canvas(look, now, look.layout(idle.next_discs(state), pegs), (puzzle.target,))
            draw_attract(canvas, state, activity, began)
        case Play():
            discs = activity.game.discs
            canvas = Canvas(look, now, look.layout(discs, pegs, all_pegs=True), play.goals(options))
            canvas.space_out(discs)
            draw_play(canvas, options, activity)
        case Finale():
            peg = puzzle.target if activity.peg is None else activity.peg
            canvas = Canvas(look, now, look.layout(activity.discs, pegs), (peg,))
            # It keeps the layout of the show or the game that it ends.
            if lesson if activity.best is None else not options.play.any_peg:
                canvas.space_out(activity.discs)
            canvas.changes_at(began)
            draw_finale(canvas, options, activity)
        case SelfTest():
            image, until = draw_test(activity, now, look.size, look.color)
            return Picture(image, max(brightness, LEAST_BRIGHTNESS), until)
        case Closed() if options.hours.when_closed == "dim":
            canvas = Canvas(look, now, look.layout(puzzle.discs, pegs), ())
            brightness = -(-brightness // DIM_SHARE)
            canvas.towers(puzzle.start(puzzle.discs))
            canvas.saucer = False
            canvas.focus = canvas.layout.middle(puzzle.source)
        case Closed():
            return Picture(Image.new("RGB" if look.color else "L", look.size), 0, inf)
    if canvas.layout.lane and canvas.saucer:
        draw_saucer(canvas)
    return Picture(canvas.framed(), brightness, canvas.until)
