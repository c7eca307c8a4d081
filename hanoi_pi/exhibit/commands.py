"""The control commands, and how a line of text becomes one."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from hanoi_pi.puzzle import MAX_DISCS, PEG_NAMES

MAX_LINE_BYTES = 256


class Verb(StrEnum):
    START = "START"
    STOP = "STOP"
    PAUSE = "PAUSE"
    RESUME = "RESUME"
    STEP = "STEP"
    PEG = "PEG"
    BRIGHTNESS = "BRIGHTNESS"
    OPEN = "OPEN"
    CLOSE = "CLOSE"
    AUTO = "AUTO"
    STATUS = "STATUS"


@dataclass(frozen=True)
class Command:
    verb: Verb
    argument: int | None = None
    """START's discs, PEG's peg counted from 0, or BRIGHTNESS's percent."""


class CommandError(ValueError):
    """Its message never repeats the line: an echoing link would feed on its own errors."""


def parse_command(line: str) -> Command:
    if len(line.encode(errors="replace")) > MAX_LINE_BYTES:
        raise CommandError(f"the line is longer than {MAX_LINE_BYTES} bytes")
    word, *arguments = unicodedata.normalize("NFKC", line).upper().split() or [""]
    if word not in Verb.__members__:
        raise CommandError(f"unknown command; use {', '.join(Verb)}")
    verb = Verb(word)
    if verb is Verb.START and arguments:
        return Command(verb, _number(arguments, 1, MAX_DISCS, "START takes a number of discs"))
    if verb is Verb.BRIGHTNESS:
        return Command(verb, _number(arguments, 0, 100, "BRIGHTNESS takes a percentage"))
    if verb is Verb.PEG:
        if len(arguments) != 1 or arguments[0] not in tuple(PEG_NAMES):
            raise CommandError("PEG takes one peg's letter, such as PEG A")
        return Command(verb, PEG_NAMES.index(arguments[0]))
    if arguments:
        raise CommandError(f"{verb} takes no argument")
    return Command(verb)


def _number(arguments: list[str], lowest: int, highest: int, usage: str) -> int:
    if len(arguments) == 1 and arguments[0].isdecimal() and lowest <= int(arguments[0]) <= highest:
        return int(arguments[0])
    raise CommandError(f"{usage} from {lowest} to {highest}")
