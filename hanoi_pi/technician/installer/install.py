"""The plan of an install. The running version is stopped only once the new one has been checked."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from hanoi_pi.config.problems import SettingsError
from hanoi_pi.technician.installer import release as releases
from hanoi_pi.technician.installer.account import account_steps
from hanoi_pi.technician.installer.files import edit_steps, link_steps, read, replace
from hanoi_pi.technician.installer.firmware import firmware_steps
from hanoi_pi.technician.installer.machine import (
    COMMAND,
    CURRENT,
    DROP_IN,
    UNIT_FILE,
    BadRequest,
    InstallError,
    Machine,
)
from hanoi_pi.technician.installer.needs import Needs, drop_in, needs_of
from hanoi_pi.technician.installer.plan import Plan, Step
from hanoi_pi.technician.installer.source import SHIPPED
from hanoi_pi.technician.system import SERVICE_USER, UNIT

DEFAULT_SETTINGS = SHIPPED / "configs/hanoi-pi.toml"


def plan_install(machine: Machine, config: Path | None, wheels: Path | None) -> Plan:
    wheels = wheels.resolve() if wheels else None
    settings = machine.settings_file()
    origin = config or (settings if settings.exists() else DEFAULT_SETTINGS)
    try:
        content = origin.read_bytes()
        needs = needs_of(content, origin, Path("/") / settings.parent.relative_to(machine.root))
    except OSError as error:
        raise BadRequest(f"Cannot read the settings in {origin}: {error.strerror}.") from None
    except SettingsError as error:
        raise BadRequest(str(error)) from None

    in_use = None if wheels else releases.release_in_use(machine, needs)
    release = in_use or releases.unused_release(machine)
    firmware = firmware_steps(machine, needs)
    last_undo = ExitStack()
    steps = [
        *([] if in_use else releases.apt_steps(machine, needs, wheels)),
        *account_steps(machine, needs),
        *([] if in_use else [releases.build_step(machine, release, needs, wheels)]),
        *_settings_steps(settings, content, origin),
        _check_step(machine, release, settings),
        *firmware,
        *_spi_steps(machine, needs),
        *_switch_steps(machine, release, needs, last_undo),
        *releases.prune_steps(machine, keep=release),
    ]
    closing = partial(_closing, machine, needs, settings, edited_firmware=bool(firmware))
    return Plan(steps, closing, last_undo)


def _settings_steps(settings: Path, content: bytes, origin: Path) -> list[Step]:
    before = read(settings)
    if before == content:
        return []
    copy = Step(f"Copy {origin} to {settings}", lambda undo: replace(settings, content, undo))
    if before is None:
        return [copy]
    backup = settings.with_name(f"{settings.name}.bak")
    keep = Step(f"Keep the old settings as {backup}", lambda undo: replace(backup, before, undo))
    return [keep, copy]


def _check_step(machine: Machine, release: Path, settings: Path) -> Step:
    def check(_: ExitStack) -> None:
        command = [str(release / "bin/hanoi-pi"), "check", "--config", str(settings)]
        status, output = machine.execute(command, SERVICE_USER)
        if status:
            kind = BadRequest if status == 2 else InstallError
            raise kind(f"The check failed.\n{output.strip().removeprefix('Error: ')}")

    return Step(f"Check {settings} with that version, as the user {SERVICE_USER}", check)


def _lacks_spi(machine: Machine, needs: Needs) -> bool:
    if not needs.spi:
        return False
    return not machine.path(Path("/dev/spidev{}.{}".format(*needs.spi))).exists()


def _spi_steps(machine: Machine, needs: Needs) -> list[Step]:
    if not (needs.spi and needs.spi[0] == 0 and _lacks_spi(machine, needs)):
        return []

    def switch_on(_: ExitStack) -> None:
        # Where this fails, the closing words ask for a reboot.
        machine.succeeds("dtparam", "spi=on")
        machine.succeeds("udevadm", "settle")

    return [Step("Switch SPI on now (dtparam spi=on)", switch_on)]


def _switch_steps(
    machine: Machine, release: Path, needs: Needs, last_undo: ExitStack
) -> list[Step]:
    unit, current, extra = map(machine.path, (UNIT_FILE, CURRENT, DROP_IN))
    was_enabled = machine.succeeds("systemctl", "is-enabled", UNIT)

    def stop(_: ExitStack) -> None:
        if machine.succeeds("systemctl", "is-active", UNIT):
            last_undo.callback(machine.succeeds, "systemctl", "start", UNIT)
        last_undo.callback(machine.succeeds, "systemctl", "daemon-reload")
        machine.run("systemctl", "stop", UNIT)

    def start(undo: ExitStack) -> None:
        undo.callback(machine.succeeds, "systemctl", "stop", UNIT)
        if not was_enabled:
            undo.callback(machine.succeeds, "systemctl", "disable", UNIT)
        machine.run("systemctl", "daemon-reload")
        machine.run("systemctl", "enable", UNIT)
        remedy = "The new version did not start: `journalctl -u hanoi-pi -n 50` says why."
        machine.run("systemctl", "start", UNIT, remedy=remedy)

    return [
        *([Step("Stop the service", stop)] if unit.exists() else []),
        *link_steps(current, release),
        *link_steps(machine.path(COMMAND), current / "bin/hanoi-pi"),
        Step(f"Write {unit}", lambda undo: replace(unit, releases.unit_of(release), undo)),
        *edit_steps(f"Fit the unit to the settings, in {extra}", extra, drop_in(needs)),
        Step(f"Enable and start {UNIT}", start),
    ]


def _closing(machine: Machine, needs: Needs, settings: Path, *, edited_firmware: bool) -> list[str]:
    lines = [f"The exhibit is installed and running. Its settings are in {settings}."]
    if needs.driver == "ws2812":
        lines.append(
            "The ws2812 driver runs as root, with the audio jack off, and not on a Pi 5. "
            'driver = "ws2812-spi" has none of these limits.'
        )
    only_at_boot = edited_firmware and needs.driver in ("ws2812", "ws2812-spi")
    if machine.boot_folder() is None:
        lines.append("There is no config.txt, so this is no Pi: switch SPI on in its own way.")
    elif only_at_boot or _lacks_spi(machine, needs):
        lines.append("The panel will work after a reboot: sudo reboot")
    return [*lines, "Next: sudo hanoi-pi doctor"]
