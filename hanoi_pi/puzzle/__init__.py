"""The Tower of Hanoi: positions, rules and solvers, on the standard library alone.

>>> solution = solve(tower(64, "A"), tower(64, "C"))
>>> solution.length
18446744073709551615
>>> solution.move(2**63)
Move(disc=64, source=0, target=2)

The names below are the library; the modules that hold them are internal.
"""

from hanoi_pi.puzzle.formats import draw, render
from hanoi_pi.puzzle.numerals import digits
from hanoi_pi.puzzle.rules import (
    MAX_DISCS,
    PEG_NAMES,
    IllegalMove,
    Move,
    Position,
    PuzzleError,
    Rules,
    apply_move,
    tower,
)
from hanoi_pi.puzzle.solution import Call, Solution, solve, textbook_moves
from hanoi_pi.puzzle.stepper import Event, Stepper

__all__ = [
    "MAX_DISCS",
    "PEG_NAMES",
    "Call",
    "Event",
    "IllegalMove",
    "Move",
    "Position",
    "PuzzleError",
    "Rules",
    "Solution",
    "Stepper",
    "apply_move",
    "digits",
    "draw",
    "render",
    "solve",
    "textbook_moves",
    "tower",
]
