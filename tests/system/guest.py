"""A running guest: its shell, its power switch and its USB socket."""

import base64
import json
import shutil
import socket
import subprocess
import time
from dataclasses import dataclass

from tests.system.image import CHECKOUT, guest_image, guest_wheels, run

BOOT_SECONDS = 300
KVM_TRIAL_SECONDS = 15
QEMU = ("qemu-system-x86_64", "-M", "q35", "-cpu", "max", "-nic", "none", "-display", "none")


def wait_for(probe, what, seconds=300):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.2)
    return value


def connect(path):
    def attempt():
        link = socket.socket(socket.AF_UNIX)
        if link.connect_ex(str(path)) == 0:
            return link
        link.close()
        return None

    return wait_for(attempt, path)


class JsonChannel:
    """QEMU's monitor and its guest agent speak the same protocol."""

    def __init__(self, path):
        self.link = connect(path)
        self.link.settimeout(BOOT_SECONDS)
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


def copy_checkout(clone):
    """What a clone would hold, with uncommitted work."""
    listing = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in run(*listing, cwd=CHECKOUT, capture_output=True, text=True).stdout.split("\0"):
        if (CHECKOUT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, clone / name)


def kvm_works(kernel):
    """In some nested machines /dev/kvm opens and the guest hangs. With no disk, a kernel that
    works panics at once, which ends QEMU."""
    trial = (*QEMU, "-accel", "kvm", "-no-reboot", "-kernel", kernel, "-append", "panic=-1")
    try:
        run(*trial, stdin=subprocess.DEVNULL, capture_output=True, timeout=KVM_TRIAL_SECONDS)
    except subprocess.SubprocessError:
        return False
    return True


class Guest:
    """It has no network. It sees `folder`/share, read-only, as /host."""

    def __init__(self, suite, folder):
        self.folder = folder
        self.image = guest_image(suite)
        self.share = folder / "share"
        copy_checkout(self.share / "clone")
        shutil.copytree(guest_wheels(suite), self.share / "wheels")
        for name in ("parts", "debs"):
            shutil.copytree(self.image / name, self.share / name)
        run("cp", "--sparse=always", self.image / "root.img", self.image / "firmware.img", folder)
        self.accelerator = "kvm" if kvm_works(self.image / "kernel") else "tcg"
        self.qemu = None
        self.channels = []

    def power_on(self, cmdline=""):
        self.qemu = subprocess.Popen(
            [
                *(*QEMU, "-accel", self.accelerator, "-m", "1024", "-serial", "file:console.log"),
                *("-kernel", self.image / "kernel", "-initrd", self.image / "initrd"),
                *("-append", f"root=/dev/vda rw console=ttyS0 quiet {cmdline}"),
                *("-drive", "file=root.img,format=raw,if=virtio"),
                *("-drive", "file=firmware.img,format=raw,if=virtio"),
                *("-virtfs", "local,path=share,mount_tag=host,security_model=none,readonly=on"),
                *("-device", "qemu-xhci,id=xhci", "-device", "virtio-serial"),
                *("-chardev", "socket,id=agent,path=agent,server=on,wait=off"),
                *("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
                *("-qmp", "unix:monitor,server=on,wait=off"),
            ],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
        )
        self.monitor = self._open("monitor")
        self.monitor.call("qmp_capabilities")
        self.agent = self._open("agent")
        self.agent.call("guest-ping")
        self.try_shell("systemctl is-system-running --wait")

    def _open(self, name):
        self.channels.append(JsonChannel(self.folder / name))
        return self.channels[-1]

    def cut_power(self):
        if self.qemu:
            self.qemu.kill()
            self.qemu.wait()
        while self.channels:
            self.channels.pop().close()

    def try_shell(self, script, seconds=1500):
        environment = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "HOME=/root", "LANG=C.UTF-8"]
        options = {"arg": ["-ec", script], "env": environment, "capture-output": True}
        pid = self.agent.call("guest-exec", path="/bin/sh", **options)["pid"]

        def ended():
            state = self.agent.call("guest-exec-status", pid=pid)
            return state if state["exited"] else None

        state = wait_for(ended, script, seconds)
        streams = (base64.b64decode(state.get(key, "")) for key in ("out-data", "err-data"))
        return Result(state.get("exitcode", -1), *streams)

    def shell(self, script):
        result = self.try_shell(script)
        assert result.status == 0, f"{script}\n{result.text}"
        return result.text

    def write(self, path, text):
        self.shell(f"echo {base64.b64encode(text.encode()).decode()} | base64 -d >{path}")

    def plug_adapter(self):
        """Plug in a USB serial adapter, and return the far end of its cable."""
        address = {"type": "unix", "data": {"path": "cable"}}
        backend = {"type": "socket", "data": {"addr": address, "server": True, "wait": False}}
        self.monitor.call("chardev-add", id="cable", backend=backend)
        cable = connect(self.folder / "cable")
        wait_for(lambda: "disconnected" not in self._cable_state(), "QEMU to accept the cable")
        self.monitor.call("device_add", driver="usb-serial", id="usb", chardev="cable")
        return cable

    def _cable_state(self):
        devices = self.monitor.call("query-chardev")
        return next(device["filename"] for device in devices if device["label"] == "cable")

    def unplug_adapter(self):
        self.monitor.call("device_del", id="usb")
        wait_for(lambda: self.try_shell("ls /dev/ttyUSB*").status, "the adapter to go")
        self.monitor.call("chardev-remove", id="cable")
