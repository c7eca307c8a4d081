import gc
import socket
import threading
from contextlib import closing, suppress
from pathlib import Path

import pytest

from hanoi_pi.config.settings import Address
from hanoi_pi.web import connections
from hanoi_pi.web.server import WebServer
from tests.support.processes import eventually
from tests.support.rig import Rig
from tests.web.clients import Site, Tab

DESCRIPTORS = Path("/proc/self/fd")
linux_only = pytest.mark.skipif(not DESCRIPTORS.exists(), reason="counts descriptors in /proc")


def holdings():
    gc.collect()
    return len(list(DESCRIPTORS.iterdir())), threading.active_count()


def connections_kept():
    gc.collect()
    return sum(type(kept) is connections.Connection for kept in gc.get_objects())


def gives_back_everything(before):
    return eventually(
        lambda: all(now <= then for now, then in zip(holdings(), before, strict=True))
    )


def hangs_up(wire):
    with suppress(ConnectionError):
        while wire.recv(65536):
            pass
    return True


def server_on(address, rig):
    return WebServer(address=address, remote=rig.loop, view=rig.wires.view)


@linux_only
def test_a_taken_port_leaks_nothing_and_can_be_tried_again():
    with Rig() as rig, socket.create_server(("127.0.0.1", 0)) as squatter:
        address = Address(*squatter.getsockname())
        server, before = server_on(address, rig), holdings()
        for _ in range(20):
            with pytest.raises(OSError, match="in use"):
                server.start()
        gives_back_everything(before)
        squatter.close()
        with closing(server):
            assert server.start() == address
            assert Site(address.port).get("/healthz").status == 200


def test_an_impossible_host_name_is_an_oserror():
    with Rig() as rig, pytest.raises(OSError, match="not a host name"):
        server_on(Address("two..dots", 0), rig).start()


@linux_only
def test_closing_hangs_up_on_everyone_and_gives_everything_back(serve, caplog):
    before = holdings()
    site = serve()
    with closing(Tab(site)) as tab, site.connect() as idle, site.connect() as halfway:
        halfway.sendall(
            b"POST /api/command HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
        )
        tab.next("frame")
        site.server.close()
        assert all(map(hangs_up, (tab.socket, idle, halfway)))
    gives_back_everything(before)
    assert not site.is_up()
    site.rig.press(then=1)
    assert site.rig.mode == "show"
    assert caplog.text == ""


@linux_only
def test_pages_that_come_and_go_leave_nothing_behind(serve, caplog):
    site = serve(emulated=True)
    site.get("/")
    before, kept_before = holdings(), connections_kept()
    for _ in range(300):
        Tab(site).close()
    gives_back_everything(before)
    eventually(lambda: connections_kept() <= kept_before)
    assert caplog.text == ""


def test_idle_connections_cannot_lock_out_a_health_check(serve, stack, monkeypatch):
    monkeypatch.setattr(connections, "MAX_REQUESTS", 5)
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 3600)
    site = serve()
    tab = site.tab()
    tab.next("frame")
    idle = [stack.enter_context(site.connect()) for _ in range(20)]
    assert site.get("/healthz").status == 200
    assert all(map(hangs_up, idle[:16]))
    site.rig.press()
    assert tab.next("state", lambda state: state["mode"] == "show")


def test_a_request_that_never_ends_is_dropped_but_a_page_is_not(serve, monkeypatch):
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 1)
    site = serve()
    tab = site.tab()
    with site.connect() as wire:
        wire.sendall(b"GET / HTTP/1.1\r\n")
        assert hangs_up(wire)
    site.rig.press()
    assert tab.next("state", lambda state: state["mode"] == "show")


def test_headers_have_a_limit(serve):
    site = serve()
    assert site.get("/", Cookie="c" * 8000).status == 200
    assert site.get("/", **{f"X-{number}": "x" * 1000 for number in range(17)}).status == 431


def test_closing_hangs_up_on_a_connection_that_is_only_just_arriving():
    with Rig() as rig:
        for _ in range(100):
            server = server_on(Address("127.0.0.1", 0), rig)
            site = Site(server.start().port)
            assert site.get("/healthz").status == 200
            with site.connect() as wire:
                server.close()
                assert hangs_up(wire)
