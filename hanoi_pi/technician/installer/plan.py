"""A list of changes, which is either shown or made. If one fails, those before it are undone."""

import fcntl
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from hanoi_pi.technician.installer.machine import InstallError, Machine
from hanoi_pi.technician.mounts import OVERLAY_REMEDY, mount_of
from hanoi_pi.technician.system import BOOTED_MARK, UNIT

Say = Callable[[str], None]


@dataclass(frozen=True)
class Step:
    summary: str
    action: Callable[[ExitStack], object]
    """Pushes on the stack whatever undoes it."""
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Plan:
    steps: Sequence[Step]
    closing: Callable[[], Sequence[str]]
    """What to tell the technician once it is done."""
    last_undo: ExitStack = field(default_factory=ExitStack)
    """What steps leave to be undone only when every file is back."""


def _obstacle(machine: Machine) -> str | None:
    if not machine.path(BOOTED_MARK).is_dir():
        return (
            "This machine does not run systemd, so it is no Raspberry Pi OS. "
            "Run this on the Pi; on a laptop, use `hanoi-pi emulate`."
        )
    disk = mount_of(Path("/"), machine.root)
    if disk.forgets:
        return f"The read-only overlay would swallow every change. {OVERLAY_REMEDY}."
    if disk.read_only:
        return "The SD card is read-only. Reboot; if it stays so, replace the card."
    return None


def _announce(number: int, step: Step, say: Say) -> None:
    say(f"{number:2}. {step.summary}")
    for line in step.details:
        say(f"      {line}")


def show(plan: Plan, machine: Machine, say: Say) -> None:
    for number, step in enumerate(plan.steps, 1):
        _announce(number, step, say)
    say("This was a dry run: nothing has changed.")
    if obstacle := _obstacle(machine):
        say(f"A real run would stop at once. {obstacle}")


@contextmanager
def _undisturbed(machine: Machine) -> Iterator[None]:
    """One run at a time, whatever the caller's umask; a dropped SSH session counts as Ctrl-C."""
    with ExitStack() as stack:
        lock = stack.enter_context(machine.path(Path("/run/hanoi-pi-install.lock")).open("w"))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InstallError("Another install is under way. Wait for it to end.") from None
        stack.callback(os.umask, os.umask(0o022))
        for number in (signal.SIGHUP, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        yield


def _run_steps(plan: Plan, say: Say) -> None:
    with ExitStack() as undo:
        undo.push(plan.last_undo)
        for number, step in enumerate(plan.steps, 1):
            _announce(number, step, say)
            step.action(undo)
        undo.pop_all()


def carry_out(plan: Plan, machine: Machine, say: Say) -> None:
    if plan.steps:
        if obstacle := _obstacle(machine):
            raise InstallError(obstacle)
        if not os.access(machine.path(Path("/etc")), os.W_OK):
            raise InstallError("This needs root. Run it again with sudo, or look with --dry-run.")
        with _undisturbed(machine):
            try:
                _run_steps(plan, say)
            except (InstallError, OSError, KeyboardInterrupt) as error:
                kind = type(error) if isinstance(error, InstallError) else InstallError
                raise kind(f"{str(error) or 'Interrupted.'}\n{_outcome(machine)}") from None
            finally:
                # The mains may be switched off at any moment after this.
                machine.succeeds("sync")
    for line in plan.closing():
        say(line)


def _outcome(machine: Machine) -> str:
    if machine.succeeds("systemctl", "is-active", UNIT):
        return "The version that was installed before is still running."
    return "The exhibit is not running."
