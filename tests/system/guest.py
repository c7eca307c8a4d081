"""A running guest: its shell, its power switch and its USB sockets."""

import base64
import json
import socket
import subprocess
import time
from contextlib import chdir, closing, contextmanager
from dataclasses import dataclass

from tests.system.image import run

# Only a fault waits this long, so it can be many times what a busy host needs.
PATIENCE_SECONDS = 600
# Each device that the guest lacks is one that it need not probe.
MACHINE = "q35,i8042=off,sata=off,smbus=off,vmport=off"
QEMU = ("qemu-system-x86_64", "-M", MACHINE, "-m", "768", "-nodefaults", "-display", "none")
# The guest's clock counts its instructions, at 1 ns each, so no load on the host can trip the
# unit's watchdog or its time-outs. KVM cannot do that, and hangs in some nested machines.
EMULATION = ("-accel", "tcg", "-cpu", "Nehalem", "-icount", "shift=0")
# Code that stays at one address is translated once. The rest is work that no test needs.
CMDLINE = (
    "root=/dev/vda rw console=ttyS0 quiet nokaslr norandmaps mitigations=off cryptomgr.notests"
    " init_on_alloc=0 audit=0 apparmor=0 systemd.mask=modprobe@drm.service"
)
DISKS = ("root", "firmware")
KEYBOARD = "/dev/input/by-id/usb-QEMU_QEMU_USB_Keyboard_1-event-kbd"


def wait_for(probe, what, pause=0.3):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE_SECONDS} s for {what}")
        time.sleep(pause)
    return value


class JsonChannel:
    """QEMU's monitor and its guest agent speak the same protocol."""

    def __init__(self, link):
        self.link = link
        self.lines = self.link.makefile("rb")

    def call(self, command, **arguments):
        self.link.sendall(json.dumps({"execute": command, "arguments": arguments}).encode() + b"\n")
        while True:
            answer = json.loads(self.lines.readline())
            if "error" in answer:
                raise RuntimeError(f"{command}: {answer['error']}")
            if "return" in answer:
                return answer["return"]

    def close(self):
        self.lines.close()
        self.link.close()


@dataclass
class Result:
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def text(self):
        return (self.stdout + self.stderr).decode(errors="replace").strip()


