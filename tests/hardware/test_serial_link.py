"""Frames on real ptys."""

import gc
import os
import sys
import threading
from contextlib import closing
from functools import partial

import pytest

from hanoi_pi.hardware import serial_link
from hanoi_pi.hardware.serial_link import FrameSender, SerialLink, open_port
from tests.support.processes import eventually, posix_only

pytestmark = posix_only
FRAME_BYTES = 774


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(serial_link, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(serial_link, "STALL_SECONDS", 0.1)


def sender_to(adapter, baud=4_000_000):
    return closing(FrameSender(partial(open_port, str(adapter.link), 115_200), "ttyUSB", baud))


def frame(number):
    return number.to_bytes(2) * (FRAME_BYTES // 2)


def numbers_in(stream):
    frames = [stream[n : n + FRAME_BYTES] for n in range(0, len(stream), FRAME_BYTES)]
    numbers = [int.from_bytes(each[:2]) for each in frames]
    assert frames == [frame(number) for number in numbers], "a frame was cut short"
    return numbers


def test_a_slow_link_drops_stale_frames_and_ends_on_the_newest(adapter):
    adapter.plug()
    with sender_to(adapter, baud=115_200) as sender:
        for number in range(1000):
            sender.offer(frame(number))
        eventually(lambda: adapter.listen().endswith(frame(999)))
    numbers = numbers_in(adapter.heard)
    assert numbers == sorted(set(numbers))
    assert len(numbers) < 100


def stall(sender):
    numbers = iter(range(60_000))
    eventually(lambda: sender.offer(frame(next(numbers))) or sender.problem)
    assert "stopped reading" in sender.problem.message


def test_a_deaf_peer_is_a_fault_and_then_gets_whole_frames(adapter):
    adapter.plug()
    with sender_to(adapter) as sender:
        stall(sender)
        sender.offer(frame(60_000))
        eventually(lambda: adapter.listen().endswith(frame(60_000)))
        eventually(lambda: sender.problem is None)
    assert numbers_in(adapter.heard)[-1] == 60_000


def test_a_peer_that_never_reads_cannot_stall_the_exit(adapter, monkeypatch):
    monkeypatch.setattr(serial_link, "LAST_FRAME_SECONDS", 0.01)
    adapter.plug()
    threads = set(threading.enumerate())
    with sender_to(adapter) as sender:
        stall(sender)
    eventually(lambda: set(threading.enumerate()) <= threads)


def test_the_last_frame_is_sent_before_the_port_closes(adapter):
    adapter.plug()
    with sender_to(adapter, baud=115_200) as sender:
        sender.offer(frame(1))
        eventually(adapter.listen)
        sender.offer(frame(2))
    eventually(lambda: numbers_in(adapter.listen()) == [1, 2])


def test_plugged_in_late_and_again_it_gets_the_picture(adapter):
    with sender_to(adapter) as sender:
        for number in (1, 2):
            eventually(lambda number=number: sender.offer(frame(number)) or sender.problem)
            assert "ttyUSB is unplugged" in sender.problem.message
            adapter.plug()
            eventually(lambda number=number: adapter.listen().endswith(frame(number)))
            assert sender.problem is None
            adapter.unplug()


@pytest.mark.skipif(sys.platform != "linux", reason="counts descriptors in /proc")
def test_10000_reconnections_leave_memory_threads_and_descriptors_flat(adapter, monkeypatch):
    monkeypatch.setattr(serial_link, "RETRY_SECONDS", 0)
    usage, done = {}, threading.Event()
    count = iter(range(10**6))

    def plug_and_open():
        adapter.unplug()
        adapter.plug()
        return open_port(str(adapter.link), 115_200)

    def lose(port):
        if (number := next(count)) in (100, 10_100):
            gc.collect()
            descriptors = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
            usage[number] = len(gc.get_objects()), threading.active_count(), descriptors
        if number == 10_100:
            done.set()
        adapter.unplug()
        port.write(frame(1))

    link = SerialLink(plug_and_open, "ttyUSB", lose)
    link.start()
    assert done.wait(120)
    link.close(5)
    objects, threads, descriptors = (b - a for a, b in zip(usage[100], usage[10_100], strict=True))
    assert objects < 100
    assert threads <= 0
    assert descriptors <= 0
