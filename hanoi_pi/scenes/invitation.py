"""What an idle exhibit tells a passer-by: the goal, the rule, and to press."""

from functools import partial
from math import ceil

from hanoi_pi.exhibit.options import Options
from hanoi_pi.puzzle import apply_move
from hanoi_pi.scenes import shapes
from hanoi_pi.scenes.canvas import GOLD, POLE, RED, Canvas
from hanoi_pi.scenes.figures import HAND, HAND_ROWS, draw_face, draw_pilot, has_room_for_pilot
from hanoi_pi.scenes.fireworks import draw_fireworks
from hanoi_pi.scenes.geometry import CloseUp, Miniature, Towers
from hanoi_pi.scenes.motion import (
    IDLE_RATE,
    along,
    draw_cursor,
    draw_dance,
    draw_flight,
    draw_ghosts,
    draw_held,
    draw_pointer,
    draw_way,
    flight_path,
    held_at,
    top_of,
)
from hanoi_pi.scenes.refusal import (
    REFUSAL_SECONDS,
    draw_refusal,
    draw_right_and_wrong,
    has_room_for_rule,
)
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import (
    BUTTON,
    NOWHERE,
    Text,
    beside,
    caption,
    headline,
    places,
    set_text,
    sky,
    wording,
)

WAY_SECONDS = 2.0
GREETING_SECONDS = 3.6
SHORTEST_WORDS_SECONDS = 2.4
MOST_PAGES = 6
PUSH_SECONDS = 0.6
FLIGHT_SECONDS = 1.0
GOAL_SECONDS = 2.5
RULE_SECONDS = 2.0
POINT_SECONDS = 1.0
SCAN_SECONDS = 0.7
RATE = 30


