"""The hardened unit, on real systemd and the kernel's own GPIO, spidev and USB."""

import re

import pytest

from tests.system.exhibit import HEADER_CHIP, SETTINGS, START_LINE
from tests.system.guest import KEYBOARD, wait_for

pytestmark = pytest.mark.system

LONG_SHOW = "[puzzle]\ndiscs = 8\n"
LAMP, BUZZER = 22, 23
CLOCK = "/host/clone/tests/system/board/clock.py"


def read_until(cable, wanted):
    received = b""
    while wanted not in received:
        chunk = cable.recv(4096)
        assert chunk, f"the cable closed after {received!r}"
        received += chunk


def start_and_play(exhibit):
    exhibit.guest.shell("systemctl start hanoi-pi")
    exhibit.wait_until_ready()
    exhibit.press()
    exhibit.wait_for_mode("show")


def test_a_press_on_a_pi_5s_header_plays_a_show_on_spidev(exhibit, guest):
    process = exhibit.unit("MainPID")
    assert "c04170" in guest.shell(f"grep Revision /proc/{process}/root/proc/cpuinfo")
    chips = guest.shell("grep ^gpiochip /sys/kernel/debug/gpio")
    assert re.findall(r"(gpiochip\d+):.*pinctrl-rp1", chips) == [HEADER_CHIP]
    assert HEADER_CHIP not in ("gpiochip0", "gpiochip4")

    assert exhibit.status()["mode"] == "attract"
    exhibit.watch_a_show()
    assert exhibit.faults() == set()
    assert exhibit.unit("MainPID") == process


def test_the_service_is_confined(exhibit, guest):
    process = guest.shell(f"cat /proc/{exhibit.unit('MainPID')}/status")
    assert f"Uid:\t{guest.shell('id -u hanoi-pi')}\t" in process
    assert "Seccomp:\t2" in process
    assert "CapBnd:\t0000000000000000" in process
    guest.shell("systemd-analyze security --threshold=20 hanoi-pi")
    guest.shell("systemd-analyze verify --recursive-errors=no hanoi-pi.service")
    assert "network" not in exhibit.unit("After")


def test_it_learns_that_chrony_keeps_the_clock_and_cannot_set_it(exhibit, guest):
    # A Pi has no clock battery.
    guest.shell("cd /sys/class/rtc/rtc0/device; basename $(pwd -P) >driver/unbind")
    exhibit.change_unit(f"ExecStartPre=/usr/bin/python3 -IS {CLOCK} is-read-only")
    exhibit.restart_with("[hours]\ndaily = '9:00-17:00'\n")
    exhibit.wait_for_faults("clock")
    guest.shell(f"python3 -IS {CLOCK} synchronise")
    exhibit.wait_for_faults()
    assert exhibit.doctor() == (0, {})


def test_lamp_buzzer_and_page_work_inside_the_confinement(exhibit, guest):
    exhibit.restart_with(
        f"[lamp]\npin = {LAMP}\n[buzzer]\npin = {BUZZER}\n"
        "[web]\nlisten = '127.0.0.1:8080'\ntoken_file = '/etc/hanoi-pi/token'\n"
    )
    exhibit.wait_until_healthy()
    wait_for(exhibit.page_is_healthy, "a healthy page")
    exhibit.wait_for_writes(LAMP, 1)
    exhibit.wait_for_writes(BUZZER, 1, cause=exhibit.press)
    assert exhibit.send("STOP").startswith("OK")
    # In silence the PWM goes on, and holds the pin low.
    exhibit.wait_for_writes(BUZZER, 0)
    wait_for(lambda: not exhibit.is_high(BUZZER), "the buzzer to rest low")
    exhibit.wait_for_writes(LAMP, 1)
    assert exhibit.faults() == set()


