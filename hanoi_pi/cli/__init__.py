"""The `hanoi-pi` command. Imports little, so that even an early signal ends it cleanly."""

import io
import os
import signal
import sys


def main() -> None:
    if sys.argv[1:2] in (["run"], ["emulate"]):
        _guard_start_up()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        from hanoi_pi.cli.group import commands

        commands(prog_name="hanoi-pi")
    except KeyboardInterrupt:
        sys.exit(1)
    except Exception as error:
        if os.environ.get("HANOI_PI_DEBUG"):
            raise
        if isinstance(error, OSError):
            sys.exit(f"Error: {error}")
        sys.exit(
            f"Error: unexpected {type(error).__name__}: {error}. This is a bug in hanoi-pi; "
            "run again with HANOI_PI_DEBUG=1 and report what that prints."
        )


def _guard_start_up() -> None:
    """Until the command takes the signals over, there is nothing to darken or reload."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, lambda *_: None)
