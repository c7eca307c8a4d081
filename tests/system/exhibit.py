"""The installed exhibit, as a visitor and a technician meet it."""

import json
import re
import struct
from contextlib import contextmanager

from hanoi_pi.emulator.max7219 import Max7219Chain
from tests.system.guest import wait_for

SETTINGS = "/boot/firmware/hanoi-pi.toml"
TRANSFERS = "/sys/kernel/debug/spi-transfers"
TRACING = "/sys/kernel/tracing"
LINES = "/sys/devices/platform/gpio-sim.0/gpiochip0"
START_LINE = f"{LINES}/sim_gpio17/pull"
MODULES = 4
# Asked directly, since `hanoi-pi ctl` takes seconds to start in an emulated CPU.
ASK = """python3 -ISc '
import socket, sys
link = socket.socket(socket.AF_UNIX)
link.connect("/run/hanoi-pi/control.sock")
link.sendall(sys.argv[1].encode() + b"\\n")
print(link.makefile().readline())
' """


def picture(chain):
    """A 32x8 strip of blocks at -90 degrees: pixel (x, y) is bit x of register 8 - y."""
    return [
        "".join(".#"[chain.row(x // 8, 8 - y) >> x % 8 & 1] for x in range(8 * MODULES))
        for y in range(8)
    ]


class Exhibit:
    def __init__(self, guest):
        self.guest = guest

    def unit(self, name):
        return self.guest.shell(f"systemctl show --value --property={name} hanoi-pi")

    @contextmanager
    def _drop_in(self, folder, *lines):
        self.guest.shell(f"mkdir -p {folder}")
        self.guest.write(f"{folder}/test.conf", "\n".join([*lines, ""]))
        self.guest.shell("systemctl daemon-reload")
        try:
            yield
        finally:
            self.guest.shell(f"rm -r {folder}; systemctl daemon-reload")

    def unit_changed(self, *lines):
        return self._drop_in("/run/systemd/system/hanoi-pi.service.d", "[Service]", *lines)

    def systemd_changed(self, *lines):
        return self._drop_in("/run/systemd/system.conf.d", "[Manager]", *lines)

    def status(self):
        """Empty while nothing answers."""
        reply = self.guest.try_shell(f"{ASK} STATUS").text
        return json.loads(reply.removeprefix("OK")) if reply.startswith("OK") else {}

    def send(self, line):
        return self.guest.shell(f"{ASK} {line}")

    def faults(self):
        return {fault["code"] for fault in wait_for(self.status, "an answer")["faults"]}

    def wait_until_healthy(self):
        wait_for(lambda: self.unit("ActiveState") == "active", "the service")
        wait_for(lambda: not self.faults(), "the faults to clear")
        wait_for(self.is_lit, "a picture")

    def wait_for_mode(self, mode):
        wait_for(lambda: self.status().get("mode") == mode, f"the mode {mode}")

    def configure(self, text):
        """With a restart, so that each test has a new process."""
        self.guest.write(SETTINGS, text)
        self.guest.shell("sync; systemctl restart hanoi-pi")

    def hold(self, down):
        self.guest.shell(f"echo pull-{'down' if down else 'up'} >{START_LINE}")

    def press(self):
        self.hold(True)
        self.hold(False)

    def is_high(self, pin):
        return self.guest.shell(f"cat {LINES}/sim_gpio{pin}/value") == "1"

    def wait_for_writes(self, pin, level, meanwhile=lambda: None):
        """Ten of them, as PWM makes. Traced by the kernel, since sampling misses a short tone."""
        chip = self.guest.shell("grep ^gpiochip0: /sys/kernel/debug/gpio")
        line = int(re.search(r"GPIOs (\d+)-", chip)[1]) + pin
        event = f"{TRACING}/events/gpio/gpio_value"
        writes = f"gpio == {line} && get == 0 && value == {level}"
        self.guest.shell(f"echo '{writes}' >{event}/filter; : >{TRACING}/trace")
        self.guest.shell(f"echo 1 >{event}/enable")

        def are_traced():
            meanwhile()
            return self.guest.shell(f"head -n 50 {TRACING}/trace").count("gpio_value:") >= 10

        try:
            wait_for(are_traced, f"writes of {level} to GPIO{pin}")
        finally:
            self.guest.shell(f"echo 0 >{event}/enable")

    def mark(self):
        """A place in the record of the bus."""
        return int(self.guest.shell(f"wc -c <{TRANSFERS}"))

    def transfers(self, since=0):
        record = self.guest.try_shell(f"tail -c +{since + 1} {TRANSFERS}").stdout
        place = 0
        while place < len(record):
            (length,) = struct.unpack_from("<I", record, place)
            yield record[place + 4 : place + 4 + length]
            place += 4 + length

    def pictures(self, since=0):
        """What a MAX7219 chain, just powered, shows after each transfer."""
        chain = Max7219Chain(MODULES)
        for transfer in self.transfers(since):
            chain.receive(transfer)
            yield picture(chain)

    def is_lit(self):
        chain = Max7219Chain(MODULES)
        for transfer in self.transfers():
            chain.receive(transfer)
        return "#" in "".join(picture(chain))

    def doctor(self):
        """Its exit status, and the messages of the faults by check."""
        result = self.guest.try_shell("hanoi-pi doctor --json")
        checks = json.loads(result.stdout)["checks"]
        return result.status, {c["check"]: c["message"] for c in checks if c["status"] == "fault"}
