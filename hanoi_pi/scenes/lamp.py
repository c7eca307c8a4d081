"""The start button's lamp: lit when a press would do something, and breathing when idle."""

from math import cos, inf, tau

from hanoi_pi.exhibit.state import Attract, Mode, SelfTest, State
from hanoi_pi.scenes.selftest import lamp_in_test

BREATH_SECONDS = 4.0
STEPS_A_SECOND = 20
FAINTEST = 0.03


def lamp_level(state: State, now: float) -> tuple[float, float]:
    """The duty cycle from 0 to 1, and when it next changes."""
    if isinstance(state.activity, SelfTest):
        return lamp_in_test(state.activity, now)
    if isinstance(state.activity, Attract):
        began = state.activity.began
        step = int((now - began) * STEPS_A_SECOND + 1e-4)
        swell = (1 - cos(tau * step / STEPS_A_SECOND / BREATH_SECONDS)) / 2
        # Squared, because the eye is keenest on faint light.
        return FAINTEST + (1 - FAINTEST) * swell**2, began + (step + 1) / STEPS_A_SECOND
    return float(state.mode is Mode.PLAY), inf
