"""A release is a venv with one version in it. A new one is built beside the one that runs."""

import shutil
import tempfile
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from hanoi_pi import __version__
from hanoi_pi.technician.installer import source
from hanoi_pi.technician.installer.machine import CURRENT, RELEASES, SYSTEM_PYTHON, Machine
from hanoi_pi.technician.installer.needs import Needs
from hanoi_pi.technician.installer.plan import Step

# Compiled modules, which apt has ready-made. Where it has not, pip is asked for these instead.
DEVICE_MODULES = {"lgpio": "lgpio>=0.2.2", "spidev": "spidev>=3.5"}
WS2812_MODULE, WS2812_REQUIREMENT = "_rpi_ws281x", "rpi_ws281x>=5"
ONLINE_REMEDY = "Check the Pi's network, its date and the space on its card, then try again."
OFFLINE_REMEDY = 'See "Installing with no network" in docs/install.md for what is needed.'


def _has_module(machine: Machine, python: str | Path, name: str) -> bool:
    # Not by importing it: lgpio would leave a FIFO behind.
    script = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"
    return machine.succeeds(python, "-I", "-B", "-c", script, name)


def _is_installed(machine: Machine, package: str) -> bool:
    status = machine.answer("dpkg-query", "--show", "--showformat=${db:Status-Status}", package)
    return status == "installed"


def apt_steps(machine: Machine, needs: Needs, wheels: Path | None) -> list[Step]:
    required = [] if _has_module(machine, SYSTEM_PYTHON, "ensurepip") else ["python3-venv"]
    if not wheels:
        # rpi_ws281x is compiled on the spot, and 32-bit Pillow wheels lack their C libraries.
        tools = ["gcc", "python3-dev"] if needs.driver == "ws2812" else []
        if machine.answer("dpkg", "--print-architecture") == "armhf\n":
            tools.append("python3-pil")
        required += [package for package in tools if not _is_installed(machine, package)]
    preferred = [
        f"python3-{name}"
        for name in DEVICE_MODULES
        if not _has_module(machine, SYSTEM_PYTHON, name)
        and not (wheels and any(wheels.glob(f"{name}-*.whl")))
    ]

    def install(_: ExitStack) -> None:
        if not wheels:
            # One unreachable source fails this, though the others may have all that we need.
            machine.succeeds("apt-get", "update")
        offered = [name for name in preferred if machine.answer("apt-cache", "show", name)]
        command = ("apt-get", "install", "--yes", "--no-install-recommends")
        patience = "--option=DPkg::Lock::Timeout=300"
        remedy = OFFLINE_REMEDY if wheels else ONLINE_REMEDY
        machine.run(*command, patience, *required, *offered, remedy=remedy)

    packages = " ".join(required + preferred)
    return [Step(f"Install with apt: {packages}", install)] if packages else []


def release_in_use(machine: Machine, needs: Needs) -> Path | None:
    """The installed release, if it is what runs this installer and it has all that is needed."""
    current = machine.path(CURRENT).resolve()
    if not source.PACKAGE.is_relative_to(current):
        return None
    if needs.driver == "ws2812" and not _has_module(machine, current / "bin/python", WS2812_MODULE):
        return None
    return current


def unused_release(machine: Machine) -> Path:
    """Numbered, since a Pi's clock may be wrong."""
    folders = (machine.path(RELEASES) / str(number) for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def build_step(machine: Machine, release: Path, needs: Needs, wheels: Path | None) -> Step:
    wheel = source.wheel_in(wheels) if wheels else None
    extras = [WS2812_REQUIREMENT] if needs.driver == "ws2812" else []

    def build(undo: ExitStack) -> None:
        release.mkdir(parents=True)
        undo.callback(shutil.rmtree, release, ignore_errors=True)
        machine.run(SYSTEM_PYTHON, "-m", "venv", "--system-site-packages", release)
        python = release / "bin/python"
        lacking = [
            requirement
            for name, requirement in DEVICE_MODULES.items()
            if not _has_module(machine, python, name)
        ]
        # The venv gets its own copy of all but the device modules, so apt cannot break it later.
        options = ["--ignore-installed", "--no-warn-conflicts", "--no-cache-dir", "--no-input"]
        options += ["--prefer-binary", "--disable-pip-version-check"]
        options += ["--no-index", f"--find-links={wheels}"] if wheels else []
        with tempfile.TemporaryDirectory() as scratch:
            wanted = [str(wheel or source.running_copy(Path(scratch))), *lacking, *extras]
            remedy = OFFLINE_REMEDY if wheels else ONLINE_REMEDY
            machine.run(python, "-m", "pip", "install", *options, *wanted, remedy=remedy)
        # All of it must be on the card before anything points to it.
        machine.run("sync")

    what = [
        str(wheel) if wheel else f"hanoi-pi {__version__} from {source.PACKAGE.parent}",
        *extras,
    ]
    where = f"from {wheels}" if wheels else "from the network, which takes a few minutes"
    return Step(f"Make the venv {release}", build, [*what, f"and its dependencies, {where}"])


def unit_of(release: Path) -> bytes:
    """The unit that belongs to a release, which may be newer than this installer."""
    pattern = "lib/python3*/site-packages/hanoi_pi/shipped/systemd/hanoi-pi.service"
    return next(release.glob(pattern)).read_bytes()


def prune_steps(machine: Machine, keep: Path) -> list[Step]:
    others = sorted(set(machine.path(RELEASES).glob("*")) - {keep})

    def prune(undo: ExitStack) -> None:
        # There is no way back once the old version begins to go.
        undo.pop_all()
        machine.succeeds("sync")
        for other in others:
            shutil.rmtree(other, ignore_errors=True)

    return [Step(f"Remove the old {', '.join(map(str, others))}", prune)] if others else []
