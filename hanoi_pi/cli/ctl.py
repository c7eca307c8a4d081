"""`hanoi-pi ctl`."""

import sys
from pathlib import Path

import click

from hanoi_pi.cli.group import BadInput, Failure, require_posix
from hanoi_pi.cli.options import config_option, read_settings
from hanoi_pi.config.places import socket_candidates
from hanoi_pi.config.source import in_force
from hanoi_pi.exhibit.commands import MAX_LINE_BYTES


@click.command(context_settings={"ignore_unknown_options": True})
@config_option
@click.argument("command", nargs=-1, required=True)
def ctl(config: Path | None, command: tuple[str, ...]) -> None:
    """Send one COMMAND to the running exhibit.

    \b
    START [N], STOP, PAUSE, RESUME, STEP, PEG A, BRIGHTNESS 0-100,
    OPEN, CLOSE, CLOSE UNTIL WHEN, AUTO, SET KEY VALUE, UNSET KEY|ALL,
    TEST, STATUS

    \b
    hanoi-pi ctl CLOSE UNTIL 2027-01-05 10:00
    hanoi-pi ctl SET show.title "Tower of Hanoi"
    hanoi-pi ctl SET show.title '["Tower of Hanoi", "Tour de Hanoi"]'
    hanoi-pi ctl SET show.language en, ja
    """
    require_posix("ctl")
    from hanoi_pi.control.local_socket import TOO_MANY, NotRunning, ask

    line, mistakes = _line(command), None
    try:
        socket = read_settings(config).control.socket
    except BadInput as error:
        # The exhibit may be running on its last good settings, and STATUS is how one learns that.
        mistakes, socket = error, in_force(config).settings.control.socket
    try:
        reply = ask(socket_candidates(socket), line)
    except NotRunning as error:
        cause = f"Cannot reach the exhibit: {error}. Start it: `sudo systemctl start hanoi-pi`."
        raise mistakes or Failure(cause) from None
    except PermissionError as error:
        remedy = "Use sudo, or join the service's group: `sudo adduser $USER hanoi-pi`."
        raise Failure(f"This user may not open {error.filename}. {remedy}") from None
    except TimeoutError:
        remedy = "Restart it: `sudo systemctl restart hanoi-pi`."
        raise Failure(f"The exhibit does not answer. {remedy}") from None
    if reply == TOO_MANY:
        click.echo("The exhibit runs, but has too many connections: close some.", err=True)
    elif len(line.encode()) > MAX_LINE_BYTES:
        click.echo("Make so long a change on the staff page, or in the settings file.", err=True)
    if mistakes:
        click.echo(f"Warning: {mistakes.message}", err=True)
    click.echo(reply)
    sys.exit(0 if reply.startswith("OK") else 1)


def _line(words: tuple[str, ...]) -> str:
    """The spaces within a value are kept, and a line break cannot begin a second command."""
    line = " ".join(" ".join(words).splitlines()).strip()
    if not line:
        raise BadInput("The command is empty. Try STATUS.")
    try:
        line.encode()
    except UnicodeEncodeError:
        raise BadInput("The command is not in UTF-8. Set your terminal to UTF-8.") from None
    # The shell has taken the quotes off an empty value.
    return f'{line} ""' if line.upper().startswith("SET ") and words[2:] == ("",) else line
