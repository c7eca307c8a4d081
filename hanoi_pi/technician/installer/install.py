"""The first half of an install: the user and the venv. The release in it then does the rest."""

from contextlib import ExitStack
from pathlib import Path

from hanoi_pi.config.places import SERVICE_STATE
from hanoi_pi.technician.installer import release as releases
from hanoi_pi.technician.installer.machine import (
    COMMAND,
    CURRENT,
    UNIT_FILE,
    BadRequest,
    InstallError,
    Machine,
)
from hanoi_pi.technician.installer.plan import Plan, Step
from hanoi_pi.technician.system import DEVICE_GROUPS, SERVICE_USER

# Every later version must go on taking this command line, since an older one may hand over to it.
SECOND_HALF = ("-I", "-m", "hanoi_pi.technician.installer", "--go-on-from")
HAND_OVER = "Let that version read the settings, and do the rest"


def plan_install(
    machine: Machine, config: Path | None, wheels: Path | None, *, foresee: bool = False
) -> Plan:
    """With `foresee`, the plan is only to be shown, and lists the second half too if it can."""
    config, wheels = config and config.absolute(), wheels and wheels.resolve()
    if config and not config.is_file():
        raise BadRequest(f"Cannot read the settings in {config}: there is no such file.")
    in_use = None if wheels else releases.release_in_use(machine)
    release = in_use or releases.unused_release(machine)
    steps = _user_steps(machine)
    if not in_use:
        steps += releases.build_steps(machine, release, wheels)
        steps.append(_hand_over(machine, release, config, wheels, first=len(steps) + 2))
        # This version cannot speak for another, nor for a plug-in that it lacks.
        if not foresee or (wheels and (releases.wheel_in(wheels) or releases.plugins_in(wheels))):
            return Plan(steps)
    from hanoi_pi.technician.installer.switch import plan_switch

    rest = plan_switch(machine, release, config, wheels)
    return Plan([*steps, *rest.steps], rest.closing, rest.last_undo)


def _user_steps(machine: Machine) -> list[Step]:
    memberships = machine.answer("id", "--name", "--groups", SERVICE_USER)
    groups = [SERVICE_USER, *DEVICE_GROUPS]
    if memberships and set(groups) <= set(memberships.split()):
        return []

    def create(_: ExitStack) -> None:
        for group in groups:
            machine.run("groupadd", "--system", "--force", group)
        if not memberships:
            home = ("--home-dir", str(SERVICE_STATE), "--no-create-home")
            identity = ("--system", "--gid", SERVICE_USER, "--shell", "/usr/sbin/nologin")
            machine.run("useradd", *identity, *home, SERVICE_USER)
        machine.run("usermod", "--append", "--groups", ",".join(groups), SERVICE_USER)

    subject = f"Put the user {SERVICE_USER}" if memberships else f"Create the user {SERVICE_USER},"
    return [Step(f"{subject} in the groups {', '.join(DEVICE_GROUPS)}", create)]


def _hand_over(
    machine: Machine, release: Path, config: Path | None, wheels: Path | None, first: int
) -> Step:
    command = [str(release / "bin/python"), *SECOND_HALF, str(first)]
    command += [f"--config={config}"] if config else []
    command += [f"--wheels={wheels}"] if wheels else []

    def run(_: ExitStack) -> None:
        status, output = machine.hand_over(command)
        if "No module named" in output and "hanoi_pi.technician" in output:
            raise BadRequest("That version is older than this installer. Use its own install.sh.")
        if status:
            cause = output.strip().removeprefix("Error: ") or f"It ended with the status {status}."
            raise (BadRequest if status == 2 else InstallError)(cause)

    unit, current, link = map(machine.path, (UNIT_FILE, CURRENT, COMMAND))
    details = [
        f"check {machine.settings_file()}, and arrange what it needs, such as SPI",
        f"write {unit}, link {current} and {link}",
        "enable and start the service",
    ]
    return Step(HAND_OVER, run, details)
