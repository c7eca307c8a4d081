"""A benchmark, not a test: what a still picture costs with real lgpio, and with mock pins.

make test-system SUITES=bookworm ARGS="-n0 -s" TESTS=tests/system/measure_idle.py
"""

import pytest

pytestmark = pytest.mark.system

SECONDS = 30
STILL = "[show]\nattract = 'still'\n"


@pytest.mark.parametrize("pins", ["lgpio", "mock"])
def test_idle_cost(exhibit, guest, pins):
    if pins == "mock":
        exhibit.change_unit("Environment=GPIOZERO_PIN_FACTORY=mock")
    exhibit.restart_with(STILL)
    exhibit.wait_until_healthy()
    # Of each thread: nanoseconds run, nanoseconds waited, and turns on the CPU.
    sample = f"cat /proc/{exhibit.unit('MainPID')}/task/*/schedstat"
    # The guest is asked nothing meanwhile but whether this has ended.
    text = guest.shell(f"sleep 10; {sample}; echo; sleep {SECONDS}; {sample}")
    before, after = ([map(int, row.split()) for row in t.splitlines()] for t in text.split("\n\n"))
    before, after = ([sum(column) for column in zip(*t, strict=True)] for t in (before, after))
    share, wakes = (after[0] - before[0]) / 1e9 / SECONDS, (after[2] - before[2]) / SECONDS
    print(f"\n{pins}: {share:.3%} of the guest's core, {wakes:.0f} wake-ups a second")
    assert exhibit.faults() == set()