class Invitation:
    def __init__(self, canvas: Canvas, options: Options, discs: int) -> None:
        self._canvas, self._options = canvas, options
        puzzle = options.puzzle
        self.towers, self.source = puzzle.start(discs), puzzle.source
        self._playable = canvas.look.peg_buttons or options.play.one_button
        self.ask = "play" if self._playable else "press"
        self._hop = puzzle.solution(1).move(1)

    def cue(self) -> Story:
        # A title takes all the time for which the tower may be hidden.
        return self.say(self.ask, briefly=bool(self._canvas.look.titles))

    def cue_after_legend(self) -> Story:
        """Says that a press will not bring the tall tower."""
        return self.cue() if self._playable else self.say("short_one")

    def opening(self) -> Story:
        """Come here, and it goes there."""
        canvas = self._canvas
        way, goal = (WAY_SECONDS, self._draw_way), (GOAL_SECONDS, self._draw_goal)
        if isinstance(canvas.layout, Miniature):
            return [(3 * WAY_SECONDS, self._draw_magnified), goal, *self.say("task")]
        if isinstance(canvas.layout, CloseUp):
            return [(WAY_SECONDS, self._draw_discs), (WAY_SECONDS / 2, self._draw_way), goal]
        if has_room_for_pilot(canvas, beside(canvas, self.source)):
            return [(GREETING_SECONDS, self._draw_greeting), way]
        return [way] if canvas.layout.header else [way, goal]

    def pictured_rule(self) -> Story:
        """For a panel that has no headline to give the rule."""
        canvas, layout = self._canvas, self._canvas.layout
        if isinstance(layout, CloseUp | Miniature):
            return [(2 * RULE_SECONDS, self._draw_both_ways)] * (layout.shown > 1)
        wanted = has_room_for_rule(canvas) and not (layout.header or canvas.look.titles)
        return [(RULE_SECONDS, self._draw_both_ways)] if wanted else []

    def whole(self) -> Story:
        layout, story, rule = self._canvas.layout, self.opening(), self.pictured_rule()
        if not isinstance(layout, Towers) or isinstance(layout, CloseUp | Miniature):
            return story + rule + self.cue()
        acted: Story = []
        if not rule and layout.shown > 1:
            acted = [(FLIGHT_SECONDS, self._draw_second), (REFUSAL_SECONDS, self._draw_rule)]
        waiting = [] if layout.header else self.say(self.ask, briefly=True)
        if self._playable:
            lesson = self._how_to_play()
            return story + self.cue() + lesson + rule + acted + self.say("your_turn") + waiting
        hop: Story = [(2 * FLIGHT_SECONDS, self._draw_hop)]
        if layout.header:
            return story + self.cue() + hop + acted
        # The full cue follows the hop, which would else be taken for the show that it promises.
        singly = [] if self._canvas.look.titles else self.say("one_at_a_time")
        if rule:  # with no picture between, an early cue would read "press one at a time"
            return story + waiting + rule + singly + hop + self.cue()
        return story + singly + hop + acted + self.cue() + waiting

    def say(self, name: str, briefly: bool = False) -> Story:
        """A message in each language, with the tower in view if that can be."""
        look, areas, cue = (
            self._canvas.look,
            places(self._canvas, self.source),
            name in (self.ask, "short_one"),
        )
        areas = areas[::2] if self._canvas.layout.header else areas
        story: Story = []
        for turn in range(len(look.languages)):
            forms = wording(look, name, turn=turn)
            text = set_text(look, forms, areas[:-1], 1)
            if not ((briefly or (name == self.ask and self._canvas.layout.header)) and text.fits):
                text = set_text(look, forms, areas, MOST_PAGES)
            if text.pages:
                text = text.after_button if cue and text.area == areas[-1] else text
                draw = partial(self.draw_words, text, dancing=True, cue=cue)
                story.append((max(SHORTEST_WORDS_SECONDS, text.seconds), draw))
        return story

    def draw_at_rest(self) -> None:
        self._canvas.towers(self.towers)
        self._canvas.focus = self._canvas.layout.middle(self.source)

    def draw_words(
        self, text: Text, began: float, ends: float, dancing: bool = False, cue: bool = False
    ) -> None:
        canvas, layout = self._canvas, self._canvas.layout
        rate = IDLE_RATE if canvas.look.smooth else 4
        danced = canvas.progress(began + 0.3, ends - 0.3, rate) if dancing else None
        draw_dance(canvas, self.towers, self.source, danced)
        if layout.buttons:
            canvas.light_button(canvas.beat(began, PUSH_SECONDS) % layout.pegs)
        elif cue and canvas.look.color and text.area == sky(canvas):
            self._draw_button(began)
        text.draw(canvas, began, ends, None)

    def _how_to_play(self) -> Story:
        lift, drop = (
            (POINT_SECONDS + 1.5 * FLIGHT_SECONDS, partial(self._draw_press, dropping))
            for dropping in (False, True)
        )
        if not self._options.play.one_button:
            buttons = [] if self._canvas.layout.buttons else [(GOAL_SECONDS, self._draw_buttons)]
            return [*self.say("each_peg"), *buttons, lift, drop]
        pegs = self._canvas.layout.pegs
        scan = SCAN_SECONDS * pegs, partial(self._draw_scan, False)
        carry = SCAN_SECONDS * ((self._hop.target - self.source) % pegs + 1)
        return [*self.say("wait"), scan, lift, (carry, partial(self._draw_scan, True)), drop]

    def _draw_greeting(self, began: float, ends: float) -> None:
        """The pilot looks in at the window, and then stands beside the tower."""
        canvas = self._canvas
        aside, began, _ = canvas.phase(began, (ends - began) / 2)
        if not aside:
            self.draw_at_rest()
            draw_face(canvas, began)
            draw_fireworks(canvas, began, NOWHERE, 2)
            return
        draw_dance(canvas, self.towers, self.source, canvas.progress(began, ends, IDLE_RATE))
        draw_pilot(canvas, beside(canvas, self.source), began)
        headline(canvas, "hello", color=None)

    def _draw_magnified(self, began: float, ends: float) -> None:
        """The tower, an arrow and the flag, each as large as the panel; then as they will be."""
        canvas, layout, tower = self._canvas, self._canvas.layout, self.towers[self.source]
        self.draw_at_rest()
        page = canvas.phase(began, *[share * (ends - began) for share in (0.35, 0.2, 0.2)])[0]
        if page == 3:
            return
        canvas.clear((0, 0, layout.width, layout.height))
        x, y = (layout.width - 7) // 2, (layout.height - 8) // 2
        if page == 0:
            for level, disc in enumerate(tower[: 1 + canvas.beat(began, PUSH_SECONDS)]):
                inset, top = level * (2 if len(tower) == 2 else 1), y + 6 - 3 * level
                canvas.disc(disc, (x + inset, top, x + 7 - inset, top + 2))
        elif page == 1:
            arrow = shapes.arrow_right if canvas.goals[0] > self.source else shapes.arrow_left
            canvas.put(arrow, (x, y + 1, x + 8, y + 8), GOLD, crisp=True)
        else:
            canvas.put(shapes.block, (x + 1, y, x + 7, y + 4), RED)
            canvas.put(shapes.block, (x + 1, y, x + 2, y + 8), GOLD)

    def _draw_discs(self, began: float, ends: float) -> None:
        danced = self._canvas.progress(began + 0.3, max(began + 0.3, ends - 0.4), 4)
        draw_dance(self._canvas, self.towers, self.source, danced)

    def _draw_goal(self, began: float, ends: float) -> None:
        """The flag, and the tower growing under it."""
        canvas, goal, tower = self._canvas, self._canvas.goals[0], self.towers[self.source]
        step = max(0.3, (ends - began) / (2 * len(tower) + 1))
        built = tower[: canvas.beat(began, step) * ceil(len(tower) / 5)]
        canvas.towers(tuple(built if peg == goal else () for peg in range(len(self.towers))))
        canvas.focus = canvas.layout.middle(goal)
        caption(canvas, beside(canvas, goal), "task", color=GOLD)

    def _draw_way(self, began: float, ends: float) -> None:
        canvas, goal = self._canvas, self._canvas.goals[0]
        progress = canvas.progress(began, ends, IDLE_RATE if canvas.look.smooth else 5) or 0.0
        # In one colour, only gaps show that the tower is made of discs.
        draw_dance(canvas, self.towers, self.source, None if canvas.look.color else 0.5)
        draw_way(canvas, self.source, goal, progress, alone=True)
        if canvas.look.color and isinstance(canvas.layout, Towers):
            tower = self.towers[self.source]
            draw_ghosts(canvas, tower[: ceil(2 * progress * len(tower))], goal)
        headline(canvas, "goal", color=None)

    def _draw_hop(self, began: float, ends: float) -> None:
        canvas = self._canvas
        flown = canvas.progress(began + 0.4, ends - 0.3, RATE)
        landed = flown is None and canvas.now > began + 0.4
        towers = apply_move(self.towers, *self._hop[1:]) if landed else self.towers
        canvas.focus = canvas.layout.middle(self._hop[1 + landed])
        draw_flight(canvas, towers, self._hop, flown)
        headline(canvas, "one_at_a_time", color=None)

    def _draw_buttons(self, began: float, ends: float) -> None:
        """One peg after another turns into a button."""
        canvas, layout = self._canvas, self._canvas.layout
        self.draw_at_rest()
        for peg in range(min(layout.pegs, canvas.beat(began, (ends - began) / (layout.pegs + 2)))):
            left, right = layout.span(peg, layout.room | 1)
            button = set_text(
                canvas.look, (BUTTON,), ((left, layout.header, right, layout.height),)
            )
            if button.fits:
                button.draw(canvas, began, ends, RED)

    def _draw_scan(self, held: bool, began: float, ends: float) -> None:
        canvas, layout = self._canvas, self._canvas.layout
        peg = (self.source + canvas.beat(began, SCAN_SECONDS)) % layout.pegs
        canvas.towers(self.towers, self.source if held else None)
        if held:
            draw_held(canvas, 1, peg)
        else:
            draw_cursor(canvas, peg, top_of(layout, self.towers, peg))
        headline(canvas, "wait", color=GOLD)

    def _draw_press(self, dropping: bool, began: float, ends: float) -> None:
        """An arrow on a peg, and then what a press there does."""
        canvas, layout = self._canvas, self._canvas.layout
        path, peg = flight_path(canvas, self.towers, self._hop), self._hop[1 + dropping]
        pointing = canvas.during(began, began + POINT_SECONDS)
        carried = dropping and self._options.play.one_button
        canvas.towers(self.towers, None if pointing and not dropping else self.source)
        canvas.flutter()
        canvas.light_button(peg)
        canvas.focus = layout.middle(peg)
        if pointing and carried:
            draw_held(canvas, 1, peg)
        elif pointing:
            draw_pointer(canvas, peg, top_of(layout, self.towers, peg))
        if not pointing or (dropping and layout.header):
            moved = canvas.progress(began + POINT_SECONDS, ends, RATE) or 0.0
            way = (
                path[1 + (carried or not layout.header) :]
                if dropping
                else (path[0], held_at(canvas, 1, peg))
            )
            canvas.disc_in_air(1, along(way, min(1.0, 2.5 * moved)))
        name = "drop" if dropping else "lift"
        if not headline(canvas, name, color=GOLD):
            caption(canvas, beside(canvas, peg), self.ask if pointing else name, color=GOLD)

    def _draw_second(self, began: float, ends: float) -> None:
        """The next disc makes for the same peg."""
        canvas, towers = self._canvas, apply_move(self.towers, *self._hop[1:])
        canvas.towers(towers, self.source)
        canvas.flutter()
        path = flight_path(canvas, towers, self._hop._replace(disc=2))
        box = along(path[:3], canvas.progress(began, ends, RATE) or 0.0)
        canvas.disc_in_air(2, box)
        canvas.focus = (box[0] + box[2]) / 2
        headline(canvas, "size_rule", color=None)

    def _draw_rule(self, began: float, ends: float) -> None:
        towers = apply_move(self.towers, *self._hop[1:])
        why = "size_rule" if self._canvas.layout.header else "too_big"
        draw_refusal(self._canvas, towers, self.source, self._hop.target, began, ends, why)

    def _draw_both_ways(self, began: float, ends: float) -> None:
        self.draw_at_rest()
        draw_right_and_wrong(self._canvas, began, ends)

    def _draw_button(self, began: float) -> None:
        """A button being pressed, where an empty peg stood."""
        canvas, layout = self._canvas, self._canvas.layout
        spare = [n for n in range(layout.pegs) if n != self.source and n not in canvas.goals]
        if not spare or layout.room < 14 or not isinstance(layout, Towers):
            return
        middle, half, bottom = layout.middle(spare[0]), (layout.room - 1 | 1) / 2, layout.height
        unit, down = layout.room // 10, canvas.beat(began, PUSH_SECONDS) % 2
        canvas.clear((middle - half, layout.header, middle + half, bottom))
        canvas.put(shapes.block, (middle - half, bottom - unit, middle + half, bottom), POLE)
        top, half = bottom - unit * (3 if down else 4.5), half - unit
        canvas.put(shapes.dome, (middle - half, top, middle + half, bottom - unit), RED)
        if top - layout.header < HAND_ROWS * layout.scale:
            draw_pointer(canvas, spare[0], top, 0 if down else unit)
        else:
            HAND.draw(canvas, middle + layout.scale, top - HAND_ROWS * layout.scale)
