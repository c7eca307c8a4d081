"""What an idle exhibit tells a passer-by: the goal, the rule, and to press."""

from functools import partial
from math import ceil

from hanoi_pi.exhibit.options import Options
from hanoi_pi.scenes import shapes
from hanoi_pi.scenes.canvas import GOLD, POLE, RED, Canvas
from hanoi_pi.scenes.figures import (
    HAND,
    HAND_OPACITY,
    HAND_ROWS,
    draw_face,
    draw_pilot,
    has_room_for_pilot,
)
from hanoi_pi.scenes.fireworks import draw_fireworks
from hanoi_pi.scenes.geometry import CloseUp, Miniature, Spaced, Towers
from hanoi_pi.scenes.motion import IDLE_RATE, draw_dance, draw_ghosts, draw_pointer, draw_way
from hanoi_pi.scenes.refusal import draw_right_and_wrong, has_room_for_rule
from hanoi_pi.scenes.rehearsal import Rehearsal
from hanoi_pi.scenes.timeline import Story
from hanoi_pi.scenes.words import (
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
GOAL_SECONDS = 2.0
RULE_SECONDS = 2.0


class Invitation:
    def __init__(self, canvas: Canvas, options: Options, discs: int) -> None:
        self._canvas, self._options = canvas, options
        puzzle = options.puzzle
        self.towers, self.source = puzzle.start(discs), puzzle.source
        self.playable = canvas.look.peg_buttons or options.play.one_button
        self.ask = "play" if self.playable else "press"
        self._rehearsal = Rehearsal(canvas, options, discs)

    def cue(self) -> Story:
        # A title takes all the time for which the tower may be hidden.
        return self.say(self.ask, briefly=bool(self._canvas.look.titles))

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

    def whole(self) -> Story:
        layout, story, acted = self._canvas.layout, self.opening(), self._rehearsal
        rule = self.pictured_rule()
        if not isinstance(layout, Towers) or isinstance(layout, CloseUp | Miniature):
            return story + rule + self.cue()
        if self.playable:
            rule = rule or acted.refusal()
            return story + self.cue() + self._how_to_play() + rule + self.say("your_turn")
        if layout.header:
            return story + self.cue() + acted.first_moves()
        # The cue comes last, or what is acted out would be taken for the show that it promises.
        singly = [] if self._canvas.look.titles else self.say("one_at_a_time")
        return story + singly + acted.first_moves() + self.cue()

    def say(self, name: str, briefly: bool = False) -> Story:
        """A message in each language, with the tower in view if that can be."""
        look, areas, cue = self._canvas.look, places(self._canvas, self.source), name == self.ask
        areas = areas[::2] if self._canvas.layout.header else areas
        story: Story = []
        for turn in range(len(look.languages)):
            forms = wording(look, name, turn=turn)
            text = set_text(look, forms, areas[:-1], 1)
            if not ((briefly or (cue and self._canvas.layout.header)) and text.fits):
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
            # Only the tower's, or the exhibit is taken for a game of hitting the lit one.
            if canvas.beat(began, PUSH_SECONDS) % 3 < 2:
                canvas.light_button(self.source)
        elif cue and canvas.look.color and text.area == sky(canvas):
            self._draw_button(began)
        text.draw(canvas, began, ends, None)

    def pictured_rule(self) -> Story:
        """For a panel that has no headline to give the rule."""
        canvas, layout = self._canvas, self._canvas.layout
        if isinstance(layout, CloseUp | Miniature):
            return [(2 * RULE_SECONDS, self._draw_both_ways)] * (layout.shown > 1)
        wanted = has_room_for_rule(canvas) and not (layout.header or canvas.look.titles)
        return [(RULE_SECONDS, self._draw_both_ways)] if wanted else []

    def _how_to_play(self) -> Story:
        acted, scanning = self._rehearsal, self._options.play.one_button
        scan = "claw" if isinstance(self._canvas.layout, Spaced) else "wait"
        how = self.say(scan) if scanning else acted.buttons() + self.say("each_peg")
        return how + acted.press(dropping=False) + acted.press(dropping=True)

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
            HAND.draw(canvas, middle + layout.scale, top - HAND_ROWS * layout.scale, HAND_OPACITY)
