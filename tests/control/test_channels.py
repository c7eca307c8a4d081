"""The socket and the serial line, in front of an exhibit that echoes what it is asked."""

import socket
from contextlib import ExitStack, closing
from types import SimpleNamespace

from hanoi_pi.control import local_socket
from hanoi_pi.control.local_socket import MOST_CONNECTIONS, TOO_MANY, ControlSocket, ask
from hanoi_pi.control.serial_line import ControlSerial
from hanoi_pi.hardware.serial_link import open_port
from tests.support.processes import eventually, posix_only

pytestmark = posix_only
ECHO = SimpleNamespace(submit=lambda line, reply, source: reply(f"OK {source}: {line}"))


def test_a_deleted_socket_is_made_again_and_a_blocked_one_is_a_problem(tmp_path, monkeypatch):
    monkeypatch.setattr(local_socket, "CHECK_SECONDS", 0.01)
    path, blocker = tmp_path / "s", tmp_path / "file"
    with closing(ControlSocket(path, ECHO)) as server:
        blocker.write_text("mine")
        blocker.replace(path)
        assert "cannot be opened" in eventually(lambda: server.problem).message
        assert path.read_text() == "mine"
        path.unlink()
        eventually(lambda: server.problem is None)
        assert ask([path], "Status") == "OK socket: Status"
    assert not path.exists()


def test_a_client_too_many_hears_why(tmp_path):
    path = tmp_path / "s"
    with closing(ControlSocket(path, ECHO)), ExitStack() as idle:
        for _ in range(MOST_CONNECTIONS):
            idle.enter_context(socket.socket(socket.AF_UNIX)).connect(str(path))
        assert {ask([path], "STATUS") for _ in range(50)} == {TOO_MANY}


def test_a_command_after_a_silence_is_obeyed_whatever_came_before(adapter):
    silences = []

    def connect():
        port = open_port(str(adapter.link), 9600)
        port.timeout, read = 0.01, port.read
        port.read = lambda size: silences.append(data := read(size)) or data
        return port

    adapter.plug()
    with closing(ControlSerial(connect, "ttyUSB", ECHO)):
        eventually(lambda: silences)
        adapter.say(b"\0boot")
        eventually(lambda: b"".join(silences) == b"\0boot" and not silences[-1])
        adapter.say(b"START\r")
        assert eventually(adapter.listen) == b"OK serial: START\r\n"
