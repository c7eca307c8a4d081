"""The text formats, against fixed texts and against the moves one at a time."""

import json
import re
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanoi_pi.puzzle import (
    PEG_NAMES,
    PuzzleError,
    draw,
    formats,
    render,
    solve,
    textbook_moves,
    tower,
)

# The texts that classroom programs print. Each $ marks the end of a line.
FOUR_TO_B = "AC AB CB AC BA BC AC AB CB CA BA CB AC AB CB"
THREE_IN_JAPANESE = """\
   |       |       |   $
  =|=      |       |   $
 ==|==     |       |   $
===|===    |       |   $
$
   |       |       |   $
   |       |       |   $
 ==|==     |       |   $
===|===    |      =|=  $
$
   |       |       |   $
   |       |       |   $
   |       |       |   $
===|===  ==|==    =|=  $
$
   |       |       |   $
   |       |       |   $
   |      =|=      |   $
===|===  ==|==     |   $
$
   |       |       |   $
   |       |       |   $
   |      =|=      |   $
   |     ==|==  ===|===$
$
   |       |       |   $
   |       |       |   $
   |       |       |   $
  =|=    ==|==  ===|===$
$
   |       |       |   $
   |       |       |   $
   |       |     ==|== $
  =|=      |    ===|===$
$
   |       |       |   $
   |       |      =|=  $
   |       |     ==|== $
   |       |    ===|===$
$
$
7手で移動完了$
""".replace("$", "")

THREE = solve(tower(3), tower(3, "C"))
SOLUTIONS = [
    solve(tower(9), tower(9, "C")),
    solve(tower(6), tower(6, "C"), "adjacent"),
    solve(tower(6), tower(6, "B"), "cyclic"),
    solve([[8, 3], [7, 6, 1], [5, 4, 2]], [[6, 5, 4], [3, 2], [8, 7, 1]]),
    solve([[6, 3], [1], [5, 4, 2]], [[5, 4], [3, 2], [6, 1]], "cyclic"),
    solve(tower(25, "A", 4), tower(25, "B", 4)),
    solve(tower(60, "H", 8), tower(60, "C", 8)),
    solve([[4, 1], [3], [2], []], tower(4, "D", 4)),
    solve(tower(2), tower(2)),
]


def text(*arguments, **options):
    return "".join(render(*arguments, **options))


def test_four_discs_to_b():
    lines = [f"Move a Disk from {source} to {target}\n" for source, target in FOUR_TO_B.split()]
    assert text(solve(tower(4), tower(4, "B"))) == "".join(lines)


def test_towers_in_japanese():
    assert text(THREE, "towers", lang="ja") == THREE_IN_JAPANESE


@pytest.mark.parametrize(
    ("discs", "pegs", "ending"),
    [(1, 3, "1 move"), (3, 3, "7 moves"), (3, 4, "5 moves"), (3, 5, "5 moves (best known)")],
)
def test_towers_end_with_the_count(discs, pegs, ending):
    solution = solve(tower(discs, 0, pegs), tower(discs, 1, pegs))
    assert text(solution, "towers").endswith(f"\n\n\nCompleted in {ending}\n")


def test_towers_that_stop_short_claim_no_completion():
    pictures = THREE_IN_JAPANESE.split("\n\n")
    assert text(THREE, "towers", skip=2, limit=1) == f"{pictures[2]}\n\n{pictures[3]}\n\n"


def test_a_trace_resumes_inside_its_open_calls():
    assert text(THREE, "trace", skip=2, limit=2).splitlines() == [
        "hanoi(3, from=A, to=C, via=B)",
        "  hanoi(2, from=A, to=B, via=C)",
        "    hanoi(1, from=C, to=B, via=A)",
        "      3: move disc 1 from C to B",
        "  4: move disc 3 from A to C",
    ]


def test_full_sized_blocks_spell_the_textbook_moves():
    lines = [f"Move a Disk from {'ABC'[s]} to {'ABC'[t]}" for _, s, t in textbook_moves(17)]
    assert text(solve(tower(17), tower(17, "C"))).splitlines() == lines


@settings(derandomize=True, deadline=None, database=None, max_examples=120)
@given(st.sampled_from(SOLUTIONS), st.sampled_from([200, 3000]), st.data())
def test_every_format_tells_the_same_moves(solution, block_bytes, data):
    skip = data.draw(st.integers(0, solution.length))
    limit = data.draw(st.none() | st.integers(0, solution.length + 1))
    moves = [
        (number, disc, PEG_NAMES[source], PEG_NAMES[target])
        for number, (disc, source, target) in enumerate(solution.moves(), 1)
    ][skip:][:limit]

    def lines(format):
        with pytest.MonkeyPatch.context() as patch:  # so that blocks end, and the cache fills
            patch.setattr(formats, "_BLOCK_BYTES", block_bytes)
            patch.setattr(formats, "_CACHE_BYTES", 5000)
            chunks = list(formats.chunks(formats.Excerpt.of(solution, skip, limit), format, "en"))
        assert sum(count for _, count in chunks) == len(moves)
        return b"".join(chunk for chunk, _ in chunks).decode().splitlines()

    assert lines("moves") == [f"Move a Disk from {s} to {t}" for _, _, s, t in moves]
    assert lines("short") == [f"{s} {t}" for _, _, s, t in moves]
    assert list(map(json.loads, lines("json"))) == [
        {"move": number, "disc": disc, "from": s, "to": t} for number, disc, s, t in moves
    ]
    assert [line.strip() for line in lines("trace") if "hanoi" not in line] == [
        f"{number}: move disc {disc} from {s} to {t}" for number, disc, s, t in moves
    ]
    assert list(map(json.loads, lines("positions"))) == [
        list(map(list, solution.position(skip + k))) for k in range(len(moves) + 1)
    ]
    assert lines("towers").count("") == len(moves) + 1 + (skip + len(moves) == solution.length)


@pytest.mark.parametrize("format", formats.FORMATS)
def test_nothing_lies_past_the_end(format):
    assert text(THREE, format, skip=8) == ""


@pytest.mark.parametrize("format", formats.FORMATS)
def test_the_greatest_puzzle_comes_in_small_pieces(format):
    solution = solve(tower(10_000), tower(10_000, "C"), "adjacent")
    pieces = list(islice(render(solution, format, skip=10**4700), 30))
    assert len(pieces) == 30
    assert all(len(piece) < 1_000_000 and piece.endswith("\n") for piece in pieces)


@pytest.mark.parametrize("format", ["json", "trace"])
def test_move_numbers_pass_the_digit_limit(format):
    solution = solve(tower(10_000), tower(10_000, "C"), "adjacent")
    pieces = render(solution, format, skip=10**4700 - 1, limit=2)
    numbers = [number for piece in pieces for number in re.findall(r"1\d{4000,}", piece)]
    assert numbers == ["1" + "0" * 4700, "1" + "0" * 4699 + "1"]


@pytest.mark.parametrize(
    "options", [{"format": "xml"}, {"lang": "fr"}, {"skip": -1}, {"limit": -1}]
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(PuzzleError):
        render(THREE, **options)


def test_a_solution_can_be_iterated_and_each_position_drawn():
    solution = solve(tower(3), tower(3, "C"))
    assert list(solution) == list(solution) == list(solution.moves())
    assert draw([[2], [], [1]]) == "  |     |     |  \n  |     |     |  \n==|==   |    =|= "
    pictures = "".join(render(solution, "towers")).split("\n\n")
    assert [draw(solution.position(k)) for k in range(8)] == pictures[:8]
    with pytest.raises(PuzzleError, match="smaller disc"):
        draw([[1, 2], [], []])
