"""What `ctl` sends, heard on a real socket."""

from contextlib import closing
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from hanoi_pi.cli.group import commands
from hanoi_pi.control.local_socket import ControlSocket
from tests.support.processes import posix_only

pytestmark = posix_only


@pytest.fixture
def heard():
    return []


@pytest.fixture
def ctl(tmp_path, heard):
    def submit(line, reply, source):
        heard.append(line)
        reply("ERR the line is too long" if len(line.encode()) > 256 else "OK attract")

    config = tmp_path / "hanoi-pi.toml"
    config.write_text("control.socket = 's'")
    with closing(ControlSocket(tmp_path / "s", SimpleNamespace(submit=submit))):
        yield lambda *words: CliRunner().invoke(commands, ["ctl", "--config", str(config), *words])


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["SET", "show.title", "Tower  of Hanoi"], "SET show.title Tower  of Hanoi"),
        (["set", "show.title", "ハノイの　塔！"], "set show.title ハノイの　塔！"),
        (["SET", "show.title", '["A", "塔"]'], 'SET show.title ["A", "塔"]'),
        (["SET", "show.title", "- Hanoi -"], "SET show.title - Hanoi -"),
        (["SET", "show.title", ""], 'SET show.title ""'),
        (["SET", "show.title", "Do not\r\nSTOP"], "SET show.title Do not STOP"),
        (["SET", "show.title", "塔" * 80], "SET show.title " + "塔" * 80),
        (["CLOSE UNTIL", "2027-01-05", "10:00"], "CLOSE UNTIL 2027-01-05 10:00"),
        (["START", ""], "START"),
    ],
)
def test_a_command_arrives_as_one_line_with_its_value_whole(ctl, heard, words, line):
    result = ctl(*words)
    assert (result.exit_code, result.stdout, heard) == (0, "OK attract\n", [line])


def test_a_line_past_the_limit_is_refused_with_another_way(ctl):
    result = ctl("SET", "hours.closed_dates", "2027-01-01, " * 50_000)
    assert result.exit_code == 1
    assert result.stdout.startswith("ERR")
    assert "settings file" in result.stderr


@pytest.mark.parametrize(("word", "cause"), [(" \n", "empty"), ("SET show.title \udc93", "UTF-8")])
def test_what_is_no_text_is_not_sent(ctl, heard, word, cause):
    result = ctl(word)
    assert (result.exit_code, heard) == (2, [])
    assert cause in result.stderr
