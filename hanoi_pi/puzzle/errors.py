"""What the library raises when it is given something impossible."""


class PuzzleError(ValueError):
    """A puzzle, position or move number that makes no sense. The message is one line."""


class IllegalMove(PuzzleError):
    """A move that the rules forbid. The message names the broken rule."""
