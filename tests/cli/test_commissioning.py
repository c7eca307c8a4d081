"""`install`, `uninstall`, `doctor` and `wiring`. Nothing here may change this machine."""

import json
import os
import socket
import sys
import tempfile
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from hanoi_pi.cli.group import commands

posix = pytest.mark.skipif(os.name != "posix", reason="the technician's commands are POSIX-only")
off_the_pi = pytest.mark.skipif(Path("/boot/firmware/config.txt").exists(), reason="this is a Pi")


@pytest.fixture
def hanoi_pi(tmp_path, monkeypatch):
    if os.name == "posix":
        from hanoi_pi.technician.installer import machine

        scratch = machine.Machine(tmp_path / "root")
        scratch.execute = lambda command, user: (1, "")
        monkeypatch.setattr(machine, "Machine", lambda: scratch)

    def invoke(*arguments, settings=""):
        config = tmp_path / "settings.toml"
        config.write_text(settings)
        words = [*map(str, arguments), "--config", str(config)]
        return CliRunner().invoke(commands, words, catch_exceptions=False)

    return invoke


@posix
@pytest.mark.parametrize("command", [["install", "--dry-run"], ["doctor"], ["wiring"]])
def test_bad_settings_exit_2_and_name_the_key(hanoi_pi, command):
    result = hanoi_pi(*command, settings="[display]\nwidth = 0")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "display.width" in result.stderr


@posix
def test_a_dry_run_shows_what_the_driver_needs(hanoi_pi):
    result = hanoi_pi("install", "--dry-run", settings="[display]\ndriver = 'ws2812'")
    assert result.exit_code == 0
    assert "+ User=root" in result.stdout
    assert "nothing has changed" in result.stdout
    assert "nothing has changed" in hanoi_pi("uninstall", "--dry-run").stdout


@posix
def test_a_missing_folder_of_wheels_is_bad_usage(hanoi_pi, tmp_path):
    result = hanoi_pi("install", "--dry-run", "--wheels", tmp_path / "nowhere")
    assert result.exit_code == 2
    assert "is not a folder" in result.stderr


@posix
@off_the_pi
def test_doctor_says_that_a_laptop_is_no_pi(hanoi_pi):
    result = hanoi_pi("doctor")
    assert result.exit_code == 1
    assert "not a Raspberry Pi" in result.stdout
    assert "Remedy: Run this on the Pi." in result.stdout


@posix
@off_the_pi
def test_doctor_asks_over_the_socket_and_answers_in_json(hanoi_pi):
    fault = {"code": "lamp", "message": "It is out.", "remedy": "Mend it."}
    status = {"mode": "show", "faults": [fault], "buttons": {"start": False}}
    # pytest's own folders are too deep for a socket on macOS.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/s")
        server.listen()

        def answer():
            with server.accept()[0] as link:
                if link.recv(100) == b"STATUS\n":
                    link.sendall(f"OK {json.dumps(status)}\n".encode())

        threading.Thread(target=answer, daemon=True).start()
        result = hanoi_pi("doctor", "--json", settings=f"[control]\nsocket = '{folder}/s'")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (1, False)
    assert report["checks"][-1] == {
        "check": "exhibit",
        "status": "fault",
        "message": "lamp: It is out.",
        "remedy": "Mend it.",
    }


@pytest.mark.parametrize("command", ["doctor", "uninstall"])
def test_on_windows_it_says_that_it_needs_a_pi(hanoi_pi, monkeypatch, command):
    for name in [name for name in sys.modules if name.startswith("hanoi_pi.technician.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "grp", None)
    result = hanoi_pi(command, *(["--dry-run"] if command == "uninstall" else []))
    assert result.exit_code == 2
    assert "needs a Raspberry Pi" in result.stderr


def test_wiring_follows_the_settings_and_writes_a_page(hanoi_pi, tmp_path):
    result = hanoi_pi("wiring", "--svg", tmp_path / "a.svg", settings="[buttons]\nstart_pin = 26")
    assert "37  GPIO26  start button" in result.stdout
    assert "start button" in (tmp_path / "a.svg").read_text()


def test_wiring_names_a_page_that_it_cannot_write(hanoi_pi, tmp_path):
    result = hanoi_pi("wiring", "--svg", tmp_path / "nowhere/a.svg")
    assert result.exit_code == 1
    assert "Cannot write" in result.stderr
