"""What the settings ask of the system, beyond the stock unit."""

import json
from pathlib import Path

from hanoi_pi.config.places import SERVICE_RUNTIME, SERVICE_STATE
from hanoi_pi.config.settings import Settings
from hanoi_pi.hardware.drivers import driver_for
from hanoi_pi.technician.installer.release import Module

FIRST_UNPRIVILEGED_PORT = 1024
EVDEV = Module("evdev", "evdev>=1.6", "python3-evdev")


def modules_for(settings: Settings) -> list[Module]:
    needs = driver_for(settings.display).needs
    modules = [Module(name, pip, tools=needs.apt) for name, pip in needs.modules.items() if pip]
    return [*modules, EVDEV] if settings.buttons.device else modules


def writable_folders(settings: Settings) -> list[Path]:
    """Beside those that systemd makes for the service."""
    files = filter(None, (settings.stats.path, settings.control.socket))
    return sorted({file.parent for file in files} - {SERVICE_STATE, SERVICE_RUNTIME})


def drop_in(settings: Settings) -> bytes | None:
    """What to add to the unit, if anything."""
    lines = list(driver_for(settings.display).needs.unit_lines)
    if settings.web.listen and 0 < settings.web.listen.port < FIRST_UNPRIVILEGED_PORT:
        lines += [
            "# web.listen names a port below 1024.",
            "CapabilityBoundingSet=CAP_NET_BIND_SERVICE",
            "AmbientCapabilities=CAP_NET_BIND_SERVICE",
        ]
    for folder in writable_folders(settings):
        quoted = json.dumps(f"-{folder}", ensure_ascii=False).replace("%", "%%")
        lines += ["# The settings keep a file here.", f"ReadWritePaths={quoted}"]
    return "\n".join(["[Service]", *lines, ""]).encode() if lines else None
