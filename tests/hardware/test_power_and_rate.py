"""What the supply and the link allow, as `check` foretells it and the exhibit meets it."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image

from hanoi_pi.cli.group import commands
from hanoi_pi.config.summary import summarise
from tests.support.processes import hanoi_pi
from tests.support.rig import Rig, settings_from

STARVED = "display = {driver = 'apa102', height = 16, max_current_ma = 512}"
LARGE = "[display]\ndriver = 'ws2812-spi'\nwidth = 96\nheight = 32\n"


def said(text):
    return "\n".join(summarise(settings_from(text)))


def test_a_limit_that_lights_nothing_is_foretold_and_is_a_fault_until_it_is_raised():
    assert "Warning: display.max_current_ma is too low" in said(STARVED)
    rig = Rig(STARVED)
    rig.wait(5)
    assert (rig.faults, "#" in rig.look()) == (["power"], False)
    rig.reload(STARVED.replace("512", "900"))
    rig.wait(0.1)
    assert (rig.faults, "#" in rig.look()) == ([], True)


def test_check_names_the_brightness_that_the_limit_allows_and_the_limit_that_lifts_it():
    text = said(LARGE + "brightness = 100")
    allowed = int(re.search(r"allows a brightness of about (\d+)%", text)[1])
    needed = re.search(r"needs display.(max_current_ma = \d+)", text)[1]
    held, lifted = Rig(LARGE + "brightness = 100"), Rig(f"{LARGE}brightness = 100\n{needed}")
    assert allowed < 50
    held.wait(7)  # until the invitation's fullest picture
    assert max(held.wires.panel.chips.levels()) == pytest.approx(2.55 * allowed, rel=0.2)
    assert max(lifted.wires.panel.chips.levels()) > 200
    assert "limit allows" not in said(f"{LARGE}brightness = 100\n{needed}")


@pytest.mark.parametrize(
    ("settings", "rate"),
    [
        (LARGE + "max_current_ma = 50000", 10.8),
        (LARGE, 10.8),
        ("display = {driver = 'adalight', height = 16}", 6.6),
    ],
)
def test_check_gives_the_frame_rate_and_the_emulator_keeps_to_it(settings, rate):
    assert f"allows {rate} frames a second" in said(settings)
    rig = Rig(settings)
    rig.press(then=1)
    film = rig.film()
    rig.wait(4)
    gaps = [after[0] - before[0] for before, after in pairwise(film[1:])]
    assert min(gaps) == pytest.approx(1 / rate, rel=0.01)


def test_a_recording_keeps_to_it_too(tmp_path):
    out, flags = tmp_path / "slow.gif", ["--set=display.driver=adalight", "--set=display.height=16"]
    commands(["record", *flags, "--script", "start 3", "--out", str(out)], standalone_mode=False)
    with Image.open(out) as film:
        assert 12 <= film.n_frames <= 3 * 6.6 + 2


def test_the_largest_wall_is_lit_under_the_default_limit():
    rig = Rig("display = {driver = 'ddp', width = 256, height = 256}")
    assert (rig.faults, any(rig.wires.panel.chips.levels())) == ([], True)


def test_a_quick_link_is_said_to_be_quick():
    assert "the full 60 frames a second" in said("")


def test_a_recording_tells_of_the_limit_once(tmp_path):
    flags = ["--set=display.driver=apa102", "--set=display.max_current_ma=256"]
    done = hanoi_pi("record", *flags, "--script", "1", "--out", tmp_path / "dark.gif")
    assert done.stderr.count("The current limit is too low") == 1


def test_the_sample_wall_has_the_current_for_its_brightness():
    wall = Path(__file__).parents[2] / "configs" / "wall.toml"
    assert "needs display.max_current_ma" not in said(wall.read_text())
