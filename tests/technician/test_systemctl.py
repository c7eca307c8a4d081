import os

import pytest

from hanoi_pi.technician import system
from hanoi_pi.technician.system import service_stopped

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a shell")


@pytest.fixture
def systemd(tmp_path, monkeypatch):
    """Puts a systemctl of our own on the path, and returns what reads the verbs it was given."""

    def boot(state, status=0):
        log, script = tmp_path / "log", tmp_path / "systemctl"
        log.touch()
        script.write_text(
            '#!/bin/sh\nif [ $# = 3 -a "$2" = show ]; then echo RuntimeWatchdogUSec=1min\n'
            f'elif [ "$2" = show ]; then echo LoadState=loaded; echo ActiveState={state}\n'
            "echo DeviceAllow=char-spi rw; echo DeviceAllow=char-ttyS rw\n"
            f'else echo "$2" >>"{log}"; exit {status}; fi\n'
        )
        script.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr(system, "BOOTED_MARK", tmp_path)
        return lambda: log.read_text().split()

    return boot


@pytest.mark.parametrize("state", ["active", "activating"])
def test_a_running_service_is_restored_even_after_ctrl_c(systemd, state):
    verbs = systemd(state)
    with pytest.raises(KeyboardInterrupt), service_stopped():
        assert verbs() == ["stop"]
        raise KeyboardInterrupt
    assert verbs() == ["stop", "start"]


def test_a_property_of_several_lines_is_read_whole(systemd):
    systemd("active")
    properties = system.unit_properties()
    assert properties["DeviceAllow"] == "char-spi rw char-ttyS rw"
    assert properties["RuntimeWatchdogUSec"] == "1min"


def test_a_stopped_service_stays_stopped(systemd):
    verbs = systemd("inactive")
    with service_stopped():
        pass
    assert verbs() == []


def test_a_refusal_names_sudo(systemd, monkeypatch):
    systemd("active", status=1)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(PermissionError, match="sudo"), service_stopped():
        pytest.fail("the devices are not free")
