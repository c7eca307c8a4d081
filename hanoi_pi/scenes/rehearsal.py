"""What an idle exhibit acts out: a move, the rule, and how to play."""

from functools import partial

from hanoi_pi.exhibit.options import Options
from hanoi_pi.exhibit.state import Glide
from hanoi_pi.puzzle import Move, Rules, apply_move
from hanoi_pi.puzzle.rules import moved
from hanoi_pi.scenes.canvas import GOLD, RED, Canvas
from hanoi_pi.scenes.geometry import Spaced
from hanoi_pi.scenes.motion import (
    along,
    draw_flight,
    draw_glide,
    draw_pointer,
    draw_scan,
    flight_path,
    held_at,
    top_of,
)
from hanoi_pi.scenes.refusal import REFUSAL_SECONDS, draw_refusal
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import BUTTON, beside, caption, headline, set_text

FLIGHT_SECONDS = 1.0
REST_SECONDS = 0.4
POINT_SECONDS = 1.0
SCAN_SECONDS = 0.7
BUTTONS_SECONDS = 2.0
RATE = 30


class Rehearsal:
    def __init__(self, canvas: Canvas, options: Options, discs: int) -> None:
        self._canvas, self._options = canvas, options
        puzzle = options.puzzle
        self._towers, self._source = puzzle.start(discs), puzzle.source
        self._hop = puzzle.solution(1).move(1)

    def first_moves(self) -> Story:
        """One at a time, and never big on small: the second disc first tries the wrong peg."""
        # The solver's own first move, which on three pegs depends only on odd or even.
        hop = self._options.puzzle.solution(2 - len(self._towers[self._source]) % 2).move(1)
        return [(2 * FLIGHT_SECONDS, partial(self._draw_hop, hop)), *self.refusal(hop)]

    def refusal(self, hop: Move | None = None) -> Story:
        if len(self._towers[self._source]) < 2:
            return []
        second = partial(self._draw_second, (hop or self._hop).target)
        return [(2.5 * FLIGHT_SECONDS + REFUSAL_SECONDS, second)]

    def buttons(self) -> Story:
        return [] if self._canvas.layout.buttons else [(BUTTONS_SECONDS, self._draw_buttons)]

    def press(self, dropping: bool) -> Story:
        """With one button, the scan first comes round to the peg."""
        story: Story = [(POINT_SECONDS + 1.5 * FLIGHT_SECONDS, partial(self._draw_press, dropping))]
        pegs = self._canvas.layout.pegs
        steps = (self._hop.target - self._source) % pegs + 1 if dropping else pegs + 1
        scan: Story = [(SCAN_SECONDS * steps, partial(self._draw_scan, dropping))]
        return scan * self._options.play.one_button + story

    def _draw_hop(self, hop: Move, began: float, ends: float) -> None:
        canvas = self._canvas
        flown = canvas.progress(began + REST_SECONDS, ends - 0.3, RATE)
        landed = flown is None and canvas.now > began + REST_SECONDS
        towers = apply_move(self._towers, *hop[1:]) if landed else self._towers
        canvas.focus = canvas.layout.middle(hop[1 + landed])
        draw_flight(canvas, towers, hop, flown)
        headline(canvas, "one_at_a_time", color=None)

    def _draw_second(self, taken: int, began: float, ends: float) -> None:
        canvas, source = self._canvas, self._source
        towers = apply_move(self._towers, source, taken)
        step, began, stops = canvas.phase(began, FLIGHT_SECONDS, REFUSAL_SECONDS)
        if step == 1:
            why = "size_rule" if canvas.layout.header else "too_big"
            draw_refusal(canvas, towers, source, taken, began, stops, why)
            return
        move = Move(2, source, taken)
        path = flight_path(canvas, towers, move)[:3]
        if step:
            # Under other rules a free peg may be out of reach, so it goes home.
            free = [peg for peg, discs in enumerate(towers) if not discs]
            classic = self._options.puzzle.rules == Rules.CLASSIC
            move = Move(2, source, free[0] if classic else source)
            path = (path[-1], *flight_path(canvas, towers, move)[2:])
        flown = canvas.progress(began, began + FLIGHT_SECONDS, RATE)
        if step and flown is None:
            draw_flight(canvas, moved(towers, move), move, None)
            canvas.focus = canvas.layout.middle(move.target)
        else:
            canvas.towers_and_disc(towers, move, along(path, flown or 0.0))
        headline(canvas, "size_rule", color=None)

    def _draw_buttons(self, began: float, ends: float) -> None:
        """One peg after another turns into a button."""
        canvas, layout = self._canvas, self._canvas.layout
        canvas.towers(self._towers)
        canvas.focus = layout.middle(self._source)
        for peg in range(min(layout.pegs, canvas.beat(began, (ends - began) / (layout.pegs + 2)))):
            left, right = layout.span(peg, layout.room | 1)
            button = set_text(
                canvas.look, (BUTTON,), ((left, layout.header, right, layout.height),)
            )
            if button.fits:
                button.draw(canvas, began, ends, RED)

    def _draw_scan(self, held: bool, began: float, ends: float) -> None:
        canvas, lifted_from = self._canvas, self._source if held else None
        peg = (self._source + canvas.beat(began, SCAN_SECONDS)) % canvas.layout.pegs
        canvas.towers(self._towers, lifted_from)
        draw_scan(canvas, self._towers, peg, lifted_from)
        headline(canvas, "wait", color=GOLD)

    def _draw_press(self, dropping: bool, began: float, ends: float) -> None:
        """An arrow on a peg, and then what a press there does."""
        canvas, layout = self._canvas, self._canvas.layout
        path, peg = flight_path(canvas, self._towers, self._hop), self._hop[1 + dropping]
        pointing = canvas.during(began, began + POINT_SECONDS)
        scanning = self._options.play.one_button
        lifted_from = None if pointing and not dropping else self._source
        canvas.towers(self._towers, lifted_from)
        canvas.flutter()
        canvas.light_button(peg)
        canvas.focus = layout.middle(peg)
        if scanning and dropping and not pointing:
            landed = moved(self._towers, self._hop)
            glide = Glide(self._hop, began + POINT_SECONDS, ends - FLIGHT_SECONDS, from_hand=True)
            if not draw_glide(canvas, landed, glide, scan=True):
                canvas.towers(landed)
        elif scanning and (pointing or isinstance(layout, Spaced)):
            draw_scan(canvas, self._towers, peg, lifted_from)
        else:
            if pointing:
                draw_pointer(canvas, peg, top_of(layout, self._towers, peg))
            if not pointing or (dropping and layout.header):
                flown = canvas.progress(began + POINT_SECONDS, ends, RATE) or 0.0
                lift = path[0], held_at(canvas, 1, peg)
                way = path[1 + (not layout.header) :] if dropping else lift
                canvas.disc_in_air(1, along(way, min(1.0, 2.5 * flown)))
        name = "drop" if dropping else "lift"
        if not headline(canvas, name, color=GOLD):
            caption(canvas, beside(canvas, peg), "play" if pointing else name, color=GOLD)
