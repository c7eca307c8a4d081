"""A teacher's controls: each key does the obvious thing, and nothing times out meanwhile."""

from dataclasses import replace
from math import inf

from hanoi_pi.exhibit import show
from hanoi_pi.exhibit.commands import Command, Verb
from hanoi_pi.exhibit.state import Finale, Play, Result, Show, State
from hanoi_pi.exhibit.transitions import Trigger, fire, has_no_row

VERBS = (Verb.START, Verb.PEG, Verb.PAUSE, Verb.RESUME, Verb.STEP, Verb.BACK, Verb.DISCS)


def obey(state: State, command: Command, now: float) -> Result:
    verb, activity = command.verb, state.activity
    if verb is Verb.DISCS:
        stopped = fire(state, Trigger.STOP, now)
        begun = _paused_show(stopped.state, command.argument, now)
        result = replace(begun, effects=stopped.effects + begun.effects)
    elif verb in (Verb.STEP, Verb.BACK) and isinstance(activity, Show):
        paused = replace(activity, paused_at=activity.clock(now), on_stage=True)
        act = show.on_step if verb is Verb.STEP else show.on_back
        result = act(state, paused, now, None)
    elif verb is Verb.STEP:
        result = _paused_show(state, None, now)
    elif verb is not Verb.BACK:
        result = fire(state, Trigger(verb), now, command.argument)
    elif isinstance(activity, Finale) and activity.best is None:
        result = _paused_show(state, activity.discs, now, done=activity.moves)
    else:
        result = has_no_row(state, verb)
    return replace(result, state=hold(result.state, now, touched=not result.refusal))


def hold(state: State, now: float, touched: bool = False) -> State:
    """Lifts the time-outs of a visit that the stage has touched, until the stage is left."""
    match activity := state.activity:
        case Show() if touched or activity.on_stage:
            if state.attended:
                return state.doing(replace(activity, on_stage=True, cut_off=inf, pause_ends=inf))
            limits, activity = state.options.show, replace(activity, on_stage=True)
            cut_off = min(activity.cut_off, activity.clock(now) + limits.max_seconds)
            pause_ends = min(activity.pause_ends, now + limits.pause_seconds)
            return state.doing(replace(activity, cut_off=cut_off, pause_ends=pause_ends))
        case Play(game=game) if touched and state.attended:
            return state.doing(replace(activity, game=replace(game, untimed=True)))
        case Play(game=game) if game.untimed and not state.attended:
            return state.doing(replace(activity, game=replace(game, untimed=False), last_input=now))
    return state


def _paused_show(state: State, discs: int | None, now: float, done: int = 0) -> Result:
    result = fire(state, Trigger.START, now, discs)
    if isinstance(begun := result.state.activity, Show):
        return replace(result, state=result.state.doing(show.paused_after(begun, done, now)))
    return result
