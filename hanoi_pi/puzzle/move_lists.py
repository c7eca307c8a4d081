"""Reads a line of what a student's program printed: moves, a position, or neither.

Each word of a line is given a letter for its kind, and the patterns are written in those
letters. So "Move disk 1 from rod A to rod C" is `mdnfptp`, however it is spaced and quoted.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from hanoi_pi.puzzle.numerals import FULL_WIDTH
from hanoi_pi.puzzle.rules import Position

SIDES = {"left": 0, "middle": 1, "center": 1, "centre": 1, "right": 2, "左": 0, "中央": 1, "右": 2}

# Also n, a number; p, a letter or a peg's name; and w, any other word.
_WORDS = {
    "m": "move moving moved step take transfer shift put place 移動 動 移",
    "d": "disc disk ring plate 円盤 円板 ディスク",
    "f": "from off",
    "t": "to on onto -> から",
    "q": "enter input number many n height discs disks rings 入力 枚数 何枚 数",  # a prompt
    ":": ": = ? > を",
    ";": "; ) ]",
    "": "the top of size no one is and it small smallest medium large largest "
    "peg rod tower pole stack post pillar column needle "
    "柱 杭 棒 塔 軸 ペグ 番 番目 枚目 手目 回目",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_KINDS |= dict.fromkeys(SIDES, "p")
_JAPANESE = "|".join(sorted((word for word in _KINDS if not word.isascii()), key=len, reverse=True))
# What is not matched is dropped: spaces, most punctuation, and the hiragana of endings.
_WORD = re.compile(
    rf"{_JAPANESE}|[a-z]+|\d+\.\d+|(?<![\w-])-\d+|\d+|->|<[-=]|←|\[\]|[:=?>;)\]]|[^\W_ぁ-ん]"
)
_NUMBER = re.compile(r"-?\d{1,30}")
_ARROW = re.compile(r"[-=−ー]{1,4}>+|[→⇒⟶➔➜➡]|(?<=\b[a-h]) ?>+(?= ?[a-h]\b)|(?<=^\d) ?>+(?= ?\d$)")
COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NOISE = re.compile(
    COLOR_CODE.pattern
    + r"|\(\d+ ?(-|to|~) ?\d+\)(?= ?[:?])"  # How many discs (1 to 10)?
    + r"|(?<=dis[ck]) number"
    + r"|(?<=\b\w )-+\d+(?=-+>)"  # A -1-> C
    + r"|(?<=\d)\.0+\b"  # peg 3.0
    + r"|\b(tower|peg|rod|pole)(?=[a-h]\b)|\b[pt](?=\d\b)"  # TowerA, T1
)

_RUN_TOGETHER = re.compile(r"(?<=dis[ck]s)(?=\w)|(?<=\b[a-h\d])(?=move )")

# With its input from a pipe, a program prints its first move on the line of its prompt.
_PROMPT = re.compile(r"[^n]{0,20}q(?:[^n]{0,20}?:(?!n[f:]?f)|(?=m[dp]|pt?p$))|.{0,40}?:(?=m)")
_MOVE = re.compile(
    r"""[:;]*+ (?:n[:;]*+){0,2}? (?:m :? (?:n:*+)??)?
    (?: p?d :? (?P<disc>n) | pd | d(?!n) )? [:;]*+ m?
    (?: (?:f :? w?)? (?P<source>[pn]) ;? m? t :? w? (?P<target>[pn])
      | t :? (?P<target2>[pn]) f :? (?P<source2>[pn])
      | (?<=[dn]) f (?P<source3>w) t (?P<target3>w)
      | (?<!n(?=n)) (?=p;?p|n;?n) (?P<source4>.) ;? (?P<target4>.) (?=[;d]|$)
    ) (?: [:;]*+ d :? (?P<disc2>n) (?=;*$) )?""",
    re.VERBOSE,
)
_ENDING = re.compile(r"[m:;]*")
_REMARK = re.compile(r"[^ft]*")

COUNTER = re.compile(
    r'\{"move": [^,]*,|\s*(?:(?:step|move) ?|[#\[(])?\d+(?:[:)\]]|\.(?!\d)|手目| - (?=move|dis))',
    re.IGNORECASE,
)
"""The running number that a line may begin with."""

_POSITION = re.compile(r"\[(\[(\d{1,5}(,\d{1,5})*)?\],?){3,8}\]")


class Written(NamedTuple):
    """A move in the list's own names and numbers."""

    source: str
    target: str
    disc: int | None
    bare: bool
    """Only two numbers, which might as well be a total or the discs on a peg."""


def words_of(text: str) -> list[str]:
    text = _RUN_TOGETHER.sub(" ", _NOISE.sub("", text.translate(FULL_WIDTH).lower()))
    return _WORD.findall(_ARROW.sub("->", text))


def is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))


def read_moves(line: str, names: Collection[str] = ()) -> tuple[Written, ...]:
    """The moves on a line; none, unless the whole line is understood. `names` are pegs too."""
    read = _read_short if len(line) < 200 else _read
    return read(line, tuple(names))


def _read(line: str, names: tuple[str, ...]) -> tuple[Written, ...]:
    words = words_of(line)
    if len(words) == 1 and re.fullmatch("[a-h]{2}", words[0]):
        words = list(words[0])
    words = [word for word in words if _kind(word, names)]
    shape = "".join(_kind(word, names) for word in words)
    words = [str(int(word)) if is_number(word) else word for word in words]
    prompt = _PROMPT.match(shape)
    return _moves(words, shape, 0) or (_moves(words, shape, prompt.end()) if prompt else ())


_read_short = lru_cache(maxsize=2048)(_read)


def _kind(word: str, names: Collection[str]) -> str:
    if is_number(word):
        return "n"
    if word in names:
        return "p"
    return _KINDS.get(word, "p" if len(word) == 1 and word.isascii() else "w")


def _moves(words: list[str], shape: str, at: int) -> tuple[Written, ...]:
    moves, ending = [], _ENDING
    while found := _MOVE.match(shape, at):
        parts = {
            name.rstrip("234"): words[found.start(name)]
            for name, matched in found.groupdict().items()
            if matched
        }
        disc = int(parts["disc"]) if "disc" in parts else None
        moves.append(Written(parts["source"], parts["target"], disc, found[0].strip(":;") == "nn"))
        # Only a line that speaks of one disc is sure enough to be a move whatever follows.
        at, ending = found.end(), _REMARK if "d" in found[0] else _ENDING
    return tuple(moves) if ending.fullmatch(shape, at) else ()


def read_position(line: str) -> Position | None:
    """A line of the format `positions`. Its discs may be in any order."""
    text = "".join(line.translate(FULL_WIDTH).split())
    if not _POSITION.fullmatch(text):
        return None
    pegs = re.findall(r"\[([\d,]*)\]", text)
    position = tuple(tuple(map(int, re.findall(r"\d+", peg))) for peg in pegs)
    discs = [disc for stack in position for disc in stack]
    return position if len(set(discs)) == len(discs) else None  # or it is pairs of pegs


def read_row(line: str, pegs: int) -> list[int] | None:
    """A row of the format `towers`: the disc on each peg, or 0."""
    cells = line.split()
    if len(cells) == pegs and all(re.fullmatch(r"(=*)\|\1", cell) for cell in cells):
        return [len(cell) // 2 for cell in cells]
    return None
