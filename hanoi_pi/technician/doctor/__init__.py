"""Every check, in the order in which a technician should mend what they find."""

from pathlib import Path

from hanoi_pi.config.problems import SettingsError
from hanoi_pi.config.reading import find_settings, load_settings
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.source import in_force
from hanoi_pi.technician.doctor import board, devices, service
from hanoi_pi.technician.doctor.findings import Finding, fault, ok
from hanoi_pi.technician.doctor.pi import Pi, ask_status, service_account
from hanoi_pi.technician.system import unit_properties

# Each with whether it means anything on a machine that is no Pi.
CHECKS = (
    (board.check_board, True),
    (board.check_power, False),
    (board.check_storage, False),
    (board.check_clock, False),
    (devices.check_spi, False),
    (devices.check_ws2812, False),
    (devices.check_pins, False),
    (devices.check_reported_buttons, True),
    (devices.check_serial_ports, True),
    (service.check_named_files, True),
    (service.check_unit, True),
    (service.check_exhibit, True),
)


def examine(pi: Pi) -> list[Finding]:
    is_pi = pi.model is not None
    return [each for check, anywhere in CHECKS if anywhere or is_pi for each in check(pi)]


def _settings(config: Path | None) -> tuple[Settings, Finding]:
    path = config or find_settings()
    try:
        settings = load_settings(path)
    except SettingsError as error:
        if config:
            raise
        remedy = "Mend the file, then run `sudo systemctl reload hanoi-pi`."
        return in_force(path).settings, fault("settings", str(error), remedy)
    return settings, ok("settings", f"{path} is valid." if path else "No file: the defaults apply.")


def examine_this_machine(config: Path | None) -> list[Finding]:
    """Broken installed settings are a finding; a broken `config` raises SettingsError."""
    settings, verdict = _settings(config)
    unit = unit_properties()
    pi = Pi(settings, service_account(unit.get("User")), unit, *ask_status(settings))
    return [verdict, *examine(pi)]
