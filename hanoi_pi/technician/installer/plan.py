"""A list of changes, which is either shown or made. If one fails, those before it are undone."""

import difflib
import fcntl
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from hanoi_pi.files import mount_of, replace_file
from hanoi_pi.technician.installer.machine import InstallError, Machine
from hanoi_pi.technician.system import BOOTED_MARK, OVERLAY_REMEDY, UNIT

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
    closing: Callable[[], Sequence[str]] = tuple
    """What to tell the technician once it is done."""
    last_undo: ExitStack = field(default_factory=ExitStack)
    """What steps leave to be undone only when every file is back."""


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write(path: Path, content: bytes | None) -> None:
    """None removes the file. A link is not followed: a masked unit is one to /dev/null."""
    if content is None or path.is_symlink():
        path.unlink(missing_ok=True)
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content)


def replace(path: Path, content: bytes | None, undo: ExitStack) -> None:
    before = read(path)
    write(path, content)
    undo.callback(write, path, before)


def _differences(before: bytes | None, after: bytes | None) -> list[str]:
    old, new = ((text or b"").decode(errors="replace").splitlines() for text in (before, after))
    return [line for line in difflib.ndiff(old, new) if line[0] in "+-" and line[1:].strip()]


def edit_steps(summary: str, path: Path, content: bytes | None) -> list[Step]:
    """One step that shows the lines it changes, or none if the file is right as it is."""
    before = read(path)
    if before == content:
        return []
    return [Step(summary, lambda undo: replace(path, content, undo), _differences(before, content))]


def _point(link: Path, target: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    spare = link.with_name(f".{link.name}.new")
    spare.unlink(missing_ok=True)
    spare.symlink_to(target)
    spare.replace(link)


def link_steps(link: Path, target: Path) -> list[Step]:
    def relink(undo: ExitStack) -> None:
        if link.is_symlink():
            undo.callback(_point, link, link.readlink())
        else:
            undo.callback(write, link, None)
        _point(link, target)

    if link.is_symlink() and link.readlink() == target:
        return []
    return [Step(f"Link {link} to {target}", relink)]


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


def run_steps(plan: Plan, say: Say, first: int = 1) -> None:
    with ExitStack() as undo:
        undo.push(plan.last_undo)
        for number, step in enumerate(plan.steps, first):
            _announce(number, step, say)
            step.action(undo)
        undo.pop_all()
    for line in plan.closing():
        say(line)


def carry_out(plan: Plan, machine: Machine, say: Say) -> None:
    if not plan.steps:
        run_steps(plan, say)
        return
    if obstacle := _obstacle(machine):
        raise InstallError(obstacle)
    if not os.access(machine.path(Path("/etc")), os.W_OK):
        raise InstallError("This needs root. Run it again with sudo, or look with --dry-run.")
    with _undisturbed(machine):
        try:
            run_steps(plan, say)
        except (InstallError, OSError, KeyboardInterrupt) as error:
            kind = type(error) if isinstance(error, InstallError) else InstallError
            outcome = "The exhibit is not running."
            if machine.succeeds("systemctl", "is-active", UNIT):
                outcome = "The version that was installed before is still running."
            raise kind(f"{str(error) or 'Interrupted.'}\n{outcome}") from None
        finally:
            machine.succeeds("sync")
