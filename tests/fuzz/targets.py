"""The parsers that we wrote. Each must answer any bytes with a value or with its own error."""

import re
from contextlib import suppress
from pathlib import Path

import click

from hanoi_pi.cli.puzzle_options import _position
from hanoi_pi.config import times
from hanoi_pi.config.problems import SettingsError
from hanoi_pi.config.reading import parse_settings
from hanoi_pi.config.summary import summarise
from hanoi_pi.control.lines import LineSplitter
from hanoi_pi.exhibit.commands import CommandError, parse_command
from hanoi_pi.puzzle import PuzzleError

SAMPLES = sorted((Path(__file__).parents[2] / "configs").glob("*.toml"))


def control_lines(data):
    for line in LineSplitter().feed(data + b"\n"):
        with suppress(CommandError):
            parse_command(line)


def positions(data):
    with suppress(PuzzleError, click.ClickException):
        position = _position(data.decode(errors="surrogateescape"), "--start")
        discs = sorted(disc for peg in position for disc in peg)
        assert discs == list(range(1, len(discs) + 1))


def hours(data):
    text = data.decode(errors="replace")
    with suppress(ValueError):
        times.parse_day(text)
    with suppress(ValueError):
        for opens, closes in times.parse_hours(text).spans:
            assert 0 <= opens < closes <= 2 * 24 * 60


def settings(data):
    with suppress(SettingsError):
        list(summarise(parse_settings(data, Path("/nowhere/hanoi-pi.toml"))))


SEEDS = {
    control_lines: [b"START 12\r\npeg a\nBRIGHTNESS 100\rSTATUS", "ＳＴＡＲＴ　３".encode()],
    positions: [b"[[5,2,1],[],[4,3]]", "［［２，１］，［］，［］］".encode()],
    hours: [b"9am-noon, 1:30pm-25:00", "午前9時～17時半".encode(), b"*-12-25", b"2027/1/2"],
    settings: [
        *(re.sub(rb" *#.*", b"", path.read_bytes()) for path in SAMPLES),
        "puzzle.discs = ５ # 枚".encode("utf-16"),
    ],
}
