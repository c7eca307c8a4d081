import click
import pytest
from click.testing import CliRunner

from hanoi_pi.cli.group import commands
from hanoi_pi.config.source import SettingsSource


def run(command, text, tmp_path):
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")
    return CliRunner().invoke(commands, [*command.split(), "--config", str(tmp_path / "a.toml")])


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "4 discs on 3 pegs, classic rules, from A to C in 15 moves of 1 s"),
        ("display = {driver = 'adalight', serial_port = 'COM3'}", "allows 12.8 frames a second"),
        ("display = {driver = 'ws2812-spi', height = 16}", "spidev.bufsiz=4788"),
        ("display.tiles = [2, 1]", "display.tiles does nothing on a max7219 panel"),
        ("puzzle.discs = 1", "1 disc on 3 pegs, classic rules, from A to C in 1 move of"),
        ("puzzle.discs = 10", "cuts the show off at 600 s"),
        ("puzzle = {discs = 10000, rules = 'adjacent'}", "for the smallest 70"),
        ("hours.friday = '10pm-2am'", "Thu closed; Fri 22:00-02:00"),
    ],
)
def test_check_says_what_good_settings_will_do(text, told, tmp_path):
    result = run("check", text, tmp_path)
    assert result.exit_code == 0
    assert told in result.stdout


@pytest.mark.parametrize(
    "command", ["check", "record --out x.gif", "calibrate --emulate", "doctor", "wiring", "stats"]
)
def test_every_command_tells_all_the_mistakes(command, tmp_path):
    result = run(command, "puzzle.discs = 0\ndisplay.widht = 8", tmp_path)
    assert result.exit_code == 2
    assert "puzzle.discs" in result.stderr
    assert 'Did you mean "width"?' in result.stderr


def test_set_outranks_the_file_even_where_that_is_wrong(tmp_path):
    flags = "--set puzzle.discs=9 --set PUZZLE.discs=5 --set buttons.pegs=5,6,13"
    result = run(f"check {flags}", "puzzle.discs = 0", tmp_path)
    assert result.exit_code == 0
    assert "5 discs" in result.stdout
    assert "C on GPIO13" in result.stdout


@pytest.mark.parametrize(
    ("flag", "told"),
    [
        ("puzzle.discs=0", 'puzzle.discs: "0" is not allowed'),
        ("puzzle.disks=5", 'puzzle.disks: no such key. Did you mean "discs"?'),
        ("discs=5", "discs: write SECTION.KEY=VALUE"),
        ("puzzle.discs", "puzzle.discs: write SECTION.KEY=VALUE"),
        ("puzle.discs=5", 'puzle: no such section. Did you mean "puzzle"?'),
        ("lamp.pin=17", "lamp.pin: GPIO17 is claimed"),
    ],
)
def test_a_mistake_in_set_is_not_blamed_on_the_file(flag, told, tmp_path):
    result = run(f"check --set {flag}", "puzzle.discs = 3\nlamp.pin = 4", tmp_path)
    assert result.exit_code == 2
    assert f"the command line: {told}" in result.stderr


def test_check_shows_what_staff_have_changed_and_the_way_back(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    text = "puzzle.discs = 3\nhours.timezone = 'UTC'"
    source = SettingsSource(None, state=tmp_path, text=text)
    source.load()
    source.change({"puzzle.discs": "5"})
    source.close_until(4_102_444_800)
    told = run("check", text, tmp_path).stdout
    assert "Staff have set puzzle.discs = 5; the file gives 3." in told
    assert "UNSET ALL" in told
    assert "closed it until 2100-01-01 00:00" in told
    assert "puzzle.discs" not in run("check", "puzzle.discs = 6", tmp_path).stdout
    (tmp_path / "staff.json").write_text("{")
    assert "it is damaged" in run("check", text, tmp_path).stdout


def test_help_fits_a_screen_and_names_every_command():
    lines = CliRunner().invoke(commands, ["--help"]).stdout.splitlines()
    named = [line.split()[0] for line in lines if line.startswith("  ")]
    context = click.Context(commands)
    wanted = [
        name for name in commands.list_commands(context) if commands.get_command(context, name)
    ]
    assert [name for name in named if name in wanted] == wanted
    assert len(lines) <= 36
