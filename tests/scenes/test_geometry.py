from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanoi_pi.scenes.geometry import Footing, Strip, Towers, layout_for, spaced, touch
from tests.support.rig import Rig, picture


def cells(box):
    return {(x, y) for x in range(box[0], box[2]) for y in range(box[1], box[3])}


sizes = st.tuples(st.integers(1, 130), st.integers(1, 40))


@settings(max_examples=300)
@given(st.integers(1, 12) | st.integers(1, 80), st.integers(3, 8), sizes, st.randoms())
def test_any_position_on_any_panel_is_shown_truly(discs, pegs, size, random):
    options = random.choice(list(Footing)), random.random() < 0.5, random.random() < 0.5
    towers = [[] for _ in range(pegs)]
    for disc in range(discs, 0, -1):
        random.choice(towers).append(disc)
    layout = layout_for(discs, pegs, size, *options).around(towers)
    seats = [
        cells(layout.seat(disc, peg, level))
        for peg, stack in enumerate(towers)
        for level, disc in enumerate(stack)
        if disc <= layout.shown
    ]
    assert len(seats) == layout.shown >= 1
    assert not any(a & b for a, b in combinations(seats, 2))
    assert len({layout.seat(1, peg, 0) for peg in range(pegs)}) == pegs
    if not isinstance(layout, Strip):
        panel = cells((0, 0, layout.width, layout.height))
        assert all(seat and seat <= panel for seat in seats)
    if isinstance(layout, Towers):
        widths = [layout.seat(d, 0, 0)[2] - layout.seat(d, 0, 0)[0] for d in range(1, discs + 1)]
        assert widths == sorted(set(widths))
        under = (layout.seat(discs - level, 0, level) for level in range(discs - 1))
        assert not any(cells(layout.hover(1, 0)) & cells(seat) for seat in under)


@pytest.mark.parametrize(
    ("discs", "width", "moves", "expected"),
    [
        (
            5,
            32,
            0,
            """
            ..........................#####.
            ..........................#####.
            ..........................#####.
            ....##..........................
            ...####.........................
            ..######........................
            .########.......................
            ##########......................
            """,
        ),
        (
            5,
            8,
            2,
            """
            ........
            ........
            ........
            ......##
            ...##...
            ##......
            ##......
            ##......
            """,
        ),
        (
            64,
            32,
            2,
            """
            .....#..........#.........#####.
            ##............#.........#.......
            ##########......................
            ##########......................
            ##########......................
            ##########......................
            ##########......................
            ##########......................
            """,
        ),
    ],
)
def test_the_picture_tightens(discs, width, moves, expected):
    rig = Rig(f"puzzle.discs = {discs}\ndisplay.width = {width}")
    rig.send("START")
    rig.wait(moves + 0.25)
    assert rig.look() == picture(expected)


@pytest.mark.parametrize("discs", [1, 2, 3, 4])
def test_spaced_discs_touch_neither_each_other_nor_the_flag(discs):
    layout = spaced(discs)
    boxes = [layout.seat(discs - n, peg, n) for peg in range(3) for n in range(discs)]
    boxes.append((*layout.flag(2)[:3], layout.height))
    assert all(cells(box) <= cells((0, 0, 32, 8)) for box in boxes)
    taller = [(left, top - 0.5, right, bottom + 0.5) for left, top, right, bottom in boxes]
    assert not any(touch(a, b) for a, b in combinations(taller, 2))


def test_with_room_the_discs_thicken_and_a_headline_appears():
    layout = layout_for(4, 3, (64, 32))
    assert (layout.thickness, layout.header) == (4, 9)
    assert layout_for(64, 3, (8, 8)).shown == 14