def test_a_stop_leaves_the_panel_dark_and_the_lamp_low(exhibit, guest):
    """A Pi's pin stays as it was last driven, which gpio-sim's does not: so read the trace."""
    exhibit.reload_with(f"[lamp]\npin = {LAMP}\n")
    # The process must do this itself.
    exhibit.change_unit("ExecStopPost=")
    exhibit.wait_for_writes(LAMP, 1)
    with exhibit.traced(LAMP) as written:
        # It is fully lit during a game.
        assert exhibit.send("PEG A") == "OK play"
        wait_for(lambda: exhibit.is_high(LAMP), "the lamp to light")
        guest.shell("sleep 0.1; systemctl stop hanoi-pi")
        assert 1 in written()
        assert written()[-1] == 0
    assert not exhibit.is_lit()
    assert exhibit.unit("Result") == "success"


def test_the_watchdog_recovers_a_frozen_process(exhibit, guest):
    frozen = exhibit.unit("MainPID")
    guest.shell(f"kill -STOP {frozen}")
    wait_for(lambda: exhibit.unit("MainPID") not in (frozen, "0"), "a new process", pause=2)
    exhibit.wait_until_healthy()
    assert "Watchdog timeout" in guest.shell("journalctl --unit hanoi-pi")


def test_sigkill_leaves_the_panel_dark_until_the_restart(exhibit, guest):
    exhibit.change_unit("RestartSec=1h")
    wait_for(exhibit.is_lit, "a picture")
    guest.shell(f"kill -KILL {exhibit.unit('MainPID')}")
    wait_for(lambda: exhibit.unit("SubState") == "auto-restart", "the wait to restart", pause=2)
    assert not exhibit.is_lit()


def test_restarts_never_give_up(exhibit, guest):
    """systemd's default is five starts in 10 s, stretched here so that a slow guest reaches it."""
    exhibit.change_systemd("DefaultStartLimitIntervalSec=1h")
    exhibit.change_unit("ExecStartPre=/bin/test -e /run/mended", "ExecStopPost=", "RestartSec=10ms")
    guest.shell(f"kill -KILL {exhibit.unit('MainPID')}")
    wait_for(lambda: int(exhibit.unit("NRestarts")) >= 8, "eight failed starts")
    guest.shell("touch /run/mended")
    exhibit.wait_until_healthy()


def test_a_bad_edit_falls_back_at_reload_and_at_start(exhibit, guest):
    process = exhibit.unit("MainPID")
    exhibit.reload_with("[puzzle]\ndiscs = 3\n")
    wait_for(lambda: exhibit.status().get("total") == "7", "the new settings")

    exhibit.reload_with("[puzzle]\ndiscs = 'many'\n")
    exhibit.wait_for_faults("settings")
    assert exhibit.unit("MainPID") == process

    guest.shell("systemctl restart hanoi-pi")
    exhibit.wait_until_ready()
    exhibit.wait_for_faults("settings")
    assert exhibit.status()["total"] == "7"
    log = f"journalctl _PID={exhibit.unit('MainPID')}"
    wait_for(lambda: "puzzle.discs" in guest.shell(log), "the mistake in the log")
    assert "puzzle.discs" in exhibit.doctor()[1]["settings"]


def test_a_usb_adapter_works_plugged_in_late_and_again(exhibit, guest):
    exhibit.restart_with(f"{LONG_SHOW}[control]\nserial_port = '/dev/ttyUSB0'\n")
    process = exhibit.unit("MainPID")
    for _ in range(2):
        exhibit.wait_for_faults("control-serial")
        with guest.adapter_plugged() as cable:
            exhibit.wait_for_faults()
            cable.sendall(b"START 2\r")
            read_until(cable, b"EVENT FINISH 3")
            cable.sendall(b"STOP\r")
            exhibit.wait_for_mode("attract")
    assert exhibit.unit("MainPID") == process


