"""A technician, who sees only the emulated panel, calibrates it."""

from dataclasses import replace

import pytest

from hanoi_pi.config.reading import load_settings
from hanoi_pi.config.settings import Settings
from hanoi_pi.emulator.clock import VirtualClock
from hanoi_pi.emulator.wires import EmulatedWires
from hanoi_pi.hardware.mapping import led_order
from hanoi_pi.hardware.settings import COLOR_ORDERS, DisplaySettings
from hanoi_pi.technician.calibration import all_wirings, calibrate, showing
from tests.support.processes import hanoi_pi
from tests.support.rig import art


class Technician:
    def __init__(self, wiring):
        self.wires = EmulatedWires(Settings(display=wiring), VirtualClock())
        self.questions = 0

    def __call__(self, question):
        self.questions += 1
        with showing(question.display, self.wires, question.image):
            view = self.wires.view()
        rows = art(view).splitlines()
        lit = [(x, y) for y, row in enumerate(rows) for x, dot in enumerate(row) if dot == "#"]
        xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*lit, strict=True))
        if "Where" in question.text:
            edges = {"left": xs[0] == 0, "right": xs[-1] == view.width - 1}
            edges |= {"top": ys[0] == 0, "bottom": ys[-1] == view.height - 1}
            (answer,) = (a for a in question.answers if all(edges[w] for w in a.split()[2:]))
        elif "How do they lie" in question.text:
            solid = len(xs) * len(ys) == len(lit)
            touching = "side by side" if len(xs) > len(ys) else "one on top of the other"
            answer = touching if solid else "apart, or corner to corner"
        elif "look like" in question.text:
            answer = "\n".join(rows[y][xs[0] : xs[-1] + 1].replace(".", " ") for y in ys)
        elif "colour" in question.text:
            answer = ("red", "green", "blue")[view.rgb.index(max(view.rgb)) % 3]
        else:
            upright = [row[:4] for row in rows[:5]] == ["####", "#...", "###.", "#...", "#..."]
            answer = "yes" if upright and view.rgb[0] and rows[-1][-1] == "#" else "no"
        assert answer in question.answers
        return answer


@pytest.mark.parametrize(
    "panel",
    [
        DisplaySettings("max7219", 8, 8),
        DisplaySettings("max7219", 32, 8),
        DisplaySettings("max7219", 24, 16),
        DisplaySettings("ws2812-spi", 32, 8),
        DisplaySettings("unicornhathd", 16, 16),
        DisplaySettings("apa102", 16, 16, tiles=(2, 2)),
        DisplaySettings("ws2812", 16, 8, tiles=(2, 1)),
    ],
    ids=lambda panel: f"{panel.driver}-{panel.width}x{panel.height}",
)
def test_every_wiring_is_found_in_at_most_8_questions(panel):
    orders = COLOR_ORDERS if panel.has_color else [None]
    for wiring in all_wirings(panel):
        for order in orders:
            truth = replace(wiring.display, color_order=order)
            technician = Technician(truth)
            found = calibrate(panel, technician)
            assert (led_order(found), found.color_order) == (led_order(truth), order)
            assert technician.questions <= 8


FILE = """\
# 受付の展示\r
[Display]\r
Driver = APA102   # bought in 2026\r
rotate = 0        # ask before changing\r
[emulator]\r
rotate = 180\r
color_order = "GRB"\r
"""


def test_the_command_saves_the_wiring_and_keeps_the_comments(tmp_path):
    path = tmp_path / "hanoi-pi.toml"
    path.write_bytes(FILE.encode("shift_jis"))
    # Bottom right; side by side; apart; green; red; yes.
    result = hanoi_pi("calibrate", "--emulate", "--config", path, input="2\n2\n1\n2\n1\n1\n")
    assert result.returncode == 0, result.stderr
    display = load_settings(path).display
    assert (display.rotate, display.mirror, display.color_order) == (180, False, "GRB")
    saved = path.read_bytes().decode()
    assert "# 受付の展示\r\n" in saved
    assert "rotate = 180        # ask before changing\r\n" in saved


@pytest.mark.parametrize("answers", ["0\n", "2\n", "1\n1\n1\n1\n1\n2\n"])
def test_giving_up_changes_nothing(tmp_path, answers):
    path = tmp_path / "hanoi-pi.toml"
    path.write_bytes(FILE.encode())
    result = hanoi_pi("calibrate", "--emulate", "--config", path, input=answers)
    assert (result.returncode, path.read_bytes()) == (1, FILE.encode())
    assert "Traceback" not in result.stderr
