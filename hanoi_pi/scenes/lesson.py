"""The recursion made visible: "first these three go here", with the flag still in view."""

from hanoi_pi.exhibit.playback import Playback
from hanoi_pi.puzzle import Call, Move, Position
from hanoi_pi.scenes import shapes
from hanoi_pi.scenes.canvas import GOLD, Canvas
from hanoi_pi.scenes.geometry import CloseUp, Towers, grown, shifted
from hanoi_pi.scenes.motion import (
    IDLE_RATE,
    draw_dance,
    draw_flight,
    draw_ghosts,
    draw_pointer,
    flown,
    top_of,
)
from hanoi_pi.scenes.refusal import draw_right_and_wrong, has_room_for_rule
from hanoi_pi.scenes.themes import WHITE
from hanoi_pi.scenes.words import announce, headline, sky

# Below this, a mark comes and goes too quickly to be anything but flicker.
SHORTEST_MARK_SECONDS = 1.0


def draw_lesson(canvas: Canvas, playback: Playback, move: Move, paused: bool) -> bool:
    """True if it has seen to the headline."""
    towers, marks, seconds = playback.towers, playback.marks, playback.pace.mark_seconds
    began = playback.begins + playback.rest
    if paused and canvas.now < playback.lifts and marks:
        _draw_mark(canvas, towers, marks[-1], pointing=True)
        return headline(canvas, _name(playback, marks[-1]), _count(marks[-1]), GOLD)
    if seconds >= SHORTEST_MARK_SECONDS and marks and canvas.during(began, playback.lifts):
        index, began, _ = canvas.phase(began, *[seconds] * (len(marks) - 1))
        _introduce(canvas, playback, marks[index], began, began + seconds)
        return True
    progress = flown(canvas, playback.lifts, playback.lands)
    draw_flight(canvas, towers, move, progress)
    if playback.moves_largest and seconds >= SHORTEST_MARK_SECONDS:
        began += (playback.lifts - began) / 4  # to see where the last step has left them
        if not headline(canvas, "largest", color=GOLD) and canvas.during(began, playback.lifts):
            _say(canvas, "largest", began, playback.lifts)
        return True
    announced = [call for call in playback.calls if progress is not None or call not in marks]
    if announced and _count(call := announced[-1]) < sum(map(len, towers)):
        if canvas.look.color:
            _draw_place(canvas, towers, call)
        elif progress is None and (paused or call.target not in canvas.goals):
            draw_pointer(canvas, call.target, top_of(canvas.layout, towers, call.target))
        name = "one_at_a_time" if move.target == call.target else "aside"
        return headline(canvas, name, color=None)
    return not paused and seconds >= SHORTEST_MARK_SECONDS


def _introduce(canvas: Canvas, playback: Playback, call: Call, began: float, ends: float) -> None:
    """First which discs, and then where they go."""
    name, towers = _name(playback, call), playback.towers
    if name == "trick":
        danced = canvas.layout.header and canvas.progress(began + 0.3, ends - 0.3, IDLE_RATE)
        draw_dance(canvas, towers, call.source, danced or None)
        rule, began, stops = canvas.phase(began, (ends - began) / 2)
        if rule and has_room_for_rule(canvas):
            draw_right_and_wrong(canvas, began, ends)
        if not headline(canvas, "size_rule" if rule else name, color=None) and not rule:
            _say(canvas, name, began, stops)
        return
    # Unexplained, a first move to another peg than the marked one looks like a mistake.
    move = playback.move
    detour = call == playback.marks[-1] and move and move.target != call.target
    thirds = (0.3, 0.33) if canvas.layout.header else (0.36, 0.28)
    shares = thirds if detour else (0.5,)
    step, began, stops = canvas.phase(began, *(share * (ends - began) for share in shares))
    if detour and move and step == 2:
        _draw_mark(canvas, towers, call._replace(largest=move.disc), False)
        if canvas.look.color:
            _draw_place(canvas, towers, call)
        draw_pointer(canvas, move.target, top_of(canvas.layout, towers, move.target))
        if not headline(canvas, "aside", color=GOLD):
            _say(canvas, "aside", began, ends)
        return
    _draw_mark(canvas, towers, call, step > 0)
    there = "goal" if call.target in canvas.goals else "go_here"
    if headline(canvas, there if step else name, _count(call), GOLD) or step == 1:
        return
    middle = 2 * call.target + 1 == canvas.layout.pegs
    where = "to_flag" if call.target in canvas.goals else "to_middle" if middle else "to_here"
    _say(canvas, where, began, stops, _count(call))


def _say(canvas: Canvas, name: str, began: float, ends: float, number: object = "") -> None:
    if not isinstance(canvas.layout, CloseUp):
        announce(canvas, name, began, ends, sky(canvas), number=number)


def _draw_mark(canvas: Canvas, towers: Position, call: Call, pointing: bool) -> None:
    """The sub-tower is set off from the rest, and an arrow may point at its place."""
    layout, source = canvas.layout, towers[call.source]
    below = len(source) - _count(call)
    rest = tuple(discs[:below] if peg == call.source else discs for peg, discs in enumerate(towers))
    canvas.towers(rest)
    canvas.flutter()
    # Lifting them together looks like cheating, so it is left to panels that cannot outline.
    outlined = canvas.look.color and layout.room >= 14
    rise = (layout.thickness + 1) // 2 if isinstance(layout, Towers) and not outlined else 0
    if rise and not canvas.look.color:
        canvas.bare(call.source, top_of(layout, rest, call.source) + (not below))
    if pointing:
        if canvas.look.color:
            _draw_place(canvas, towers, call)
        # Where there are rows for it, the arrow keeps above the ghosts.
        landed = tuple(discs + source[below:] for discs in towers) if outlined else towers
        if not (outlined and call.target in canvas.goals and _count(call) > 1):  # the flag points
            draw_pointer(canvas, call.target, top_of(layout, landed, call.target))
    seats = {
        disc: layout.seat(disc, call.source, n) for n, disc in enumerate(source[below:], below)
    }
    for seat in seats.values() if outlined else ():
        canvas.put(shapes.halo, grown(seat, 1), WHITE)
    for disc, seat in seats.items():
        canvas.disc(disc, shifted(seat, 0, -rise))


def _draw_place(canvas: Canvas, towers: Position, call: Call) -> None:
    """Where the sub-tower will stand, above any of it that is there already."""
    there = towers[call.target]
    base = sum(disc > call.largest for disc in there)
    discs = range(call.largest, call.smallest - 1, -1)[len(there) - base :]
    draw_ghosts(canvas, discs, call.target, len(there))


def _name(playback: Playback, call: Call) -> str:
    if _count(call) == sum(map(len, playback.towers)):
        return "trick"
    # A sub-tower that sets out with the one around it is being moved out of the way.
    outer = playback.calls[: playback.calls.index(call)]
    return "first" if outer and outer[-1].first == call.first else "next"


def _count(call: Call) -> int:
    return call.largest - call.smallest + 1
