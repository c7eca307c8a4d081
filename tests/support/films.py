"""Every picture that the scenes ask for during a visit, with no guard and no panel after them."""

from dataclasses import dataclass

from PIL import Image

from hanoi_pi.config.look import look_for
from hanoi_pi.exhibit import machine
from hanoi_pi.exhibit.events import Press, Tick, WallClock
from hanoi_pi.exhibit.options import Options
from hanoi_pi.scenes import attract, invitation, legend, rehearsal, words
from hanoi_pi.scenes.draw import draw
from hanoi_pi.scenes.view import View
from tests.support.rig import settings_from

CHRISTMAS_2026 = 1_798_156_800.0


def in_color(width, height):
    return f"display = {{driver = 'apa102', width = {width}, height = {height}}}\n"


@dataclass
class Frame:
    at: float
    image: Image.Image
    mode: str

    @property
    def view(self):
        return View(*self.image.size, self.image.convert("RGB").tobytes())

    @property
    def art(self):
        lit = self.image.convert("RGB").point(lambda level: 255 * (level > 0)).convert("L")
        dots = "".join(".#"[level > 0] for level in lit.tobytes())
        return "\n".join(dots[n : n + lit.width] for n in range(0, len(dots), lit.width))


def film(text, script):
    """The script is `record`'s: a number waits, and a name presses that button."""
    settings = settings_from(text)
    look, now, frames = look_for(settings), 0.0, []
    options = Options(settings.puzzle, settings.show, settings.play, settings.hours)
    state, _ = machine.step(machine.initial(options, 50, now), WallClock(CHRISTMAS_2026, True), now)
    for word in script.split():
        if word.isalpha():
            state, _ = machine.step(
                state, Press(None if word == "start" else "ABCD".index(word)), now
            )
            continue
        ends = now + float(word)
        while now < ends:
            state, _ = machine.step(state, Tick(), now)
            picture = draw(state, now, look)
            frames.append(Frame(now, picture.image, state.mode))
            assert picture.until > now
            now = min(ends, picture.until, machine.next_deadline(state))
    return frames


def words_said(monkeypatch, text, script):
    """The first form of each message that reaches the picture, in order, without repeats."""
    said, forms_of, draw_text, set_text = [], {}, words.Text.draw, words.set_text

    def noting(look, forms, *args, **more):
        text = set_text(look, forms, *args, **more)
        for each in (text, text.after_button) if text.pages else (text,):
            forms_of[id(each)] = each, " ".join(forms[0].split())
        return text

    def drawing(text, *args, **more):
        if text.pages and said[-1:] != [form := forms_of[id(text)][1]]:
            said.append(form)
        draw_text(text, *args, **more)

    with monkeypatch.context() as patch:
        for module in (words, attract, invitation, legend, rehearsal):
            patch.setattr(module, "set_text", noting)
        patch.setattr(words.Text, "draw", drawing)
        film(text, script)
    return said
