"""Every solver, held against a breadth-first search that shares no code with it."""

from collections import Counter, deque
from functools import cache
from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanoi_pi.puzzle import IllegalMove, apply_move, solve, tower

HOPS = {"adjacent": {(0, 1), (1, 0), (1, 2), (2, 1)}, "cyclic": {(0, 1), (1, 2), (2, 0)}}
# rules, pegs, and the most discs that the search here does quickly
GAMES = [
    ("classic", 3, 6),
    ("adjacent", 3, 5),
    ("cyclic", 3, 5),
    ("classic", 4, 5),
    ("classic", 5, 4),
    ("classic", 6, 3),
    ("classic", 7, 3),
    ("classic", 8, 3),
]
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def arrange(places, pegs):
    discs = range(len(places), 0, -1)
    return tuple(tuple(d for d in discs if places[d - 1] == peg) for peg in range(pegs))


def legal_moves(position, rules):
    for source, target in HOPS.get(rules) or permutations(range(len(position)), 2):
        if position[source] and position[source][-1] < min(position[target], default=10**9):
            after = list(position)
            after[source], disc = position[source][:-1], position[source][-1]
            after[target] += (disc,)
            yield (disc, source, target), tuple(after)


@cache
def distances_from(start, rules):
    distances, queue = {start: 0}, deque([start])
    while queue:
        here = queue.popleft()
        for _, there in legal_moves(here, rules):
            if there not in distances:
                distances[there] = distances[here] + 1
                queue.append(there)
    return distances


def replay(solution, rules):
    positions = [solution.start]
    for move in solution.moves():
        positions.append(dict(legal_moves(positions[-1], rules))[move])
    return positions


@st.composite
def puzzles(draw, extra_tower_discs=0):
    rules, pegs, most = draw(st.sampled_from(GAMES))
    peg = st.integers(0, pegs - 1)
    if draw(st.booleans()):
        discs = draw(st.integers(1, most + extra_tower_discs * (pegs - 3)))
        return tower(discs, draw(peg), pegs), tower(discs, draw(peg), pegs), rules
    discs = draw(st.integers(1, most))
    places = st.lists(peg, min_size=discs, max_size=discs)
    return arrange(draw(places), pegs), arrange(draw(places), pegs), rules


@pytest.mark.parametrize(
    ("rules", "pegs", "discs"),
    [("classic", 3, 4), ("adjacent", 3, 4), ("cyclic", 3, 4), ("classic", 4, 3)],
)
def test_every_pair_of_small_positions(rules, pegs, discs):
    positions = [arrange(places, pegs) for places in product(range(pegs), repeat=discs)]
    for start, goal in product(positions, repeat=2):
        assert solve(start, goal, rules).length == distances_from(start, rules)[goal]


@seeded
@given(puzzles())
def test_no_way_is_shorter(puzzle):
    start, goal, rules = puzzle
    assert solve(*puzzle).length == distances_from(start, rules)[goal]


@seeded
@given(puzzles(extra_tower_discs=6))
def test_moves_are_legal_and_direct_access_agrees_with_them(puzzle):
    solution = solve(*puzzle)
    positions, moves = replay(solution, puzzle[2]), list(solution.moves())
    assert positions[-1] == puzzle[1]
    assert [solution.position(k) for k in range(solution.length + 1)] == positions
    assert [solution.move(k + 1) for k in range(solution.length)] == moves


@seeded
@given(puzzles(extra_tower_discs=6), st.data())
def test_skipping_counting_and_looking_ahead(puzzle, data):
    solution = solve(*puzzle)
    moves, discs = list(solution.moves()), sum(map(len, solution.start))
    skip, disc = data.draw(st.integers(0, len(moves) + 1)), data.draw(st.integers(1, discs + 1))
    assert list(solution.moves(skip)) == moves[skip:]
    counts = Counter(move.disc for move in moves)
    assert solution.moves_by_disc() == tuple(counts[d + 1] for d in range(discs))
    later = (k for k, move in enumerate(moves, 1) if k > skip and move.disc >= disc)
    assert solution.next_move_of(disc, skip) == next(later, None)


@seeded
@given(puzzles(extra_tower_discs=3))
def test_each_call_carries_its_tower_from_its_source_to_its_target(puzzle):
    solution = solve(*puzzle)
    spans = {}
    for k in range(1, solution.length + 1):
        calls = solution.calls(k)
        sizes = [call.largest - call.smallest for call in calls]
        assert sizes == sorted(set(sizes), reverse=True)
        for call in calls:
            spans.setdefault(call, []).append(k)
    for call, span in spans.items():
        discs = tuple(range(call.largest, call.smallest - 1, -1))
        assert span == list(range(call.first, span[-1] + 1))
        assert solution.position(call.first - 1)[call.source][-len(discs) :] == discs
        assert solution.position(span[-1])[call.target][-len(discs) :] == discs


@seeded
@given(puzzles())
def test_apply_move_allows_exactly_the_legal_moves(puzzle):
    position, _, rules = puzzle
    legal = {move[1:]: after for move, after in legal_moves(position, rules)}
    for hop in product(range(len(position)), repeat=2):
        if hop in legal:
            assert apply_move(position, *hop, rules) == legal[hop]
        else:
            with pytest.raises(IllegalMove):
                apply_move(position, *hop, rules)


@settings(seeded, max_examples=40)
@given(
    st.sampled_from(["classic", "adjacent", "cyclic"]),
    st.lists(st.integers(0, 2), min_size=64, max_size=64),
    st.integers(0, 2),
)
def test_with_64_discs_the_first_move_gains_one_and_no_move_gains_more(rules, places, peg):
    position, goal = arrange(places, 3), tower(64, peg)
    solution = solve(position, goal, rules)
    left = {move: solve(after, goal, rules).length for move, after in legal_moves(position, rules)}
    if position != goal:
        assert left[solution.move(1)] == min(left.values()) == solution.length - 1
