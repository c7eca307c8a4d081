"""The two ways in which a command fails."""

import os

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
