"""The state as the STATUS command tells it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from hanoi_pi.exhibit import idle, legend
from hanoi_pi.exhibit.faults import Fault
from hanoi_pi.exhibit.playback import Playback
from hanoi_pi.exhibit.state import Attract, Finale, Mode, Play, Show, State
from hanoi_pi.puzzle import Position, digits


@dataclass(frozen=True)
class Status:
    """Its fields are the keys of STATUS, which docs/control.md explains."""

    mode: Mode
    paused: bool
    towers: list[list[int]]
    held: int | None
    moves: int
    total: str
    discs: int
    brightness: int
    open: bool
    override: Literal["open", "closed"] | None
    faults: tuple[Fault, ...]
    buttons: Mapping[str, bool]
    noise: int

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"faults": [vars(fault) for fault in self.faults]}


@dataclass(frozen=True)
class Board:
    towers: Position
    moves: int
    total: int
    lifted_from: int | None = None


def status(state: State, now: float, buttons: Mapping[str, bool], noise: int) -> Status:
    board = _board(state, now)
    towers = [list(peg) for peg in board.towers]
    return Status(
        mode=state.mode,
        paused=isinstance(state.activity, Show) and state.activity.paused_at is not None,
        towers=towers,
        held=None if board.lifted_from is None else towers[board.lifted_from].pop(),
        moves=board.moves,
        total=digits(board.total),
        discs=sum(map(len, board.towers)),
        brightness=state.brightness,
        open=state.open,
        override=state.override,
        faults=state.faults,
        buttons=buttons,
        noise=noise,
    )


def _board(state: State, now: float) -> Board:
    puzzle = state.options.puzzle
    if legend.is_showing(state):
        moves = legend.moves_made(state, now)
        return Board(legend.position_and_next_move(moves)[0], moves, legend.MOVES)
    match activity := state.activity:
        case Show():
            earlier = activity.game.moves if activity.game else 0
            return _playing(activity.playback, activity.clock(now), earlier)
        case Attract(demo=Playback() as demo):
            return _playing(demo, now, 0)
        case Play():
            game = activity.game
            return Board(activity.towers, game.moves, game.best, activity.lifted_from)
        case Finale():
            total = activity.best or activity.moves
            return Board(activity.towers(puzzle), activity.moves, total)
    solution = puzzle.solution(idle.next_discs(state))
    return Board(solution.start, 0, solution.length)


def _playing(playback: Playback, now: float, earlier_moves: int) -> Board:
    move = playback.flying(now)
    moves, total = earlier_moves + playback.done, earlier_moves + playback.solution.length
    return Board(playback.towers, moves, total, move.source if move else None)
