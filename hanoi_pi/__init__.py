"""A Tower of Hanoi exhibit. `hanoi_pi.puzzle` is the public library; the rest is internal."""

__version__ = "0.1.0"
