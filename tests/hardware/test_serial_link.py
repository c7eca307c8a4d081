"""Adalight frames on real ptys."""

import gc
import os
import sys
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image

from hanoi_pi.control import serial_line
from hanoi_pi.hardware import display
from hanoi_pi.hardware.display import Display
from hanoi_pi.hardware.interfaces import Buses
from hanoi_pi.hardware.serial_link import open_port
from hanoi_pi.hardware.settings import DisplaySettings
from tests.support.panels import UNLIMITED
from tests.support.processes import eventually, posix_only

pytestmark = posix_only
FRAME_BYTES = 774


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(display, "STALL_SECONDS", 0.1)


def settings_for(adapter, baud=4_000_000):
    return DisplaySettings("adalight", serial_port=str(adapter.link), baud=baud, **UNLIMITED)


def panel_on(adapter, **keys):
    return closing(Display(settings_for(adapter, **keys), Buses()))


def show(panel, number):
    panel.show(Image.new("RGB", (32, 8), (number, 0, 0)), 100)


def frame(number):
    return b"Ada\0\xff\xaa" + bytes([number, 0, 0]) * 256


def numbers_in(stream):
    frames = [stream[n : n + FRAME_BYTES] for n in range(0, len(stream), FRAME_BYTES)]
    numbers = [each[6:7] and each[6] for each in frames]
    assert frames == [frame(number or 0) for number in numbers], "a frame was cut short"
    return numbers


def test_a_slow_link_drops_stale_frames_and_ends_on_the_newest(adapter):
    adapter.plug()
    with panel_on(adapter, baud=115_200) as panel:
        for number in range(170):
            show(panel, number)
        eventually(lambda: adapter.listen().endswith(frame(169)))
        numbers = numbers_in(adapter.heard)
    assert numbers == sorted(set(numbers))
    assert len(numbers) < 100


def stall(panel):
    eventually(lambda: show(panel, 1) or panel.problem)
    assert "stopped reading" in panel.problem.message


def test_a_deaf_peer_is_a_fault_and_then_gets_whole_frames(adapter):
    adapter.plug()
    with panel_on(adapter) as panel:
        stall(panel)
        show(panel, 2)
        eventually(lambda: adapter.listen().endswith(frame(2)))
        eventually(lambda: panel.problem is None)
        assert numbers_in(adapter.heard)[-1] == 2


def test_a_peer_that_never_reads_cannot_stall_the_exit(adapter, monkeypatch):
    monkeypatch.setattr(display, "LAST_FRAME_SECONDS", 0.01)
    adapter.plug()
    threads = set(threading.enumerate())
    with panel_on(adapter) as panel:
        stall(panel)
    eventually(lambda: set(threading.enumerate()) <= threads)


def test_the_dark_frame_is_sent_before_the_port_closes(adapter):
    adapter.plug()
    with panel_on(adapter, baud=115_200) as panel:
        show(panel, 1)
        eventually(adapter.listen)
    eventually(lambda: numbers_in(adapter.listen()) == [1, 0])


def test_a_new_speed_waits_for_the_slow_port_and_never_finds_it_busy(adapter):
    adapter.plug()
    with panel_on(adapter, baud=19_200) as panel:
        show(panel, 1)
        eventually(adapter.listen)
        panel.configure(replace(settings_for(adapter), baud=115_200))
        show(panel, 2)
        eventually(lambda: panel.problem or adapter.listen().endswith(frame(2)))
        assert panel.problem is None


def test_plugged_in_late_and_again_it_gets_the_picture(adapter):
    with panel_on(adapter) as panel:
        for number in (1, 2):
            eventually(lambda number=number: show(panel, number) or panel.problem)
            assert f"{adapter.link} is unplugged" in panel.problem.message
            adapter.plug()
            eventually(lambda n=number: panel.upkeep() or adapter.listen().endswith(frame(n)))
            eventually(lambda: panel.problem is None)
            adapter.unplug()


@pytest.mark.skipif(sys.platform != "linux", reason="counts descriptors in /proc")
def test_10000_reconnections_leave_memory_threads_and_descriptors_flat(adapter, monkeypatch):
    monkeypatch.setattr(serial_line, "RETRY_SECONDS", 0)
    usage, done = {}, threading.Event()
    count = iter(range(10**6))

    def open_and_lose():
        if (number := next(count)) in (100, 10_100):
            gc.collect()
            descriptors = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
            usage[number] = len(gc.get_objects()), threading.active_count(), descriptors
        if number == 10_100:
            done.set()
        adapter.plug()
        port = open_port(str(adapter.link), 115_200)
        adapter.unplug()
        return port

    with closing(serial_line.ControlSerial(open_and_lose, "ttyUSB", remote=None)):
        assert done.wait(120)
    objects, threads, descriptors = (b - a for a, b in zip(usage[100], usage[10_100], strict=True))
    assert objects < 100
    assert threads <= 0
    assert descriptors <= 0
