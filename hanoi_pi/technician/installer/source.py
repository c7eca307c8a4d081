"""Which copy of hanoi-pi is installed: the one that is running, never one fetched by name."""

import zipfile
from importlib import metadata
from pathlib import Path

import hanoi_pi
from hanoi_pi.technician.installer.machine import BadRequest

PACKAGE = Path(hanoi_pi.__file__).resolve().parent
IN_CHECKOUT = not (PACKAGE / "shipped").is_dir()
SHIPPED = PACKAGE.parent if IN_CHECKOUT else PACKAGE / "shipped"
ADDED_BY_PIP = ("INSTALLER", "REQUESTED", "RECORD", "direct_url.json")


def wheel_in(wheels: Path) -> Path | None:
    """A wheel of hanoi-pi among the others comes first: that is how an upgrade is carried in."""
    if not wheels.is_dir():
        raise BadRequest(f"{wheels} is not a folder. Give --wheels a folder of .whl files.")
    found = sorted(wheels.glob("hanoi_pi-*.whl"))
    if len(found) > 1:
        raise BadRequest(f"{wheels} holds {len(found)} versions of hanoi-pi. Keep only one.")
    return found[0] if found else None


def running_copy(scratch: Path) -> Path:
    """Something for pip to install."""
    return PACKAGE.parent if IN_CHECKOUT else repack(metadata.distribution("hanoi-pi"), scratch)


def repack(installed: metadata.Distribution, folder: Path) -> Path:
    """A wheel of an installed package, whose own wheel or git URL may be out of reach by now."""
    stem = f"hanoi_pi-{installed.version}"
    files = [
        file
        for file in installed.files or ()
        if file.parts[0] in ("hanoi_pi", f"{stem}.dist-info")
        and file.suffix != ".pyc"
        and file.name not in ADDED_BY_PIP
    ]
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{f},{f.hash.mode}={f.hash.value},{f.size}" if f.hash else f"{f},," for f in files]
    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in files:
            archive.writestr(str(file), file.read_binary())
        archive.writestr(record, "\n".join([*rows, f"{record},,", ""]))
    return wheel
