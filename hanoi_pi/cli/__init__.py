"""The `hanoi-pi` command."""

import io
import os
import sys
from importlib import import_module

import click

from hanoi_pi import __version__

# A command's module is imported only when it runs, so that `solve` starts at once.
COMMAND_MODULES = {
    "emulate": "emulate",
    "run": "run",
    "record": "record",
    "check": "check",
    "solve": "solve",
    "count": "solve",
    "position": "solve",
    "ctl": "ctl",
    "stats": "stats",
    "doctor": "doctor",
    "calibrate": "calibrate",
    "wiring": "wiring",
    "install": "install",
    "uninstall": "install",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMAND_MODULES:
            return None
        module = import_module(f"{__name__}.{COMMAND_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hanoi-pi")
def commands() -> None:
    """A Tower of Hanoi exhibit for a Raspberry Pi and an LED matrix."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        commands(prog_name="hanoi-pi")
    except Exception as error:
        if os.environ.get("HANOI_PI_DEBUG"):
            raise
        if isinstance(error, OSError):
            click.echo(f"Error: {error}", err=True)
        else:
            click.echo(
                f"Error: unexpected {type(error).__name__}: {error}. This is a bug in hanoi-pi; "
                "run again with HANOI_PI_DEBUG=1 and report what that prints.",
                err=True,
            )
        sys.exit(1)
