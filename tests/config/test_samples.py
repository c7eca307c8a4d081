from pathlib import Path

import pytest

from hanoi_pi.config.reading import load_settings
from hanoi_pi.config.settings import Settings
from hanoi_pi.hardware.mapping import wire_order
from tests.support.rig import Rig, art

CONFIGS = Path(__file__).parents[2] / "configs"
SAMPLES = sorted(CONFIGS.glob("*.toml"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_each_sample_boots_and_answers_a_press(path):
    rig = Rig(load_settings(path))
    before = rig.look()
    rig.press(then=0.02)
    assert rig.mode in ("show", "play")
    assert before != rig.look() == art(rig.screen.view())
    assert rig.faults == []


def test_every_driver_has_a_sample():
    assert len({load_settings(path).display.driver for path in SAMPLES}) == 6


def test_the_installed_sample_spells_out_the_defaults():
    assert load_settings(CONFIGS / "hanoi-pi.toml") == Settings()


def test_the_flexible_panels_sample_snakes_by_columns():
    order = wire_order(load_settings(CONFIGS / "ws2812-spi.toml").display)
    assert [divmod(pixel, 32) for pixel in order[6:10]] == [(6, 0), (7, 0), (7, 1), (6, 1)]
