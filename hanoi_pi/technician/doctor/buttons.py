"""Checks of the pins and the buttons."""

import os
from collections.abc import Iterator, Mapping

from hanoi_pi.hardware import keys, probe
from hanoi_pi.hardware.interfaces import DeviceError
from hanoi_pi.hardware.pinout import header_pin
from hanoi_pi.hardware.real_wires import header_chip
from hanoi_pi.technician.doctor.devices import permission
from hanoi_pi.technician.doctor.findings import Finding, fault, note, ok
from hanoi_pi.technician.doctor.pi import Pi


def check_pins(pi: Pi) -> Iterator[Finding]:
    settings = pi.settings
    if not settings.buttons.pins and settings.lamp.pin is None and settings.buzzer.pin is None:
        return
    try:
        chip = header_chip(pi.root)
    except DeviceError as error:
        yield fault("gpio-chip", error.message, error.remedy)
        return
    may_use = ok("gpio-chip", f"The user {pi.account.name} may use the header's chip, {chip}.")
    yield permission(pi, "gpio-chip", chip, "gpio") or may_use
    if not pi.running:
        yield from _probed(pi, probe.read_buttons(settings.buttons))


def _probed(pi: Pi, reading: probe.Reading) -> Iterator[Finding]:
    if reading.library is None:
        remedy = "Run `sudo apt install python3-lgpio`, and run this again with sudo."
        yield fault("pin-library", reading.problem, remedy)
        return
    if reading.library == "lgpio":
        yield ok("pin-library", "gpiozero works, on lgpio.")
    else:
        remedy = "Leave GPIOZERO_PIN_FACTORY unset."
        yield fault("pin-library", f"gpiozero is on {reading.library}, not on lgpio.", remedy)
    for problem in reading.refused.values():
        remedy = "Stop the program or the overlay that has it (`gpioinfo`), or choose another pin."
        yield fault("button", problem, remedy)
    yield from _levels(pi, reading.pressed)


def check_keys(pi: Pi) -> Iterator[Finding]:
    """Also with no device in the settings: this is how a technician learns what to write there."""
    buttons = pi.settings.buttons
    if not (pi.model or buttons.device):
        return
    try:
        held = keys.held_keys(pi.root)
    except DeviceError as error:
        if buttons.device:
            yield fault("keys", error.message, error.remedy)
        elif any(pi.path("/dev/input/by-id").glob("*event*")):
            remedy = "To use it for buttons, run `sudo apt install python3-evdev`."
            yield note("keys", "A USB input device is plugged in, but cannot be read.", remedy)
        return
    for device, names in held.items():
        if names:
            yield note("keys", f"Held down on {device}: {', '.join(names)}.")
    if buttons.device:
        try:
            keys.open_device(str(pi.path(buttons.device)), buttons.keys).close()
        except DeviceError as error:
            yield fault("keys", error.message, error.remedy)
        else:
            may_use = ok("keys", f"The user {pi.account.name} may use {buttons.device}.")
            yield permission(pi, "keys", buttons.device, "input", os.R_OK) or may_use


def check_reported(pi: Pi) -> Iterator[Finding]:
    """A line has one owner, so a running exhibit is asked. It reports its own failures."""
    if pi.status and pi.status.get("buttons"):
        if pi.status["buttons"].keys() & pi.settings.buttons.pins.keys():
            yield ok("pin-library", "The running exhibit has its pins.")
        yield from _levels(pi, pi.status["buttons"])
    if pi.status and (pulses := pi.status.get("noise")):
        remedy = "If that is far more than the presses, use a twisted pair, away from mains cables."
        yield note("noise", f"The filter has dropped {pulses} short pulses so far.", remedy)


def _levels(pi: Pi, pressed: Mapping[str, bool]) -> Iterator[Finding]:
    buttons = pi.settings.buttons
    for name, is_pressed in pressed.items():
        pin = buttons.pins.get(name)
        where = buttons.describe(name) + ("" if pin is None else f", header pin {header_pin(pin)}")
        button = f"Button {name} ({where})" if where else f"Button {name}"
        remedy = f"Is no one at it? {buttons.stuck_remedy(name)}"
        if not is_pressed:
            yield ok("button", f"{button} reads as released.")
        elif pin is not None and buttons.wiring(name) == "active-high":
            # A motion sensor sees the technician.
            yield note("button", f"{button} reads as pressed.", remedy)
        else:
            yield fault("button", f"{button} reads as pressed.", remedy)
