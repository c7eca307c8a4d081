"""The installed service as systemd sees it, and the disks under it. Standard library only."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

UNIT = "hanoi-pi.service"
SERVICE_USER = "hanoi-pi"
DEVICE_GROUPS = ("spi", "gpio", "dialout", "input")
# The test that sd_booted(3) makes.
BOOTED_MARK = Path("/run/systemd/system")
# A service that is starting, or waiting to restart, is about to take the devices too.
BUSY_STATES = ("active", "activating", "reloading")
OVERLAY_REMEDY = (
    "Switch the overlay off: run `sudo mount -o remount,rw /boot/firmware`, delete the word that "
    "begins with overlayroot= from cmdline.txt there (raspi-config misses one with :recurse=0), "
    "and reboot"
)


def _systemctl(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = ["systemctl", "--no-ask-password", *arguments, UNIT]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def unit_properties() -> dict[str, str]:
    """Empty where there is no systemd, or the service is not installed."""
    if not BOOTED_MARK.is_dir():
        return {}
    shown = _systemctl("show", "--property=LoadState,ActiveState,UnitFileState,NRestarts,User")
    properties = dict(line.split("=", 1) for line in shown.stdout.splitlines() if "=" in line)
    return {} if properties.get("LoadState", "not-found") == "not-found" else properties


def _change(verb: str) -> None:
    done = _systemctl(verb)
    if done.returncode == 0:
        return
    if os.geteuid() != 0:
        raise PermissionError(f"Only root may {verb} the exhibit. Run this again with sudo.")
    raise OSError(f"Could not {verb} the exhibit: {done.stderr.strip()}")


@contextmanager
def service_stopped() -> Iterator[None]:
    """Free the devices meanwhile; a service that was running is started again, come what may."""
    if unit_properties().get("ActiveState") not in BUSY_STATES:
        yield
        return
    _change("stop")
    try:
        yield
    finally:
        _change("start")


@dataclass(frozen=True)
class Mount:
    kind: str
    read_only: bool

    @property
    def forgets(self) -> bool:
        """Whether what is written there is gone at the next boot."""
        return self.kind in ("overlay", "tmpfs")


def mount_of(path: Path, root: Path) -> Mount:
    found = Mount("unknown", read_only=False)
    try:
        table = (root / "proc/mounts").read_text(errors="replace")
    except OSError:
        return found
    depth = 0
    for line in table.splitlines():
        _, place, kind, options, *_ = line.split(" ")
        point = PurePosixPath(place.replace("\\040", " "))
        # Of two mounts on one point, the later hides the earlier.
        if PurePosixPath(path).is_relative_to(point) and len(point.parts) >= depth:
            found, depth = Mount(kind, "ro" in options.split(",")), len(point.parts)
    return found
