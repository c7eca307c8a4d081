"""For each release named in $SUITES, one guest boots and is installed as the manual says.

It is then saved, memory and all, until the product changes. Every test resumes a copy of its own,
so it may run alone or beside another, and need put nothing back.
"""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.system.exhibit import Exhibit
from tests.system.guest import QEMU, Guest
from tests.system.image import PYTHONS, cached, guest_image, guest_share, missing_on_host, run

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]

FINGERPRINT = (
    "find /boot/firmware /etc /opt /usr/local /var/lib/dpkg/status -type f -exec cksum {} + | sort"
)
JOURNAL = "journalctl --unit hanoi-pi --lines 60 --no-pager"


@dataclass
class FirstInstall:
    saved: Path
    dry_run: str
    dry_run_changed_files: bool
    config_txt_before: str
    output: str


@pytest.fixture(scope="session", params=os.environ.get("SUITES", " ".join(PYTHONS)).split())
def suite(request):
    if remedy := missing_on_host():
        pytest.fail(f"The system test cannot run here: {remedy}", pytrace=False)
    return request.param


@pytest.fixture(scope="session")
def share(suite):
    return guest_share(suite)


@pytest.fixture(scope="session")
def new_guest(suite, share):
    image = guest_image(suite)
    return lambda folder, origin=image: Guest(image, share, origin, folder)


@pytest.fixture(scope="session")
def first_install(suite, share, new_guest):
    def install(folder):
        with new_guest(folder) as guest:
            guest.power_on()
            config_txt = guest.shell("cat /boot/firmware/config.txt")
            before = guest.shell(FINGERPRINT)
            dry_run = guest.shell("/host/clone/install.sh --dry-run")
            changed = guest.shell(FINGERPRINT) != before
            output = guest.shell(f"umask 077; /host/clone/install.sh || {{ {JOURNAL}; false; }}")
            Exhibit(guest).wait_until_healthy()
            guest.save()
        (folder / "seen.json").write_text(json.dumps([dry_run, changed, config_txt, output]))

    qemu = run(QEMU[0], "--version", capture_output=True).stdout
    harness = [Path(__file__).with_name(name).read_text() for name in ("conftest.py", "guest.py")]
    saved = cached(f"{suite}-installed", (share, qemu, harness), install)
    return FirstInstall(saved, *json.loads((saved / "seen.json").read_text()))


@pytest.fixture
def guest(new_guest, first_install, tmp_path):
    with new_guest(tmp_path, first_install.saved) as copy:
        copy.resume()
        yield copy
        # pytest shows this for a test that failed.
        print(copy.try_shell(JOURNAL).text)


@pytest.fixture
def exhibit(guest):
    """Healthy and idle, on the settings that the installer wrote."""
    return Exhibit(guest)
