"""The commands, by name."""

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
        module = import_module(f"{__package__}.{COMMAND_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hanoi-pi")
def commands() -> None:
    """A Tower of Hanoi exhibit for a Raspberry Pi and an LED matrix."""
