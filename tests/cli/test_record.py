import shutil
import subprocess
from io import BytesIO
from itertools import pairwise

import pytest
from click.testing import CliRunner
from PIL import Image, ImageChops, ImageSequence

from hanoi_pi.app.filming import parse_script
from hanoi_pi.app.virtual import VirtualExhibit
from hanoi_pi.cli.group import commands
from hanoi_pi.emulator.film import Film, gif, webp
from hanoi_pi.emulator.panels import Panel
from tests.support.processes import hanoi_pi
from tests.support.rig import settings_from


def test_the_gif_holds_one_whole_show_drawn_as_leds(tmp_path):
    result = hanoi_pi("record", 2, "--out", tmp_path / "a.gif")
    filmed = frames(tmp_path / "a.gif")
    with VirtualExhibit(settings_from("puzzle.discs = 2")) as exhibit:
        exhibit.wait(1)
        exhibit.tap("start")
        exhibit.wait(0.01)
        while exhibit.loop.state.mode != "attract":
            exhibit.wait(0.01)
        seconds = exhibit.clock.now()
    assert sum(milliseconds for _, milliseconds in filmed) / 1000 == pytest.approx(seconds, abs=0.1)
    assert (result.returncode, "cut short" in result.stdout) == (0, False)
    reds = filmed[0][0].getchannel("R")
    assert reds.size == (32 * 16, 8 * 16)
    lit = [x for x in range(32) if reds.getpixel((16 * x + 8, 120)) > 128]
    assert lit
    assert all(reds.getpixel((16 * x, 112)) < 60 for x in lit), "an LED is round"


def test_a_file_that_cannot_be_written_is_a_clear_error(tmp_path):
    result = hanoi_pi("record", 1, "--out", tmp_path / "nowhere" / "a.gif")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "Cannot write" in result.stderr


PLAY = "buttons.peg_pins = [5, 6, 13]\npuzzle.discs = 3\n"


@pytest.fixture
def record(tmp_path):
    def run(name, *arguments, settings=""):
        config, out = tmp_path / "a.toml", tmp_path / name
        config.write_text(settings)
        words = ["record", "--config", config, "--out", out, *arguments]
        return CliRunner().invoke(commands, list(map(str, words))), out

    return run


def frames(file):
    """Each picture of a GIF or a WebP, and its milliseconds."""
    with Image.open(file) as image:
        return [
            (each.convert("RGB"), each.info["duration"]) for each in ImageSequence.Iterator(image)
        ]


def worst_error(first, second):
    return max(high for _, high in ImageChops.difference(first, second).getextrema())


