"""What the settings ask of the system, beyond the stock unit."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from hanoi_pi.config.places import SERVICE_RUNTIME, SERVICE_STATE
from hanoi_pi.config.settings import Settings
from hanoi_pi.hardware.settings import SPI_DRIVERS, DisplaySettings
from hanoi_pi.hardware.drivers.ws2812_spi import transfer_bytes
from hanoi_pi.technician.installer.release import Module

FIRST_UNPRIVILEGED_PORT = 1024


@dataclass(frozen=True)
class Needs:
    spi: tuple[int, int] | None = None
    spi_buffer: int = 0
    modules: Mapping[str, str] = field(default_factory=dict)
    apt: tuple[str, ...] = ()
    boot_lines: tuple[str, ...] = ()
    unit_lines: tuple[str, ...] = ()
    udev_rules: tuple[str, ...] = ()
    note: str = ""


def panel_needs(display: DisplaySettings) -> Needs:
    if display.driver == "ws2812":
        return Needs(
            modules={"_rpi_ws281x": "rpi_ws281x>=5"},
            apt=("gcc", "python3-dev"),
            boot_lines=("# The audio jack would share ws2812's PWM.", "dtparam=audio=off"),
            unit_lines=(
                "# The ws2812 driver programs the DMA controller itself, so it runs as root.",
                "User=root",
                "CapabilityBoundingSet=CAP_SYS_RAWIO",
                *(f"DeviceAllow=/dev/{node} rw" for node in ("mem", "gpiomem", "vcio")),
            ),
            note="The ws2812 driver runs as root, with the audio jack off, and not on a Pi 5. "
            'driver = "ws2812-spi" has none of these limits.',
        )
    on_spi = display.driver in SPI_DRIVERS
    needs = Needs(spi=(display.spi_bus, display.spi_device) if on_spi else None)
    if display.driver != "ws2812-spi":
        return needs
    steady_core = (
        "# ws2812-spi needs a steady SPI clock.",
        *("[pi3]", "core_freq=250", "[pi02]", "core_freq=250"),
        *("[pi4]", "core_freq=500", "core_freq_min=500", "[all]"),
    )
    return replace(needs, spi_buffer=transfer_bytes(display.leds), boot_lines=steady_core)


def modules_for(settings: Settings) -> list[Module]:
    needs = panel_needs(settings.display)
    return [Module(name, pip, tools=needs.apt) for name, pip in needs.modules.items() if pip]


def writable_folders(settings: Settings) -> list[Path]:
    """Beside those that systemd makes for the service."""
    files = filter(None, (settings.stats.path, settings.control.socket))
    return sorted({file.parent for file in files} - {SERVICE_STATE, SERVICE_RUNTIME})


def drop_in(settings: Settings) -> bytes | None:
    """What to add to the unit, if anything."""
    lines = list(panel_needs(settings.display).unit_lines)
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
