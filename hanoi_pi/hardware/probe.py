"""A look at the buttons for `doctor`, while no exhibit has them.

It is taken in a process of its own: lgpio litters the working directory, and a wrong build of it
kills its process.
"""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, field

from hanoi_pi.hardware.interfaces import DeviceError
from hanoi_pi.hardware.pins import Button
from hanoi_pi.hardware.real_wires import RealWires

PATIENCE_SECONDS = 60
# Writable even when the card is read-only or full.
MEMORY_FOLDER = "/dev/shm"


@dataclass(frozen=True)
class Reading:
    library: str | None = None
    """The pin library that gpiozero took, such as `lgpio`."""
    problem: str = ""
    """Why there is none."""
    pressed: dict[str, bool] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    """The buttons whose pin could not be taken, each with the reason."""


def has_module(name: str) -> bool:
    return importlib.util.find_spec(name) is not None


def read_buttons(pins: Mapping[str, int]) -> Reading:
    command = [sys.executable, "-m", __name__, json.dumps(dict(pins))]
    place = MEMORY_FOLDER if os.access(MEMORY_FOLDER, os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=place) as folder:
        try:
            done = subprocess.run(
                command, cwd=folder, capture_output=True, timeout=PATIENCE_SECONDS, check=False
            )
        except subprocess.TimeoutExpired:
            return Reading(problem=f"The pin library hung for {PATIENCE_SECONDS} seconds.")
    if done.returncode:
        return Reading(problem=f"The pin library crashed, with the status {done.returncode}.")
    return Reading(**json.loads(done.stdout.splitlines()[-1]))


def _read_here(pins: Mapping[str, int]) -> Reading:
    wires = RealWires()
    try:
        reading = Reading(type(wires.pin_factory()).__module__.rpartition(".")[2])
    except DeviceError as error:
        return Reading(problem=error.message)
    for name, pin in pins.items():
        try:
            with closing(Button(name, pin, wires, lambda *edge: None)) as button:
                reading.pressed[name] = button.closed
        except DeviceError as error:
            reading.refused[name] = error.message
    return reading


if __name__ == "__main__":
    print(json.dumps(asdict(_read_here(json.loads(sys.argv[1])))))