def test_a_usb_keyboard_works_plugged_in_late_and_again_and_types_nothing(exhibit, guest):
    def is_held():
        return exhibit.status()["buttons"]["start"]

    def others_hear_a_key():
        guest.shell(f"exec 3<{KEYBOARD}; cat <&3 >/run/heard 2>/dev/null &")
        for down in (True, False):
            guest.hold_key("x", down)
            guest.shell("sleep 0.3")
        return guest.try_shell("test -s /run/heard").status == 0

    guest.write(SETTINGS, f"{LONG_SHOW}[buttons]\ndevice = '{KEYBOARD}'\nstart_key = 'KEY_SPACE'\n")
    assert "python3-evdev" in guest.shell("hanoi-pi install")
    process = exhibit.unit("MainPID")
    for first_time in (True, False):
        exhibit.wait_for_faults("buttons")
        with guest.keyboard_plugged():
            exhibit.wait_until_healthy()
            assert not others_hear_a_key()
            assert exhibit.status()["mode"] == "attract"
            guest.hold_key("spc", True)
            exhibit.wait_for_mode("show")
            assert is_held()
            if first_time:
                exhibit.doctor()
                assert any(f"{KEYBOARD}: KEY_SPACE" in f["message"] for f in exhibit.findings)
            guest.hold_key("spc", False)
            wait_for(lambda: not is_held(), "the key's release")
            assert exhibit.send("STOP").startswith("OK")
    assert exhibit.unit("MainPID") == process

    guest.shell("systemctl stop hanoi-pi")
    with guest.keyboard_plugged():
        wait_for(others_hear_a_key, "a key that nothing has grabbed")


def test_it_comes_back_after_a_power_cut_in_mid_show_with_the_staffs_change(exhibit, guest):
    exhibit.reload_with(LONG_SHOW)
    wait_for(lambda: exhibit.status().get("total") == "255", "the new settings")
    exhibit.wait_until_healthy()
    exhibit.press()
    exhibit.wait_for_mode("show")
    wait_for(lambda: exhibit.status().get("moves"), "a move")
    assert exhibit.send("SET display.brightness 37") == "OK show"
    guest.cut_power()
    guest.power_on()
    exhibit.wait_until_healthy()
    assert exhibit.status()["total"] == "255"
    assert exhibit.status()["brightness"] == 37
    exhibit.press()
    exhibit.wait_for_mode("show")
    # From its first boot after the install, a kernel that hangs is reset.
    assert guest.shell("systemctl show --value --property=RuntimeWatchdogUSec") == "1min"


def test_it_starts_on_a_full_disk(exhibit, guest):
    guest.shell("systemctl stop hanoi-pi; sync")
    guest.try_shell("fallocate --length 3G /ballast; cat /dev/zero >/crumbs")
    assert guest.try_shell("mkdir /var/tmp/room").status != 0
    start_and_play(exhibit)
    assert "full" in exhibit.doctor()[1]["storage"]


def test_it_starts_on_a_read_only_disk(exhibit, guest):
    # As the kernel does when the card reports errors.
    guest.shell("systemctl stop hanoi-pi; sync; echo u >/proc/sysrq-trigger")
    wait_for(lambda: guest.try_shell("touch /var/tmp/probe").status, "a read-only disk")
    start_and_play(exhibit)
    assert "read-only" in exhibit.doctor()[1]["storage"]


def test_doctor_asks_the_running_service(exhibit):
    assert exhibit.doctor() == (0, {})
    exhibit.hold()
    wait_for(lambda: exhibit.status()["buttons"]["start"], "the service to feel the button")
    status, faults = exhibit.doctor()
    assert status == 1
    assert "reads as pressed" in faults["button"]


def test_without_the_service_doctor_opens_the_same_chip_and_bus(exhibit, guest):
    guest.shell("systemctl stop hanoi-pi")
    guest.shell("systemd-run --service-type=exec sh -c 'exec sleep 1d </dev/spidev0.0'")
    # Chips that are not the header's are no concern of the exhibit's.
    guest.shell("chgrp root /dev/gpiochip0 /dev/gpiochip4")
    exhibit.hold()
    faults = exhibit.doctor()[1]
    assert faults.keys() == {"spi", "service"}
    assert "sleep" in faults["spi"]
    assert "not running" in faults["service"]
    assert any("reads as released" in finding["message"] for finding in exhibit.findings)
    # A line of gpio-sim follows the pull-up of whoever opens it, so doctor has opened this one.
    assert guest.shell(f"cat {START_LINE}") == "pull-up"

    guest.shell(f"chgrp root /dev/spidev0.0 /dev/{HEADER_CHIP}")
    faults = exhibit.doctor()[1]
    assert "hanoi-pi may not open /dev/spidev0.0" in faults["spi"]
    assert f"hanoi-pi may not open /dev/{HEADER_CHIP}" in faults["gpio-chip"]
