"""The two ways in which a command fails, and refusals on a system that cannot run it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click


class Failure(click.ClickException):
    """A fault was found or met."""

    exit_code = 1


class BadInput(click.ClickException):
    """Bad usage or settings, told without click's usage banner."""

    exit_code = 2


def require_posix(command: str) -> None:
    if os.name != "posix":
        raise BadInput(f"`hanoi-pi {command}` needs Linux or macOS; here, use `hanoi-pi emulate`.")


@contextmanager
def needing_a_pi(command: str) -> Iterator[None]:
    """Around the imports of modules that Windows lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in ("fcntl", "grp", "pwd"):
            raise
        message = f"`hanoi-pi {command}` needs a Raspberry Pi; here, use `hanoi-pi emulate`."
        raise BadInput(message) from None
