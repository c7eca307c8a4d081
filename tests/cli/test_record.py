from itertools import groupby

from PIL import Image, ImageSequence

from tests.support.processes import hanoi_pi


def test_the_gif_holds_one_whole_show_drawn_as_leds(tmp_path):
    assert hanoi_pi("record", 2, "--out", tmp_path / "a.gif").returncode == 0
    floors, milliseconds = [], 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.size == (32 * 16, 8 * 16)
        for frame in ImageSequence.Iterator(gif):
            milliseconds += frame.info["duration"]
            reds = frame.convert("RGB").getchannel("R")
            floors.append("".join(".#"[reds.getpixel((16 * x + 8, 120)) > 128] for x in range(32)))
            assert reds.getpixel((5 * 16, 112)) < 60, "an LED is round, so its corner is dark"
    widths = [[len(run) for run in floor.split(".") if run] for floor, _ in groupby(floors)]
    assert widths == [[5, 1, 1], [5, 3, 1], [1, 3, 1], [1, 3, 5], [1, 1, 5], []]
    assert milliseconds == 8000


def test_a_file_that_cannot_be_written_is_a_clear_error(tmp_path):
    result = hanoi_pi("record", 1, "--out", tmp_path / "nowhere" / "a.gif")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "Cannot write" in result.stderr
