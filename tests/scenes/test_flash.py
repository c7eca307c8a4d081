from random import Random

import pytest

from hanoi_pi.scenes.flash import FlashGuard
from hanoi_pi.scenes.view import View
from tests.support.flashes import MOST_RESTLESS_SHARE, restless_share
from tests.support.rig import Rig

STROBES = {
    "full panel": lambda x, y, phase: phase,
    "checkerboard": lambda x, y, phase: (x + y + phase) % 2,
    "alternating halves": lambda x, y, phase: (x // 16 + phase) % 2,
}
PANELS = {
    "8x8": "display.width = 8",
    "32x8": "",
    "16x16 colour": "display.driver = 'unicornhathd'",
}
SCENES = {
    "show": "",
    "quick": "show.seconds_per_move = 0.18",
    "quickest": "show.seconds_per_move = 0.01\npuzzle.discs = 10",
    "lesson": "show.seconds_per_move = 0.1\nshow.style = 'lesson'\npuzzle.discs = 5",
    "fitted": "show.fit = true\nshow.max_seconds = 5\npuzzle.discs = 64",
    "japanese": "show.language = 'ja'\nshow.seconds_per_move = 0.01\npuzzle.discs = 7",
}


def strobe(name, hertz):
    for step in range(6 * hertz):
        inks = bytes(STROBES[name](x, y, step % 2) for y in range(8) for x in range(32))
        yield step / (2 * hertz), inks


def filmed(frames):
    return [
        (at, View(32, 8, bytes(n for ink in inks for n in (255 * ink, 0, 0))))
        for at, inks in frames
    ]


@pytest.mark.parametrize("name", STROBES)
def test_the_measure_fails_a_5_hz_strobe_and_passes_a_2_hz_one(name):
    assert restless_share(filmed(strobe(name, 5))) > MOST_RESTLESS_SHARE
    assert restless_share(filmed(strobe(name, 2))) == 0


@pytest.mark.parametrize("name", STROBES)
def test_the_guard_tames_a_strobe(name):
    guard = FlashGuard(256)
    admitted = [(at, inks) for at, inks in strobe(name, 5) if guard.admits(inks, 30, at)]
    assert len(admitted) > 10
    assert restless_share(filmed(admitted)) == 0


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("scene", SCENES)
def test_no_show_breaks_the_rule(panel, scene):
    rig = Rig(f"{PANELS[panel]}\n{SCENES[scene]}")
    frames = rig.film()
    rig.press(then=12)
    assert restless_share(frames) <= MOST_RESTLESS_SHARE


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize(
    "idle", ["show.attract = 'legend'", "show.title = 'Incomprehensibilities'"]
)
def test_scrolling_text_keeps_the_rule_unaided(panel, idle, monkeypatch):
    monkeypatch.setattr(FlashGuard, "admits", lambda *_: True)
    rig = Rig(f"{PANELS[panel]}\n{idle}")
    frames = rig.film()
    rig.wait(30)
    assert restless_share(frames) <= MOST_RESTLESS_SHARE


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("seed", range(3))
def test_no_mashing_of_buttons_or_commands_breaks_the_rule(panel, seed):
    rig = Rig(f"{PANELS[panel]}\nbuttons.peg_pins = [5, 6, 13]\npuzzle.discs = {1 + seed}")
    frames, random = rig.film(), Random(seed)
    lines = ["STOP", "START 64", "CLOSE", "OPEN", "BRIGHTNESS 0", "BRIGHTNESS 100"]
    for _ in range(100):
        rig.press(random.choice(["start", *"ABCABC"]), then=0.075)
    for _ in range(300):
        rig.send(random.choice(lines))
        rig.wait(0.02)
    assert restless_share(frames) <= MOST_RESTLESS_SHARE


def test_a_frame_that_was_held_back_is_shown_once_it_is_safe():
    rig = Rig("puzzle.discs = 64\ndisplay.width = 8\nshow.attract = 'still'\npuzzle.to = 'B'")
    rig.send("START 64")
    rig.send("PAUSE")
    rig.wait(1)
    for _ in range(20):
        rig.send("BRIGHTNESS 0")
        rig.send("BRIGHTNESS 50")
    rig.send("BRIGHTNESS 0")
    rig.wait(1.1)
    assert "#" not in rig.look()
