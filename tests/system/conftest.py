"""One guest for each release named in $SUITES, with the exhibit installed as the manual says.

A test may run alone. It gets a healthy exhibit, and puts back whatever else it changes.
"""

import os
import sys
from dataclasses import dataclass

import pytest

from tests.system.exhibit import Exhibit
from tests.system.guest import Guest
from tests.system.image import PYTHONS, missing_on_host

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]

FINGERPRINT = (
    "find /boot/firmware /etc /opt /usr/local /var/lib/dpkg/status -type f -exec cksum {} + | sort"
)


@dataclass
class FirstInstall:
    dry_run: str
    dry_run_changed_files: bool
    config_txt_before: str
    output: str


@pytest.fixture(scope="session", params=os.environ.get("SUITES", " ".join(PYTHONS)).split())
def guest(request, tmp_path_factory):
    if remedy := missing_on_host():
        pytest.fail(f"The system test cannot run here: {remedy}", pytrace=False)
    machine = Guest(request.param, tmp_path_factory.mktemp(request.param))
    try:
        machine.power_on()
        yield machine
    finally:
        machine.cut_power()
        (machine.folder / "root.img").unlink()


@pytest.fixture(scope="session")
def first_install(guest):
    config_txt = guest.shell("cat /boot/firmware/config.txt")
    before = guest.shell(FINGERPRINT)
    dry_run = guest.shell("/host/clone/install.sh --dry-run")
    changed = guest.shell(FINGERPRINT) != before
    output = guest.shell("umask 077; /host/clone/install.sh")
    return FirstInstall(dry_run, changed, config_txt, output)


@pytest.fixture
def exhibit(guest, first_install):
    installed = Exhibit(guest)
    installed.wait_until_healthy()
    settings = guest.shell("cat /boot/firmware/hanoi-pi.toml") + "\n"
    yield installed
    # pytest shows this for a test that failed.
    print(guest.try_shell("journalctl --unit hanoi-pi --lines 40 --no-pager").text)
    installed.hold(False)
    unchanged = guest.shell("cat /boot/firmware/hanoi-pi.toml") + "\n" == settings
    if not (unchanged and installed.status().get("mode") == "attract"):
        installed.configure(settings)
