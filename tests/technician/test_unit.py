"""What systemd's own tools make of the unit. tests/system runs it."""

import shutil
import subprocess

import pytest

if not shutil.which("systemd-analyze"):
    pytest.skip("needs systemd-analyze", allow_module_level=True)

from hanoi_pi.config.reading import parse_settings
from hanoi_pi.technician.installer.needs import drop_in
from hanoi_pi.technician.installer.release import SHIPPED
from hanoi_pi.technician.system import DEVICE_GROUPS, SERVICE_USER

UNIT = (SHIPPED / "systemd/hanoi-pi.service").read_text()


def analyze(folder, text, *arguments):
    unit = folder / "hanoi-pi.service"
    unit.write_text(text.replace("/opt/hanoi-pi/current/bin/hanoi-pi", shutil.which("true")))
    done = subprocess.run(["systemd-analyze", *arguments, unit], capture_output=True, text=True)
    return done.returncode


def test_the_unit_is_valid_with_all_that_install_may_add(tmp_path):
    text = b"display.driver = 'ws2812'\nweb.listen = '127.0.0.1:80'\nstats.path = 'a b/s.db'"
    everything = drop_in(parse_settings(text, tmp_path / "hanoi-pi.toml"))
    assert all(word in everything for word in (b"User=root", b"NET_BIND", b"ReadWritePaths"))
    strictly = ("verify", "--recursive-errors=no")
    assert analyze(tmp_path, UNIT + everything.decode(), *strictly) == 0
    assert analyze(tmp_path, UNIT.replace("WatchdogSec", "WatchdgSec"), *strictly) != 0


def test_its_exposure_is_at_most_two(tmp_path):
    assert analyze(tmp_path, UNIT, "security", "--offline=true", "--threshold=20") == 0


def test_it_names_the_user_and_groups_that_install_makes():
    assert f"\nUser={SERVICE_USER}\n" in UNIT
    assert f"\nSupplementaryGroups={' '.join(DEVICE_GROUPS)}\n" in UNIT
