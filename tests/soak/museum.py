"""A museum's year on virtual time: `python -m tests.soak.museum [VISITORS]`.

The real loop, drivers, chip models and statistics run. To save time the clock mostly wakes the
loop late, as a loaded machine might; one visitor in 200 gets every frame.
"""

import gc
import logging
import sys
import tempfile
import threading
from collections import Counter
from contextlib import nullcontext
from datetime import date, datetime, time, timedelta
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

from hanoi_pi.statistics.reading import read_summary
from tests.statistics.disk import full_disk
from tests.support.rig import Rig, picture

SETTINGS = """
puzzle.discs = 3
show.attract = "still"
buttons.peg_pins = [5, 6, 13]
buttons.stuck_seconds = 20
lamp.pin = 12
buzzer.pin = 26
hours = {timezone = "Europe/London", daily = "9:00-18:00", monday = "closed"}
"""
ZONE = ZoneInfo("Europe/London")
FIRST_DAY = date(2027, 1, 5)
VISITORS_A_DAY = 310
YEAR = 365 * 86_400
IDLE = picture("""
    ................................
    ................................
    ................................
    ................................
    .....#..........#.........#.....
    ....###.........#.........#.....
    ...#####........#.........#.....
    ..#######.......#.........#.....
""")
DARK = IDLE.replace("#", ".")
# What a visitor presses, how long the exhibit then needs to be idle again, and what that counts as.
VISITS = (
    (["start"], 12, "shows_finished"),
    (["start", "start", "A", "start"], 12, "shows_finished"),
    ("ACABCBACBABCAC", 20, "games_won"),
    ("ABABCB", 31, "games_abandoned"),
    (["A", "B", "start"], 14, "games_helped"),
)


class Museum:
    def __init__(self, folder, seed=0):
        self.random = Random(seed)
        self.stats_path = folder / "stats.sqlite3"
        self.rig = Rig(SETTINGS, unix=self.moment(FIRST_DAY, 0), stats_path=self.stats_path)
        self.rig.loop.announce = lambda line: None
        self.sent, self.mishaps, self.usage = Counter(), Counter(), []
        self.days = 0
        self.every_frame = False

    @staticmethod
    def moment(day, hour):
        return datetime.combine(day, time(hour), ZONE).timestamp()

    def run(self, visitors):
        while (left := visitors - self.sent.total()) > 0:
            self.day(FIRST_DAY + timedelta(self.days), min(left, VISITORS_A_DAY))
            self.days += 1
        assert self.rig.recorder.flush()
        self.rig.wait(1.1)
        assert self.rig.faults == []
        total = read_summary(self.stats_path).total
        assert {name: getattr(total, name) for name in self.sent} == self.sent
        assert total.visits == self.sent.total()

    def day(self, day, visitors):
        self.sleep_until(self.moment(day, 9) - 5, DARK)
        if day.weekday() != 0:
            self.sleep_until(self.moment(day, 9) + 5, IDLE)
            disk_is_full = self.days % 20 == 1
            self.mishaps["full disk"] += disk_is_full
            with full_disk() if disk_is_full else nullcontext():
                for number in range(visitors):
                    self.visit()
                    if number % 8 == 0:
                        self.mishap()
                    if number % 64 == 0:
                        assert self.rig.recorder.flush() != disk_is_full
            assert self.rig.clock.unix() < self.moment(day, 18)
        self.sleep_until(self.moment(day, 18) + 5, DARK)
        self.usage.append(usage())

    def wait(self, seconds, longest_nap=5):
        if self.every_frame:
            self.rig.wait(seconds)
            return
        clock, until = self.rig.clock, self.rig.clock.now() + seconds
        while clock.now() < until:
            clock.advance(min(until, clock.now() + self.random.uniform(0.2, 1) * longest_nap))
            self.rig.loop.turn()

    def sleep_until(self, unix, expected):
        self.wait(unix - self.rig.clock.unix(), longest_nap=900)
        self.expect(expected)

    def expect(self, expected):
        self.rig.wait(1.1)
        assert self.rig.look() == expected, f"day {self.days}:\n{self.rig.look()}"

    def visit(self):
        buttons, seconds, counts_as = self.random.choice(VISITS)
        self.every_frame = self.random.randrange(200) == 0
        for button in buttons:
            bouncy = self.random.randrange(20) == 0
            (self.rig.wires.bounce if bouncy else self.rig.tap)(button)
            self.wait(0.25)
        self.wait(seconds)
        self.every_frame = False
        self.expect(IDLE)
        self.sent[counts_as] += 1

    def mishap(self):
        mishap = self.random.choice([self.noise, self.jam, self.unplug, self.scramble, self.jump])
        mishap()
        self.mishaps[mishap.__name__] += 1
        self.wait(1.1)
        self.expect(IDLE)

    def noise(self):
        button = self.random.choice(self.rig.wires.buttons)
        for closed in (True, False) * 5:
            self.rig.wires.jam(button, closed)
            self.rig.wait(self.random.uniform(0.0001, 0.0049))

    def jam(self):
        self.rig.wires.jam("start", True)
        self.rig.wait(0.01)
        self.sent["shows_finished"] += 1  # whoever jammed it did press it
        self.wait(40)
        assert "button-stuck" in self.rig.faults
        self.rig.wires.jam("start", False)
        self.rig.wait(0.1)

    def unplug(self):
        device = self.random.choice(self.rig.wires.devices)
        self.rig.wires.unplug(device, True)
        self.wait(20)
        assert device in self.rig.faults
        self.rig.wires.unplug(device, False)

    def scramble(self):
        self.rig.wires.scramble()

    def jump(self):
        jump = self.random.choice([-YEAR, -3600, 7 * 3600, YEAR])
        self.rig.clock.wall_offset += jump
        self.wait(10)
        self.rig.clock.wall_offset -= jump


def usage():
    """Python's memory blocks, threads and open descriptors."""
    gc.collect()
    descriptors = len(list(Path("/dev/fd").iterdir())) if Path("/dev/fd").exists() else 0
    return sys.getallocatedblocks(), threading.active_count(), descriptors


def assert_flat(early, late):
    blocks, threads, descriptors = (b - a for a, b in zip(early, late, strict=True))
    assert blocks < 3000, "memory grows"
    assert threads <= 0
    assert descriptors <= 0


def main(visitors=100_000):
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        museum = Museum(Path(folder))
        museum.run(int(visitors))
    early, late = museum.usage[len(museum.usage) // 10], museum.usage[-1]
    print(f"{museum.days} days, {museum.rig.screen.frames} frames")
    print(f"{museum.sent.total()} visits, all in the statistics: {dict(museum.sent)}")
    print(f"mishaps: {dict(museum.mishaps)}")
    print(f"memory blocks, threads and descriptors: {early} after a tenth, {late} at the end")
    assert_flat(early, late)


if __name__ == "__main__":
    main(*sys.argv[1:])
