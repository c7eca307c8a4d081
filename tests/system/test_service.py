"""The hardened unit, on real systemd and the kernel's own GPIO, spidev and USB serial."""

import contextlib

import pytest

from tests.system.exhibit import SETTINGS
from tests.system.guest import wait_for

pytestmark = pytest.mark.system

THREE_DISCS = "[puzzle]\ndiscs = 3\n[show]\nseconds_per_move = 0.5\n"
LONG_SHOW = "[puzzle]\ndiscs = 8\n"
ADAPTER = "/dev/ttyUSB0"


def tower_stands_in(third, picture):
    """Whether the three lowest rows hold discs, narrowing upwards, in that third alone."""
    thirds = (slice(0, 11), slice(11, 22), slice(22, 32))
    widths = [[row[columns].count("#") for row in picture[5:]] for columns in thirds]
    top, middle, bottom = widths.pop(third)
    return 1 < top < middle < bottom and max(map(max, widths)) <= 1


def read_until(cable, wanted):
    cable.settimeout(60)
    received = b""
    while wanted not in received:
        chunk = cable.recv(4096)
        assert chunk, f"the cable closed after {received!r}"
        received += chunk


def start_and_play(exhibit):
    exhibit.guest.shell("systemctl start hanoi-pi")
    wait_for(exhibit.is_lit, "a picture")
    exhibit.press()
    exhibit.wait_for_mode("show")


def test_a_press_on_the_gpio_line_plays_a_show_on_spidev(exhibit):
    exhibit.configure(THREE_DISCS)
    exhibit.wait_until_healthy()
    mark = exhibit.mark()
    wait_for(lambda: any(tower_stands_in(0, p) for p in exhibit.pictures(mark)), "the idle tower")
    assert not any(tower_stands_in(2, picture) for picture in exhibit.pictures(mark))
    exhibit.press()
    wait_for(lambda: any(tower_stands_in(2, p) for p in exhibit.pictures(mark)), "the moved tower")
    assert exhibit.faults() == set()


def test_the_service_is_confined(exhibit, guest):
    process = guest.shell(f"cat /proc/{exhibit.unit('MainPID')}/status")
    assert f"Uid:\t{guest.shell('id -u hanoi-pi')}\t" in process
    assert "Seccomp:\t2" in process
    assert "CapBnd:\t0000000000000000" in process
    guest.shell("systemd-analyze security --threshold=20 hanoi-pi")
    guest.shell("systemd-analyze verify --recursive-errors=no hanoi-pi.service")
    assert "network" not in exhibit.unit("After")


def test_lamp_buzzer_and_page_work_inside_the_confinement(exhibit, guest):
    exhibit.configure(
        "[lamp]\npin = 22\n[buzzer]\npin = 23\n"
        "[web]\nlisten = '127.0.0.1:8080'\ntoken_file = '/etc/hanoi-pi/token'\n"
    )
    health = "import urllib.request as web; web.urlopen('http://127.0.0.1:8080/healthz')"
    wait_for(lambda: guest.try_shell(f'python3 -c "{health}"').status == 0, "a healthy page")
    exhibit.wait_for_writes(22, 1)
    exhibit.wait_for_writes(23, 1, meanwhile=exhibit.press)
    exhibit.send("STOP")
    # In silence the PWM goes on, and holds the pin low.
    exhibit.wait_for_writes(23, 0)
    wait_for(lambda: not exhibit.is_high(23), "the buzzer to rest low")
    exhibit.wait_for_writes(22, 1)
    assert exhibit.faults() == set()


def test_the_watchdog_recovers_a_frozen_process(exhibit, guest):
    frozen = exhibit.unit("MainPID")
    guest.shell(f"kill -STOP {frozen}")
    wait_for(lambda: exhibit.unit("MainPID") not in (frozen, "0"), "a new process")
    exhibit.wait_until_healthy()
    assert "Watchdog timeout" in guest.shell("journalctl --unit hanoi-pi --lines 30")


def test_stop_leaves_the_panel_dark(exhibit, guest):
    guest.shell("systemctl stop hanoi-pi")
    assert not exhibit.is_lit()
    assert exhibit.unit("Result") == "success"


def test_sigkill_leaves_the_panel_dark_until_the_restart(exhibit, guest):
    with exhibit.unit_changed("RestartSec=1h"):
        guest.shell(f"kill -KILL {exhibit.unit('MainPID')}")
        wait_for(lambda: exhibit.unit("SubState") == "auto-restart", "the wait for the restart")
        assert not exhibit.is_lit()


