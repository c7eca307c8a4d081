import pytest
from click.testing import CliRunner

from hanoi_pi.cli.group import commands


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
