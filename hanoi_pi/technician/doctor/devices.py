"""Checks of the panel and the serial ports."""

import os
from collections.abc import Iterator

from hanoi_pi.hardware import probe
from hanoi_pi.hardware.drivers import driver_for
from hanoi_pi.hardware.interfaces import Needs
from hanoi_pi.technician.doctor.findings import INSTALL_AND_REBOOT, Finding, fault, note, ok
from hanoi_pi.technician.doctor.pi import Pi, holders


def permission(
    pi: Pi, check: str, device: str, group: str, wanted: int = os.R_OK | os.W_OK
) -> Finding | None:
    user = pi.account
    if user.may(pi.path(device), wanted, pi.root):
        return None
    remedy = (
        f"`ls -lL {device}` should show the group {group} and the mode crw-rw----, as a reboot "
        f"leaves it. The user must be in that group: `sudo adduser {user.name} {group}`."
    )
    return fault(check, f"The user {user.name} may not open {device}.", remedy)


def _usable(pi: Pi, check: str, device: str, group: str) -> Finding:
    if refusal := permission(pi, check, device, group):
        return refusal
    users = holders(pi.path(device), pi.root)
    if len(users) > (1 if pi.running else 0):
        message = f"{device} is busy: it is open in {', '.join(users)}."
        return fault(check, message, "Only the exhibit may use it. Stop the other program.")
    return ok(check, f"The user {pi.account.name} may use {device}.")


def check_spi(pi: Pi) -> Iterator[Finding]:
    display = pi.settings.display
    needs = driver_for(display).needs
    if not needs.spi:
        return
    present = sorted(f"/dev/{node.name}" for node in pi.path("/dev").glob("spidev*"))
    if not present:
        yield fault("spi", f"SPI is off: there is no {display.spi_path}.", INSTALL_AND_REBOOT)
    elif display.spi_path not in present:
        message = f"There is no {display.spi_path}, only {', '.join(present)}."
        remedy = f"Check display.spi_bus and display.spi_device. {INSTALL_AND_REBOOT}"
        yield fault("spi", message, remedy)
    else:
        yield _usable(pi, "spi", display.spi_path, "spi")
    limit, needed = pi.read("/sys/module/spidev/parameters/bufsiz"), needs.spi_buffer
    if limit.isdecimal() and int(limit) < needed:
        message = f"A frame takes {needed} bytes, and spidev.bufsiz is {limit}."
        yield fault("spi", message, INSTALL_AND_REBOOT)


def check_driver(pi: Pi) -> Iterator[Finding]:
    driver = driver_for(pi.settings.display)
    needs = driver.needs
    check = "spi" if needs.spi else driver.display.driver
    if refusal := driver.unfit(pi.model):
        yield fault(check, refusal.message, refusal.remedy)
        return
    if needs.root and pi.account.uid != 0:
        yield fault(check, "This driver needs root.", INSTALL_AND_REBOOT)
    for module, requirement in needs.modules.items():
        if not probe.has_module(module):
            remedy = f"Run `sudo hanoi-pi install`, which fetches {requirement}."
            if not requirement:
                remedy = (
                    f"Install it for the system's Python, as apt's python3-{module} if it exists."
                )
            yield fault(check, f"The Python module {module} is missing.", remedy)
    for node, (group, remedy) in needs.devices.items():
        missing = fault(check, f"There is no {node}.", remedy)
        yield _usable(pi, check, node, group) if pi.path(node).exists() else missing
    if needs.note:
        yield note(check, needs.note)
    elif needs == Needs():  # with nothing to look at, say what cannot be known
        yield from (note(check, remark.removeprefix("Note: ")) for remark in driver.remarks())


def check_serial_ports(pi: Pi) -> Iterator[Finding]:
    display, control = pi.settings.display, pi.settings.control
    ports = {
        "display.serial_port": driver_for(display).serial_port,
        "control.serial_port": control.serial_port,
    }
    for key, port in ports.items():
        if port:
            yield _serial_port(pi, key, port)


def _serial_port(pi: Pi, key: str, port: str) -> Finding:
    if "://" in port:
        return note("serial-port", f"{port} is a URL, which only the running exhibit tries.")
    if problem := probe.serial_problem(port, pi.root):
        return fault("serial-port", f"{key}: {problem.message}", problem.remedy)
    node, allowed = pi.resolved(port), pi.unit.get("DeviceAllow", "").split()
    kind = f"char-{node.name.rstrip('0123456789')}"
    if allowed and node.parent.name != "pts" and not {kind, port, str(node)} & set(allowed):
        remedy = f"In `sudo systemctl edit hanoi-pi`, add DeviceAllow={node} under [Service]."
        return fault("serial-port", f"The service's sandbox does not admit {node}.", remedy)
    return _usable(pi, "serial-port", port, "dialout")