def test_restarts_never_give_up(exhibit, guest):
    """systemd's default is five starts in 10 s, stretched here so that a slow guest reaches it."""
    failing = ("ExecStartPre=/bin/test -e /run/mended", "ExecStopPost=", "RestartSec=10ms")
    with exhibit.systemd_changed("DefaultStartLimitIntervalSec=1h"), exhibit.unit_changed(*failing):
        before = int(exhibit.unit("NRestarts"))
        guest.shell(f"kill -KILL {exhibit.unit('MainPID')}")
        wait_for(lambda: int(exhibit.unit("NRestarts")) >= before + 8, "eight failed starts")
        guest.shell("touch /run/mended")
        exhibit.wait_until_healthy()


def test_a_bad_edit_falls_back_at_reload_and_at_start(exhibit, guest):
    process = exhibit.unit("MainPID")
    guest.write(SETTINGS, THREE_DISCS)
    guest.shell("systemctl reload hanoi-pi")
    wait_for(lambda: exhibit.status().get("total") == "7", "the new settings")

    guest.write(SETTINGS, "[puzzle]\ndiscs = 'many'\n")
    guest.shell("systemctl reload hanoi-pi")
    wait_for(lambda: exhibit.faults() == {"settings"}, "the fault")
    assert exhibit.unit("MainPID") == process

    guest.shell("systemctl restart hanoi-pi")
    assert exhibit.faults() == {"settings"}
    assert exhibit.status()["total"] == "7"
    wait_for(exhibit.is_lit, "a picture")
    assert "puzzle.discs" in guest.shell("journalctl --unit hanoi-pi --lines 10")
    assert "puzzle.discs" in exhibit.doctor()[1]["settings"]


def test_a_usb_adapter_works_plugged_in_late_and_again(exhibit, guest):
    exhibit.configure(f"{LONG_SHOW}[control]\nserial_port = '{ADAPTER}'\n")
    process = exhibit.unit("MainPID")
    for _ in range(2):
        wait_for(lambda: exhibit.faults() == {"control-serial"}, "the missing adapter's fault")
        with contextlib.closing(guest.plug_adapter()) as cable:
            try:
                wait_for(lambda: not exhibit.faults(), "the adapter to be opened")
                cable.sendall(b"START 2\r")
                read_until(cable, b"EVENT FINISH 3")
                cable.sendall(b"STOP\r")
                exhibit.wait_for_mode("attract")
            finally:
                guest.unplug_adapter()
    assert exhibit.unit("MainPID") == process


def test_it_comes_back_after_a_power_cut_in_mid_show(exhibit, guest):
    exhibit.configure(LONG_SHOW)
    exhibit.wait_until_healthy()
    exhibit.press()
    wait_for(lambda: exhibit.status().get("moves"), "a move")
    guest.cut_power()
    guest.power_on()
    exhibit.wait_until_healthy()
    assert exhibit.status()["total"] == "255"
    exhibit.press()
    exhibit.wait_for_mode("show")


def test_it_starts_on_a_full_disk(exhibit, guest):
    guest.shell("systemctl stop hanoi-pi; sync")
    try:
        guest.try_shell("fallocate --length 3G /ballast; cat /dev/zero >/crumbs")
        assert guest.try_shell("mkdir /var/tmp/room").status != 0
        start_and_play(exhibit)
        assert "full" in exhibit.doctor()[1]["storage"]
    finally:
        guest.shell("rm -f /ballast /crumbs")


def test_it_starts_on_a_read_only_disk(exhibit, guest):
    # As the kernel does when the card reports errors.
    guest.shell("systemctl stop hanoi-pi; sync; echo u >/proc/sysrq-trigger")
    try:
        wait_for(lambda: guest.try_shell("touch /var/tmp/probe").status, "a read-only disk")
        start_and_play(exhibit)
        assert "read-only" in exhibit.doctor()[1]["storage"]
    finally:
        guest.cut_power()
        guest.power_on()


def test_doctor_asks_the_running_service_and_reads_the_pins_without_it(exhibit, guest):
    assert exhibit.doctor() == (0, {})
    exhibit.hold(True)
    status, faults = exhibit.doctor()
    assert status == 1
    assert "reads as pressed" in faults["button"]

    guest.shell("systemctl stop hanoi-pi")
    guest.shell("systemd-run --unit=intruder sh -c 'exec sleep 600 </dev/spidev0.0'")
    try:
        faults = exhibit.doctor()[1]
        assert "sleep" in faults["spi"]
        assert "not running" in faults["service"]
        assert "reads as released" in guest.try_shell("hanoi-pi doctor").text
        guest.shell("chgrp root /dev/spidev0.0")
        assert "hanoi-pi may not open" in exhibit.doctor()[1]["spi"]
    finally:
        guest.shell("systemctl stop intruder; chgrp spi /dev/spidev0.0")
