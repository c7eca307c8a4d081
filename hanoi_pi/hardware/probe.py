"""What `doctor` can learn of the buttons and the serial ports."""

import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path

from hanoi_pi.hardware.interfaces import DeviceError
from hanoi_pi.hardware.pin_settings import ButtonSettings
from hanoi_pi.hardware.pinout import HEADER_UARTS, board_model, header_uart, is_pi5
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


def read_buttons(buttons: ButtonSettings) -> Reading:
    """In a process of its own: lgpio litters the working directory, and a wrong build crashes."""
    pins = {name: (pin, buttons.wiring(name)) for name, pin in buttons.pins.items()}
    command = [sys.executable, "-m", __name__, json.dumps(pins)]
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


def _read_here(pins: Mapping[str, tuple[int, str]]) -> Reading:
    wires = RealWires()
    try:
        reading = Reading(type(wires.pin_factory()).__module__.rpartition(".")[2])
    except DeviceError as error:
        return Reading(problem=error.message)
    for name, (pin, wiring) in pins.items():
        try:
            with closing(Button(name, pin, wiring, wires, lambda *edge: None)) as button:
                reading.pressed[name] = button.closed
        except DeviceError as error:
            reading.refused[name] = error.message
    return reading


def serial_problem(port: str, root: Path = Path("/")) -> DeviceError | None:
    """Opens no port: that would reset an Arduino, or take bytes from the exhibit."""
    model, tty = board_model(root), _tty(port, root)
    header = header_uart(model)
    switch_on = (
        "Add `dtparam=uart0=on` to config.txt, and reboot."
        if is_pi5(model)
        else "In `sudo raspi-config`, switch the serial port on and its login shell off. Reboot."
    )
    on_header = port in HEADER_UARTS
    if on_header and model and tty != _tty(header, root):
        owner = "the debug socket" if is_pi5(model) else "Bluetooth's"
        remedy = f"Name {header} instead." + ("" if _tty(header, root) else f" {switch_on}")
        fact = f"On this Pi {port} is {owner}" if tty else f"This Pi has no {port}"
        return DeviceError(f"{fact}; header pins 8 and 10 are {header}.", remedy)
    if not tty:
        present = " or ".join(_links("by-id", root))
        plug_in = f"Plug the adapter in, or name {present}." if present else "Plug the adapter in."
        return DeviceError(f"There is no {port}.", switch_on if on_header else plug_in)
    if tty in _consoles(root):
        return DeviceError(
            f"{port} is Linux's console, which writes to it and takes what arrives.",
            "Delete the word console=serial0,115200, or its like, from cmdline.txt, and reboot.",
        )
    if "/by-path/" not in port and len(twins := _twins(tty, root)) > 1:
        return DeviceError(
            f"{len(twins)} adapters have the same USB identity, so {port} may be any of them.",
            f"Name the one that you mean by its socket: {' or '.join(twins)}.",
        )
    return None


def _tty(port: str, root: Path) -> str | None:
    """The kernel's name for a port, past any links."""
    node = root / port.lstrip("/")
    return node.resolve().name if node.exists() else None


def _links(kind: str, root: Path) -> list[str]:
    return sorted(f"/dev/serial/{kind}/{link.name}" for link in root.glob(f"dev/serial/{kind}/*"))


def _consoles(root: Path) -> list[str | None]:
    names = re.findall(r"\bconsole=(\w+)", _text(root / "proc/cmdline"))
    return [_tty(f"/dev/{name}", root) for name in names]


def _twins(tty: str, root: Path) -> list[str]:
    """The by-path names of the ports that udev cannot tell from this one, itself included."""
    names = {_tty(link, root): link for link in _links("by-path", root)}
    ours = _usb_identity(tty, root)
    return [link for each, link in names.items() if ours and _usb_identity(each, root) == ours]


def _usb_identity(tty: str | None, root: Path) -> tuple[str, ...]:
    """Each port of a multi-port adapter has an interface or a port number of its own."""
    device = (root / f"sys/class/tty/{tty}/device").resolve()
    facts = ("idVendor", "idProduct", "product", "serial", "bInterfaceNumber", "port_number")
    for depth, folder in enumerate(folders := (device, *device.parents), 1):
        if (folder / "idVendor").exists():
            return tuple(_text(each / fact) for each in folders[:depth] for fact in facts)
    return ()


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


if __name__ == "__main__":
    print(json.dumps(asdict(_read_here(json.loads(sys.argv[1])))))
