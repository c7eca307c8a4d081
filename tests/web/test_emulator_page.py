"""`hanoi-pi emulate`, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.processes import eventually
from tests.support.rig import Rig, picture
from tests.web.clients import TOKEN
from tests.web.looking import PHONE, button, canvas_art, colours, fits_the_screen

STILL = '[show]\nattract = "still"\n'
PEGS = "[buttons]\npeg_pins = [5, 6, 13]\n"


def floor(page):
    return "\n".join(canvas_art(page).splitlines()[-4:])


def test_a_click_solves_the_tower_on_the_canvas(emulate, visit):
    page = visit(emulate(f"{STILL}seconds_per_move = 0.25"))
    full_tower = picture("""
        ....###.........#.........#.....
        ...#####........#.........#.....
        ..#######.......#.........#.....
        .#########......#.........#.....
    """)
    eventually(lambda: floor(page) == full_tower)

    page.get_by_role("button", name="Start").click()

    expect(page.locator("#mode")).to_have_text("Solving")
    eventually(lambda: floor(page).endswith("#########."))
    expect(page.locator("#today")).to_have_text("1")
    expect(page.locator("#last-press")).not_to_have_text("None yet")
    eventually(lambda: floor(page) == full_tower)


def test_space_s_and_enter_start_and_a_clicked_control_does_not_take_space(emulate, visit):
    page = visit(emulate())
    for press in (
        lambda: page.keyboard.press("s"),
        lambda: page.keyboard.press("Space"),
        lambda: button(page, "Start").press("Enter"),
    ):
        press()
        expect(page.locator("#mode")).to_have_text("Solving")
        button(page, "Stop").click()
        expect(page.locator("#mode")).to_have_text("Waiting for a visitor")


def test_a_game_is_played_with_keys_and_fingers_on_a_phone(emulate, visit):
    site = emulate(f"{PEGS}[buzzer]\npin = 12")
    page = visit(site, PHONE)
    page.keyboard.press("1")
    eventually(lambda: site.status()["held"] == 1)
    button(page, "Peg C").tap()
    expect(page.locator("#moves")).to_have_text("1 (best 15)")
    assert site.status()["towers"] == [[4, 3, 2], [], [1]]
    assert fits_the_screen(page)


@pytest.mark.parametrize(
    "leave",
    [lambda page: page.close(), lambda page: page.evaluate("dispatchEvent(new Event('blur'))")],
    ids=["closed", "unfocused"],
)
def test_a_held_button_is_released_when_the_tab_goes_away(emulate, visit, leave):
    site = emulate()
    page = visit(site)
    page.keyboard.down("s")
    eventually(lambda: site.status()["buttons"]["start"])
    leave(page)
    eventually(lambda: not site.status()["buttons"]["start"])


def test_the_lamp_lights_the_button_and_the_buzzer_shows_its_pitch(emulate, visit):
    page = visit(emulate("[lamp]\npin = 13\n[buzzer]\npin = 12"))
    glows = set()
    eventually(lambda: glows.add(button(page, "Start").get_attribute("style")) or len(glows) > 3)
    page.get_by_role("switch", name="Sound").check()
    page.keyboard.press("s")
    eventually(lambda: re.search(r"\d+ Hz", page.text_content("#buzzer")))


def test_each_fault_switch_breaks_something_and_the_exhibit_recovers(emulate, visit):
    site = emulate(f"{STILL}[buttons]\nstuck_seconds = 1")
    page = visit(site)
    tower = eventually(lambda: "#" in (art := canvas_art(page)) and art)

    # The chips are set up again within a second, which a busy test machine can miss.
    eventually(lambda: button(page, "Scramble the chips").click() or canvas_art(page) != tower)
    eventually(lambda: canvas_art(page) == tower)

    button(page, "Bounce").click()
    expect(page.locator("#mode")).to_have_text("Solving")

    for name, heading in {
        "Unplug the panel": "The panel cannot be reached",
        "Unplug the buttons": "The buttons cannot be read",
        "Jam": "A button is stuck",
    }.items():
        page.get_by_role("switch", name=name).check()
        expect(page.get_by_role("alert")).to_contain_text(heading)
        page.get_by_role("switch", name=name).uncheck()
        expect(page.locator("#health")).to_have_text("Running")


def test_the_page_comes_back_by_itself_and_takes_up_new_settings(emulate, visit):
    site = emulate()
    page = visit(site)
    for settings, pegs in (("", 0), (PEGS, 3)):
        site.process.terminate()
        site.process.wait()
        expect(page.locator("#health")).to_have_text("Connecting…")
        site = emulate(settings, site.port)
        expect(page.locator("#health")).to_have_text("Running")
        expect(page.locator(".peg")).to_have_count(pegs)


def test_a_page_that_has_connected_needs_no_more_files(emulate, visit):
    """A file that is missed while the exhibit restarts is never asked for again."""
    sockets, late = [], []

    def note_late_files(page):
        page.on("websocket", lambda socket: sockets.append(socket))
        page.on("request", lambda sent: sockets and late.append(sent.url))

    page = visit(emulate("[buzzer]\npin = 12"), prepare=note_late_files)
    expect(page.get_by_role("switch", name="Jam")).to_be_visible()
    expect(page.locator("#buzzer")).to_have_css("display", "flex")
    assert sockets
    assert [url for url in late if url.endswith((".js", ".css"))] == []


def test_the_language_comes_from_the_settings_and_can_be_switched(emulate, visit):
    page = visit(emulate(f'[show]\nlanguage = "ja"\n{PEGS}[buzzer]\npin = 12'), PHONE)
    expect(button(page, "スタート")).to_be_visible()
    expect(page.locator("#mode")).to_have_text("来館者を待っています")
    expect(page.get_by_role("switch", name="音を出す")).to_be_visible()
    assert fits_the_screen(page)
    button(page, "English").tap()
    page.reload()
    expect(page.locator("#mode")).to_have_text("Waiting for a visitor")


def test_a_token_locks_the_arcade_button_too(emulate, visit, locked):
    page = visit(emulate(locked))
    button(page, "Start").click()
    expect(page.get_by_label("Token")).to_be_focused()
    page.keyboard.type(f"{TOKEN}\n")
    expect(page.get_by_label("Token")).to_be_hidden()
    expect(page.locator("#last-press")).to_have_text("None yet")
    page.keyboard.press("Space")
    expect(page.locator("#mode")).to_have_text("Solving")


@pytest.mark.parametrize("size", [(8, 8), (8, 32), (128, 32)])
def test_every_led_of_any_panel_is_drawn_where_it_belongs(emulate, visit, size):
    settings = f"{STILL}[display]\nwidth = {size[0]}\nheight = {size[1]}"
    page = visit(emulate(settings), PHONE)
    with Rig(settings) as rig:
        eventually(lambda: canvas_art(page, size) == rig.look())
    assert fits_the_screen(page)


def test_a_colour_panel_is_drawn_in_colour(emulate, visit):
    page = visit(emulate(f'{STILL}[display]\ndriver = "apa102"'))

    def strongest_parts():
        return {led.index(max(led)) for row in colours(page) for led in row if max(led) > 110}

    eventually(lambda: strongest_parts() == {0, 1, 2})
