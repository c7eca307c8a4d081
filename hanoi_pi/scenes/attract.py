"""The idle exhibit: an invitation, an offer of one more disc, a demonstration or the legend."""

from functools import partial
from math import ceil

from hanoi_pi.exhibit import idle, legend
from hanoi_pi.exhibit.faults import FaultCode
from hanoi_pi.exhibit.playback import Playback
from hanoi_pi.exhibit.state import Attract, State
from hanoi_pi.scenes.canvas import GOLD, Canvas
from hanoi_pi.scenes.geometry import Spaced, Towers, shifted
from hanoi_pi.scenes.invitation import Invitation
from hanoi_pi.scenes.legend import FIRST_DISCS, legend_story
from hanoi_pi.scenes.motion import IDLE_RATE, draw_stars
from hanoi_pi.scenes.show import draw_playback
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import announce, headline, places, set_text, sky

SETTINGS_BADGE = "E1"
BADGE_SECONDS, BADGE_CYCLE_SECONDS = 2.0, 6.0
ARRIVAL_SECONDS = 2.0
# The invitation lasts this many times as long as a title that hides the tower.
TOWER_TO_TITLE = 5


def draw_attract(canvas: Canvas, state: State, attract: Attract, began: float) -> None:
    options, offer = state.options, attract.offer
    discs = FIRST_DISCS if legend.is_showing(state) else idle.next_discs(state)
    canvas.layout = canvas.look.layout(discs, options.puzzle.pegs)
    still = options.show.attract != "invite" and not offer and not legend.is_showing(state)
    invitation = Invitation(canvas, options, discs)
    # It looks as a game or a lesson will. Before a plain show, gaps teach more than likeness.
    lesson = options.show.style == "lesson"
    apart = not options.play.any_peg if invitation.playable else lesson or not still
    if (apart or legend.is_showing(state)) and not attract.demo:
        canvas.space_out(discs)
    if attract.demo:
        _draw_demo(canvas, attract.demo, invitation, not state.has_fault(FaultCode.BUTTON_STUCK))
    elif still:
        canvas.saucer = False
        invitation.draw_at_rest()
    else:
        if legend.is_showing(state):
            story = (
                invitation.opening()
                + invitation.cue()
                + invitation.pictured_rule()
                + legend_story(canvas, state)
            )
        elif offer and offer.grown:
            arrival = ARRIVAL_SECONDS, partial(_draw_arrival, canvas, invitation)
            story = [arrival, *invitation.say("one_more"), *invitation.cue()]
        else:
            story = _with_titles(canvas, invitation)
        canvas.tell(story, began)
        draw_stars(canvas, began)
    if state.has_fault(FaultCode.SETTINGS):
        _draw_badge(canvas, options.puzzle.source, began, still and not attract.demo)


def _with_titles(canvas: Canvas, invitation: Invitation) -> Story:
    look, told, story = canvas.look, invitation.whole(), []
    areas = sky(canvas), (0, 0, *look.size)
    for words in look.titles:
        title = set_text(look, (words,), areas, title=True)
        hidden = title.seconds if title.area == areas[-1] else 0
        story += told * max(1, ceil(TOWER_TO_TITLE * hidden / sum(part[0] for part in told)))
        story.append((title.seconds, partial(invitation.draw_words, title)))
    return story or told


def _draw_arrival(canvas: Canvas, invitation: Invitation, began: float, ends: float) -> None:
    """The tower rises, and a new largest disc slides in under it."""
    layout, peg = canvas.layout, invitation.source
    if not isinstance(layout, Towers):
        invitation.draw_at_rest()
        return
    largest, *others = invitation.towers[peg]
    progress = canvas.progress(began, ends, 1.5 * IDLE_RATE) or 0.0
    canvas.towers(tuple(() for _ in invitation.towers))
    canvas.focus = layout.middle(peg)
    if isinstance(layout, Spaced):
        canvas.bare(peg, layout.ground)
    pitch = layout.seat(1, peg, 0)[1] - layout.seat(1, peg, 1)[1]
    risen = min(1.0, 6 * progress) + max(0.0, min(0.6, 6 * progress - 1, 6 - 6 * progress))
    for level, disc in enumerate(others):
        canvas.disc(disc, shifted(layout.seat(disc, peg, level), 0, -risen * pitch))
    way = layout.room if layout.middle(peg) > layout.width / 2 else -layout.room
    short = way * max(0.0, 1 - progress / 0.8) ** 2
    canvas.disc(largest, shifted(layout.seat(largest, peg, 0), short, 0))
    headline(canvas, "one_more", color=None)


def _draw_demo(canvas: Canvas, demo: Playback, invitation: Invitation, inviting: bool) -> None:
    """The solver, which asks for a press whenever its tower is whole."""
    draw_playback(canvas, demo)
    if inviting and not headline(canvas, invitation.ask, color=None):
        began = demo.begins - (0 if demo.finished else idle.DEMO_REST_SECONDS)
        ends = began + idle.DEMO_REST_SECONDS + demo.rest
        if (demo.finished or not demo.done) and canvas.during(began, ends):
            areas = places(canvas, canvas.goals[0] if demo.finished else invitation.source)
            announce(canvas, invitation.ask, began, ends, *areas[:2], color=GOLD)


def _draw_badge(canvas: Canvas, peg: int, began: float, still: bool) -> None:
    """Tells staff that the settings are wrong: beside the tower, or now and then instead of it."""
    areas = places(canvas, peg)
    badge = set_text(canvas.look, (SETTINGS_BADGE,), areas)
    lasting = still and badge.area != areas[-1]
    if lasting or canvas.phase(canvas.cycle(began, BADGE_CYCLE_SECONDS), BADGE_SECONDS)[0] == 0:
        badge.draw(canvas, began, began + BADGE_SECONDS, GOLD)