class Guest:
    """It has no network, and sees the disk `share` as /host.

    It begins with the disks in `origin`, an image or a saved guest, and writes only in `folder`.
    """

    def __init__(self, image, share, origin, folder):
        self.image, self.share, self.origin, self.folder = image, share, origin, folder
        self.qemu = None
        self.channels = []
        for disk in DISKS:
            below = origin / f"{disk}.img"
            backing = ("-b", below, "-F", "raw" if origin == image else "qcow2")
            run("qemu-img", "create", "-q", "-f", "qcow2", *backing, folder / f"{disk}.img")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut_power()

    def power_on(self, cmdline=""):
        self._start_qemu("-append", f"{CMDLINE} {cmdline}")
        self._meet_agent()
        self.try_shell("systemctl is-system-running --wait")

    def save(self):
        """End here, and leave in the folder a guest from which others can `resume`."""
        self.monitor.call("stop")
        self.monitor.call("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
        self.monitor.call("migrate", uri="exec:cat >memory")
        wait_for(lambda: self.monitor.call("query-migrate")["status"] == "completed", "the save")
        self.cut_power()

    def resume(self):
        self._start_qemu("-incoming", f"exec:cat '{self.origin}/memory'")
        wait_for(lambda: self.monitor.call("query-status")["status"] == "paused", "the memory")
        self.monitor.call("cont")
        self._meet_agent()

    def _start_qemu(self, *options):
        self.qemu = subprocess.Popen(
            [
                *(*QEMU, *EMULATION, *options),
                *("-kernel", self.image / "kernel", "-initrd", self.image / "initrd"),
                *(word for disk in DISKS for word in ("-drive", f"file={disk}.img,if=virtio")),
                *("-drive", f"file={self.share},format=raw,if=virtio,readonly=on"),
                *("-device", "qemu-xhci", "-device", "virtio-serial", "-device", "virtio-rng"),
                *("-chardev", "socket,id=agent,path=agent,server=on,wait=off"),
                *("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
                *("-qmp", "unix:monitor,server=on,wait=off", "-serial", "file:console.log"),
            ],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
        )
        self.monitor = self._open("monitor")
        self.monitor.call("qmp_capabilities")

    def _meet_agent(self):
        self.agent = self._open("agent")
        self.agent.call("guest-ping")

    def _open(self, name):
        self.channels.append(JsonChannel(self._connect(name)))
        return self.channels[-1]

    def _connect(self, name):
        def attempt():
            assert self.qemu.poll() is None, "QEMU has ended"
            link = socket.socket(socket.AF_UNIX)
            # A socket's path may have only 107 bytes.
            with chdir(self.folder):
                if link.connect_ex(name) == 0:
                    link.settimeout(PATIENCE_SECONDS)
                    return link
            link.close()
            return None

        return wait_for(attempt, f"QEMU's socket {name}", pause=0.05)

    def cut_power(self):
        if self.qemu:
            self.qemu.kill()
            self.qemu.wait()
        while self.channels:
            self.channels.pop().close()

    def try_shell(self, script, stdin=b""):
        environment = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "HOME=/root", "LANG=C.UTF-8"]
        options = {"arg": ["-ec", script], "env": environment, "capture-output": True}
        if stdin:
            options["input-data"] = base64.b64encode(stdin).decode()
        pid = self.agent.call("guest-exec", path="/bin/sh", **options)["pid"]
        began = time.monotonic()
        while not (state := self.agent.call("guest-exec-status", pid=pid))["exited"]:
            waited = time.monotonic() - began
            if waited > 5 * PATIENCE_SECONDS:
                raise TimeoutError(script)
            # Asking takes the CPU from what is asked about.
            time.sleep(min(0.03 + waited / 10, 1))
        streams = (base64.b64decode(state.get(key, "")) for key in ("out-data", "err-data"))
        return Result(state.get("exitcode", -1), *streams)

    def shell(self, script, stdin=b""):
        result = self.try_shell(script, stdin)
        assert result.status == 0, f"{script}\n{result.text}"
        return result.text

    def write(self, path, text):
        self.shell(f"cat >{path}", text.encode())

    @contextmanager
    def _plugged(self, node, **device):
        def is_there():
            return self.try_shell(f"ls {node}").status == 0

        self.monitor.call("device_add", id="usb", **device)
        wait_for(is_there, node)
        yield
        self.monitor.call("device_del", id="usb")
        wait_for(lambda: not is_there(), f"{node} to go")

    @contextmanager
    def adapter_plugged(self):
        """A USB serial adapter. Gives the far end of its cable."""
        address = {"type": "unix", "data": {"path": "cable"}}
        backend = {"type": "socket", "data": {"addr": address, "server": True, "wait": False}}
        self.monitor.call("chardev-add", id="cable", backend=backend)
        with closing(self._connect("cable")) as cable:
            wait_for(lambda: "disconnected" not in self._cable_state(), "QEMU to accept the cable")
            with self._plugged("/dev/ttyUSB*", driver="usb-serial", chardev="cable"):
                yield cable
        self.monitor.call("chardev-remove", id="cable")

    def _cable_state(self):
        devices = self.monitor.call("query-chardev")
        return next(device["filename"] for device in devices if device["label"] == "cable")

    def keyboard_plugged(self):
        return self._plugged(KEYBOARD, driver="usb-kbd", serial="1")

    def hold_key(self, name, down):
        key = {"down": down, "key": {"type": "qcode", "data": name}}
        self.monitor.call("input-send-event", events=[{"type": "key", "data": key}])
