"""TEST: every LED, the lamp, the buzzer and the buttons. It is no visit."""

from dataclasses import replace

from hanoi_pi.exhibit.events import Tone
from hanoi_pi.exhibit.state import Result, SelfTest, State

SECONDS = 24.0
TUNE = tuple(Tone(hertz, 0.4) for hertz in (262, 330, 392, 523))
PRESS_TONE = Tone(440, 0.15)


def on_begin(state: State, activity: object, now: float, _: int | None) -> Result:
    return Result(state.doing(SelfTest(now, now + SECONDS)), TUNE)


def on_press(state: State, test: SelfTest, now: float, peg: int | None) -> Result:
    return Result(state.doing(replace(test, pressed_at=now, peg=peg)), (PRESS_TONE,))
