import logging
import socket

import pytest

from tests.support.rig import settings_from
from tests.web.clients import TOKEN, UPGRADE

READABLE = (
    "/",
    "/stage",
    "/static/main.js",
    "/healthz",
    "/metrics",
    "/api/status",
    "/visitors.json",
)


def test_reading_needs_no_token(serve, locked):
    site = serve(locked)
    for path in READABLE:
        answer = site.get(path)
        assert answer.status == 200
        assert TOKEN not in answer.text
    assert TOKEN not in str(site.tab().next("setup"))


def test_a_command_needs_the_whole_token(serve, locked):
    site = serve(locked)
    assert site.command("START").headers["WWW-Authenticate"] == "Bearer"
    wrong = ("", "Bearer", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", "Bearer \xe9", TOKEN)
    for header in (*wrong, f"Basic {TOKEN}"):
        assert site.command("START", Authorization=header).status == 401
    assert site.ask("POST", f"/api/command?token={TOKEN}", "START").status == 401
    assert site.rig.mode == "attract"
    assert site.command("START", Authorization=f"bearer {TOKEN}").status == 200


def test_the_emulators_switches_need_it_too(serve, locked):
    site = serve(locked, emulated=True)
    tab, jam = site.tab(), {"do": "jam", "to": "start", "on": True}
    for credentials in ({}, {"token": "guess"}, {"token": None}, {"token": "\ud800"}):
        tab.send(jam | credentials)
        assert "token" in tab.next("refusal")["cause"]
    assert not site.rig.wires.readings().jammed
    tab.send(jam | {"token": TOKEN})
    assert tab.next("readings", lambda readings: readings["jammed"])["jammed"] == ["start"]


def test_a_pages_commands_and_settings_need_it_too(serve, locked):
    site = serve(locked)
    tab = site.tab()
    start = {"do": "command", "line": "START"}
    for request in (start, {"do": "change", "values": {"puzzle.discs": "3"}}):
        assert site.request(tab, **request, token="guess")["cause"] == "token"
    assert (site.rig.mode, site.rig.status["discs"]) == ("attract", 4)
    assert site.request(tab, **start, token=TOKEN)["ok"]
    assert TOKEN not in str(tab.next("journal", lambda journal: journal["entries"]))


def test_the_token_is_never_logged_even_from_a_malformed_request(serve, locked, caplog):
    caplog.set_level(logging.DEBUG)
    site = serve(locked)
    site.command("START", Authorization=f"Bearer {TOKEN}")
    for header in (f"Authorization : Bearer {TOKEN}", f"Authorization: Bearer {TOKEN}\x01"):
        with site.connect() as wire:
            wire.sendall(f"POST /api/command HTTP/1.1\r\n{header}\r\n\r\n".encode())
            assert b" 400 " in wire.recv(99)
    assert TOKEN not in caplog.text
    assert "Traceback" not in caplog.text


def test_another_site_can_neither_command_nor_read(serve):
    site = serve()
    port = site.port
    strangers = [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": f"http://127.0.0.1:{port}.other.example"},
        {"Host": f"other.example:{port}"},
        {"Host": f"other.example:{port}", "Origin": f"http://other.example:{port}"},
        {"Host": "localhost.other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "other.example@localhost"},
    ]
    for headers in strangers:
        assert site.command("START", **headers).status == 403
        assert site.get("/ws", **UPGRADE, **headers).status == 403
        assert {site.get(path, **headers).status for path in READABLE} == {403}
    assert site.get("/api/command?START").status == 405
    assert site.rig.mode == "attract"


@pytest.mark.parametrize(
    "host",
    [
        "localhost:8080",
        "[::1]:8080",
        "192.0.2.7",
        "Hanoi.Museum.Example.:80",
        f"{socket.gethostname().partition('.')[0]}.local:8080",
    ],
)
def test_the_exhibits_own_names_are_let_in(serve, host):
    site = serve('[web]\nhostnames = ["hanoi.museum.example"]')
    assert site.command("START", Host=host, Origin=f"http://{host}").status == 200


@pytest.mark.parametrize("path", ["/", "/nowhere"])
def test_no_other_page_may_frame_ours_or_add_to_it(serve, path):
    headers = serve().get(path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in headers


@pytest.mark.parametrize("path", ["/static/../server.py", "/static/%2e%2e/server.py", "/static/"])
def test_only_the_pages_files_are_served(serve, path):
    assert serve().get(path).status == 404


def test_new_settings_bring_a_new_token_and_a_missing_one_changes_nothing(serve, locked, tmp_path):
    site = serve(locked)

    def lets_in(token):
        return site.command("STATUS", Authorization=f"Bearer {token}").status == 200

    with pytest.raises(ValueError, match="tokn"):
        site.server.configure(settings_from(f"[web]\ntoken_file = '{tmp_path}/tokn'"))
    assert (lets_in(TOKEN), lets_in("")) == (True, False)

    (tmp_path / "token").write_text("another")
    site.server.configure(settings_from(locked))
    assert (lets_in(TOKEN), lets_in("another")) == (False, True)


def test_with_no_token_to_be_had_the_page_shows_and_nobody_controls_it(serve, tmp_path):
    site = serve()
    with pytest.raises(ValueError, match="tokn"):
        site.server.configure(settings_from(f"[web]\ntoken_file = '{tmp_path}/tokn'"))
    assert site.get("/").status == 200
    assert site.command("START").status == 401
    assert site.command("START", Authorization="Bearer ").status == 401