@pytest.mark.parametrize(
    ("text", "taps", "seconds"),
    [
        ("1 A 0.5 C 5", [(1, "A"), (1.5, "C")], 6.5),
        ("a c START", [(0, "A"), (0.5, "C"), (1, "start")], 1.5),
        ("１　Ａ, .5,\r\n2", [(1, "A")], 3.5),
    ],
)
def test_a_script_is_waits_and_taps(text, taps, seconds):
    assert parse_script(text, 3) == (taps, seconds)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("a.gif", ["--script", "1 D 2"], "'D' is neither"),
        ("a.gif", ["--script", "0,5 start"], "'0,5' is neither"),
        ("a.gif", ["--script", "2²"], "'2²' is neither"),
        ("a.gif", ["--script", " "], "takes no time"),
        ("a.gif", ["--script", "3601"], "at most 3,600"),
        ("a.gif", ["--script", "1 A 1"], "no button A"),
        ("a.gif", ["--every", "1"], "a .png file"),
        ("a.png", ["--every", "nan"], "--every"),
        ("a.png", ["--script", "500"], "Raise --every"),
        ("a.avi", [], ".gif, .webp, .mp4, .png"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(record, name, arguments, cause):
    result, out = record(name, *arguments)
    assert (result.exit_code, out.exists()) == (2, False)
    assert cause in result.output


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_a_scripted_game_ends_as_the_exhibit_does(record, name):
    _, out = record(name, "--script", "1 A 0.5 C 3", "--scale", 1, settings=PLAY)
    with VirtualExhibit(settings_from(PLAY)) as exhibit:
        for seconds, button in (1, "A"), (0.5, "C"):
            exhibit.wait(seconds)
            exhibit.tap(button)
        exhibit.wait(3)
        seen = exhibit.wires.view().rgb
    filmed = frames(out)
    assert filmed[0][0].tobytes() != filmed[-1][0].tobytes() == seen
    assert sum(milliseconds for _, milliseconds in filmed) == pytest.approx(4500, abs=20)


def test_set_outranks_the_file(record):
    changes = ["--set", "display.width=8", "--set", "buttons.peg_pins=[5, 6, 13]"]
    _, out = record("a.gif", "--script", "A", "--scale", 1, *changes, settings="display.width = 64")
    assert frames(out)[0][0].size == (8, 8)


def test_a_sheet_has_a_stamped_frame_at_each_interval(record):
    script = ["--script", "1 start 2", "--scale", 2]
    with Image.open(record("a.png", *script, "--every", 1.5)[1]) as sheet:
        cells = [sheet.crop((14 + 78 * i, 14, 78 + 78 * i, 54)) for i in range(3)]
        assert sheet.width == 14 + 3 * 78
    assert len({cell.crop((0, 0, 64, 24)).tobytes() for cell in cells}) == 3
    film = frames(record("a.gif", *script)[1])
    for cell, (frame, _) in (cells[0], film[0]), (cells[2], film[-1]):
        assert cell.crop((0, 24, 64, 40)).tobytes() == frame.tobytes()


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg")
def test_an_mp4_is_h264_of_the_scripts_length(record):
    _, out = record("a.mp4", "--script", "start 2", "--scale", 3)
    probe = "ffprobe -v error -of csv -show_entries stream=codec_name,width,height,duration"
    said = subprocess.check_output([*probe.split(), out], text=True).strip().split(",")
    assert said[1:4] == ["h264", "96", "24"]
    assert float(said[4]) == pytest.approx(2, abs=0.05)


def test_an_mp4_without_ffmpeg_says_so(record, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result, out = record("a.mp4")
    assert (result.exit_code, out.exists()) == (1, False)
    assert "needs ffmpeg on the PATH" in result.output


def test_a_display_that_fails_is_a_failure_and_keeps_the_old_film(record, monkeypatch):
    old = record("a.gif", 1)[1].read_bytes()

    def broken(*_):
        raise OSError("the wire is cut")

    monkeypatch.setattr(Panel, "receive", broken)
    result, out = record("a.gif", 2)
    assert (result.exit_code, out.read_bytes()) == (1, old)
    assert "The display failed" in result.output


def test_a_show_of_many_hours_stops_at_the_stated_limit(record, monkeypatch):
    monkeypatch.setattr("hanoi_pi.emulator.film.MOST_SECONDS", 200)
    slow = "puzzle.discs = 10\nshow = {seconds_per_move = 60, max_seconds = 86400}"
    result, out = record("a.gif", "--scale", 1, settings=slow)
    assert "cut short: a film has at most 200 seconds" in result.output
    filmed = frames(out)
    assert sum(milliseconds for _, milliseconds in filmed) == pytest.approx(200_000, abs=20)
    assert all(a.tobytes() != b.tobytes() for (a, _), (b, _) in pairwise(filmed))


@pytest.mark.parametrize(("write", "tolerance"), [(gif, 12), (webp, 0)])
def test_a_moving_gradient_keeps_its_shades_and_leaves_no_trail(write, tolerance):
    film = Film((64, 4), 8)
    for shift in range(3):
        shades = [(x + 9 * shift) % 64 for x in range(64)]
        film.add(bytes(part for x in shades for part in (4 * x, 120, 255 - 4 * x)) * 4)
    film.add(bytes(64 * 4 * 3))
    written = [frame for frame, _ in frames(BytesIO(write(film)))]
    errors = [worst_error(a, b) for a, (b, _) in zip(written, film, strict=True)]
    assert max(errors) <= tolerance
    assert errors[-1] == 0
