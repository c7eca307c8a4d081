from io import BytesIO

import pytest
from PIL import ImageFont

from hanoi_pi.config.problems import SettingsError
from hanoi_pi.scenes import messages, text
from tests.support.rig import Rig, art, picture, settings_from


def test_the_japanese_finale_needs_no_font():
    rig = Rig("show.language = 'ja'\npuzzle.discs = 3")
    rig.press(then=8.5)
    assert rig.look() == picture("""
        ................#...............
        ......####..####...######.......
        .........#....#.......#.........
        .........#..#####....#.#.#......
        ........#.....#......#.#.#......
        ........#..#######...#..........
        .......#......#.......#.........
        .......#.....##........##.......
    """)
    rig.wait(1.5)
    assert rig.look().replace("\n", "") == "".join(
        ".#"[level > 0] for level in text.render("移動完了").tobytes()
    )


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("size", [(8, 8), (16, 16), (32, 8), (32, 16), (64, 32), (128, 32)])
def test_every_message_has_a_form_that_suits_the_panel(language, size):
    for forms in (
        messages.solved(15, language),
        messages.score(17, 15, language),
        messages.years_left(584_554_049_253, language),
    ):
        assert all(page.height <= size[1] for page in messages.pages_for(forms, size))


def test_a_long_count_scrolls_to_its_last_digit_before_the_finale_ends():
    rig = Rig("puzzle.discs = 64\nshow.fit = true\nshow.max_seconds = 2")
    frames = rig.film()
    rig.press(then=20)
    digits = text.render("18446744073709551615")
    tail = digits.crop((digits.width - 32, 0, digits.width, 5)).tobytes()
    wanted = "".join(".#"[level > 0] for level in tail)
    assert any(wanted in art(view).replace("\n", "") for _, view in frames)


@pytest.fixture
def font(tmp_path):
    """The small Latin font that Pillow carries."""
    source = ImageFont.load_default(10).path
    assert isinstance(source, BytesIO)
    (tmp_path / "font.ttf").write_bytes(source.getvalue())
    return tmp_path / "font.ttf"


def test_a_title_in_the_operators_font_takes_turns_with_the_tower(font):
    rig = Rig(f"show.title = 'Hanoi'\nshow.title_font = '{font}'")
    tower = rig.look()
    rig.wait(13)
    assert rig.look() != tower
    assert rig.look().count("#") > 20
    rig.wait(4)
    assert rig.look() == tower


def test_a_character_that_the_font_lacks_is_a_settings_error(font):
    with pytest.raises(SettingsError, match=r"show.title_font: this font has no の 塔;"):
        settings_from(f"[show]\ntitle = 'Hanoi の塔'\ntitle_font = '{font}'")


def test_so_is_one_that_the_built_in_letters_lack():
    with pytest.raises(SettingsError, match=r"show.title: .* no é; set show.title_font"):
        settings_from("[show]\ntitle = 'Musée'")


def test_so_is_a_file_that_is_no_font():
    with pytest.raises(SettingsError, match="this is no font"):
        settings_from(f"[show]\ntitle = 'Hanoi'\ntitle_font = '{__file__}'")
