"""The page of `hanoi-pi run`, in a real browser."""

import re
from importlib.resources import files

from PIL import ImageFont
from playwright.sync_api import expect

from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.exhibit.state import Mode
from tests.support.processes import eventually
from tests.web.clients import TOKEN
from tests.web.looking import PHONE, button, canvas_art, fits_the_screen


def unlock(page, token):
    page.get_by_label("Token").fill(token)
    button(page, "Unlock").click()


def test_staff_unlock_the_controls_on_a_phone_and_use_each(run, visit, locked):
    site = run(locked)
    page = visit(site, PHONE)
    expect(button(page, "Pause")).to_be_disabled()
    unlock(page, "合言葉")
    expect(page.locator("#reply")).to_have_text("That is not this exhibit's token.")
    unlock(page, TOKEN)
    expect(button(page, "Pause")).to_be_enabled()
    page.reload()

    button(page, "Pause").tap()
    expect(page.locator("#reply")).to_contain_text("Refused")
    page.get_by_label("Discs").fill("9")
    for name, shown, text in [
        ("Run a show", "#moves", "of 511"),
        ("Pause", "#mode", "Paused"),
        ("Resume", "#mode", "Solving"),
        ("Stop", "#mode", "Waiting"),
        ("Start", "#mode", "Solving"),
        ("Close", "#hours", "Closed, set by staff"),
        ("Open", "#hours", "Open, set by staff"),
        ("Timetable", "#hours", re.compile("Open$")),
    ]:
        button(page, name).tap()
        expect(page.locator(shown)).to_contain_text(text)
    page.get_by_label("Brightness").fill("80")
    eventually(lambda: site.exhibit.status["brightness"] == 80)

    assert fits_the_screen(page)
    assert page.get_by_role("switch").count() == 0
    assert TOKEN not in site.exhibit.log


def test_the_page_shows_the_fault_its_remedy_and_then_the_matrix(run, visit):
    site = run('[show]\nattract = "still"\n[web]\n', spi_absent=True)
    page = visit(site)
    (fault,) = site.status()["faults"]
    expect(page.get_by_role("alert")).to_contain_text(fault["remedy"].replace("`", ""))
    assert site.get("/healthz").status == 503

    site.exhibit.spi_absent.unlink()
    expect(page.get_by_role("alert")).to_be_hidden()
    eventually(lambda: "#" in canvas_art(page) == site.exhibit.look())
    site.exhibit.press()
    expect(page.locator("#last-press")).to_have_text(re.compile("now|ago"))


def test_operators_text_stays_text(serve, visit, tmp_path):
    markup, font = "<img src=x>", tmp_path / "font.ttf"
    font.write_bytes(ImageFont.load_default(10).font_bytes)
    title = f"[show]\ntitle = '{markup}'\ntitle_font = '{font}'"
    site = serve(f"[display]\nwidth = 128\nheight = 32\n{title}")
    page = visit(site, PHONE)
    expect(page.locator("#subtitle")).to_contain_text(markup)
    site.rig.report(FaultCode.SETTINGS, Fault(FaultCode.SETTINGS, markup * 30, f"`{markup}`"))
    site.rig.wait(1)
    expect(page.get_by_role("alert")).to_contain_text(markup * 30)
    assert page.locator("main img").count() == 0
    assert fits_the_screen(page)


def test_a_hung_loop_shows_as_a_fault(serve, visit):
    site = serve()
    page = visit(site)
    site.rig.clock.advance(site.rig.clock.now() + 10)
    expect(page.get_by_role("alert")).to_contain_text("The exhibit has stopped")


def test_a_page_from_another_origin_cannot_reach_the_exhibit(serve, browser, stack):
    exhibit, elsewhere = serve(), serve()
    context = browser.new_context(bypass_csp=True)
    stack.callback(context.close)
    page = context.new_page()
    page.goto(f"{elsewhere.url}healthz")
    outcome = page.evaluate(
        """async (url) => {
          await fetch(`${url}api/command`, { method: "POST", body: "START", mode: "no-cors" })
            .catch(() => {});
          const socket = new WebSocket(`${url.replace("http", "ws")}ws`);
          return new Promise((done) => (socket.onopen = socket.onerror = (e) => done(e.type)));
        }""",
        exhibit.url,
    )
    exhibit.rig.wait(1)
    assert (outcome, exhibit.rig.mode) == ("error", "attract")


def test_every_mode_and_fault_has_its_words():
    words = (files("hanoi_pi.web") / "static/words.js").read_text(encoding="utf-8")
    named = set(re.findall(r'"([\w.-]+)": \["[^"]+", "[^"]+"\]', words))
    assert {f"mode.{mode}" for mode in Mode} | {f"fault.{code}" for code in FaultCode} <= named
