"""Known values, great sizes and refusals."""

import subprocess
import sys
from functools import cache
from itertools import islice, permutations

import pytest

from hanoi_pi.puzzle import (
    MAX_DISCS,
    Call,
    Move,
    PuzzleError,
    Rules,
    apply_move,
    solve,
    textbook_moves,
    tower,
)
from hanoi_pi.puzzle.transfers import expand

# From the On-Line Encyclopedia of Integer Sequences (oeis.org), CC BY-SA 4.0; each from 1 up.
A001511 = [int(term) for term in "12131214121312151213121412131216"]
A007664 = [1, 3, 5, 9, 13, 17, 25, 33, 41, 49, 65, 81, 97, 113, 129]
A007665 = [1, 3, 5, 7, 11, 15, 19, 23, 27, 31, 39, 47, 55, 63, 71, 79]
A024023 = [2, 8, 26, 80, 242, 728, 2186, 6560]
A005665 = [1, 5, 15, 43, 119, 327, 895, 2447, 6687]
A005666 = [2, 7, 21, 59, 163, 447, 1223, 3343, 9135]


def across(discs, rules="classic", pegs=3, target=None):
    return solve(tower(discs, 0, pegs), tower(discs, target or pegs - 1, pegs), rules)


@pytest.mark.parametrize(
    ("terms", "puzzle"),
    [
        (A007664, {"pegs": 4}),
        (A007665, {"pegs": 5}),
        (A024023, {"rules": "adjacent"}),
        (A005665, {"rules": "cyclic", "target": 1}),
        (A005666, {"rules": "cyclic", "target": 2}),
    ],
)
def test_published_counts(terms, puzzle):
    assert [across(discs + 1, **puzzle).length for discs in range(len(terms))] == terms


def test_the_discs_move_in_ruler_order():
    assert [move.disc for move in islice(across(64).moves(), len(A001511))] == A001511


@pytest.mark.parametrize(("source", "target"), list(permutations(range(3), 2)))
def test_the_solver_makes_the_textbook_moves(source, target):
    for discs in range(1, 10):
        solution = solve(tower(discs, source), tower(discs, target))
        assert list(solution.moves()) == list(textbook_moves(discs, source, target))


@pytest.mark.parametrize("pegs", range(4, 9))
def test_frame_stewart_takes_the_best_of_all_splits(pegs):
    @cache
    def best(discs, pegs):
        if discs == 1 or pegs == 3:
            return 2**discs - 1
        return min(2 * best(k, pegs) + best(discs - k, pegs - 1) for k in range(1, discs))

    for discs in range(1, 100):
        solution = across(discs, pegs=pegs)
        assert solution.length == sum(solution.moves_by_disc()) == best(discs, pegs)
        assert solution.proved_shortest == (pegs == 4)


def test_the_largest_disc_may_move_twice():
    solution = solve([[3], [], [2, 1]], [[2, 1], [], [3]])
    assert (solution.length, solution.moves_by_disc()[2]) == (5, 2)


def test_the_middle_of_the_legend():
    legend = across(64)
    assert legend.position(2**63) == ((), tuple(range(63, 0, -1)), (64,))
    assert legend.next_move_of(64, 0) == 2**63
    assert legend.next_move_of(40, 2**63) == 2**63 + 2**39
    assert legend.next_move_of(64, 2**63) is None
    assert legend.moves_by_disc() == tuple(2**power for power in range(63, -1, -1))


def test_the_open_calls():
    assert across(3).calls(4) == (Call(1, 3, 0, 2, 1),)
    assert across(3).calls(7) == (Call(1, 3, 0, 2, 1), Call(1, 2, 1, 2, 5), Call(1, 1, 0, 2, 7))


def test_the_greatest_counts():
    assert across(MAX_DISCS).length == 2**MAX_DISCS - 1
    assert across(MAX_DISCS, "adjacent").length == 3**MAX_DISCS - 1


@pytest.mark.parametrize(
    ("rules", "pegs"), [*((rules, 3) for rules in Rules), ("classic", 4), ("classic", 8)]
)
def test_the_greatest_puzzles_need_no_recursion(rules, pegs):
    solution = across(MAX_DISCS, rules, pegs)
    k = solution.length * 5 // 7
    move, before = solution.move(k + 1), solution.position(k)
    assert next(solution.moves(k)) == move
    assert apply_move(before, move.source, move.target, rules) == solution.position(k + 1)
    if pegs == 3:
        assert solve(before, solution.goal, rules).length == solution.length - k


@pytest.mark.parametrize("rules", Rules)
def test_a_stretch_of_a_great_solution_is_itself_the_shortest_way(rules):
    whole = across(1500, rules)
    first, last = whole.length // 7, whole.length * 9 // 11
    stretch = solve(whole.position(first), whole.position(last), rules)
    assert stretch.length == last - first
    for k in (0, 12345, stretch.length // 3, stretch.length - 50):
        assert stretch.position(k) == whole.position(first + k)
        assert list(islice(stretch.moves(k), 50)) == list(islice(whole.moves(first + k), 50))


@pytest.mark.parametrize(("pegs", "most"), [(4, 10), (5, 8), (6, 7), (7, 7), (8, 6)])
def test_the_search_goes_as_far_as_stated_and_no_further(pegs, most):
    whole = across(most, pegs=pegs)
    assert solve(whole.position(1), whole.goal).length == whole.length - 1
    too_many = across(most + 1, pegs=pegs)
    with pytest.raises(PuzzleError, match=f"at most {most} discs"):
        solve(too_many.position(1), too_many.goal)


def test_large_discs_that_are_home_do_not_count_against_the_search():
    solution = solve([[1], [2], [], list(range(100, 2, -1))], tower(100, "D", 4))
    assert list(solution.moves()) == [Move(2, 1, 3), Move(1, 0, 3)]


def test_a_solution_is_a_value():
    same = solve([[3, 2, 1], [], []], [[], [], [3, 2, 1]], "classic")
    assert len({same, across(3), across(3, "cyclic")}) == 2
    assert len(repr(across(MAX_DISCS, "adjacent"))) < 100
    with pytest.raises(AttributeError):
        same.length = 1


@pytest.mark.parametrize(
    ("attempt", "complaint"),
    [
        (lambda: tower(0), "from 1 to 10000, not 0"),
        (lambda: tower(10**5000), "from 1 to 10000, not 1000"),
        (lambda: tower("3"), "not '3'"),
        (lambda: tower(3, -1), "no peg -1"),
        (lambda: tower(3, "AB"), "no peg 'AB'"),
        (lambda: tower(3, pegs=9), "from 3 to 8"),
        (lambda: solve(tower(3), tower(4)), "3 discs and the goal has 4"),
        (lambda: solve(tower(3), tower(3, pegs=4)), "3 pegs and the goal has 4"),
        (lambda: across(3, "spiral"), "use classic, adjacent, cyclic"),
        (lambda: across(3, "adjacent", pegs=4), "need 3 pegs"),
        (lambda: across(3).move(0), "from 1 to 7, not 0"),
        (lambda: across(3).calls(8), "from 1 to 7, not 8"),
        (lambda: across(3).position(8), "from 0 to 7, not 8"),
        (lambda: across(3).position(1.5), "not 1.5"),
        (lambda: across(3).moves(-1), "from 0 up"),
        (lambda: solve(tower(3), tower(3)).move(1), "already the goal"),
    ],
)
def test_refusals(attempt, complaint):
    with pytest.raises(PuzzleError, match=complaint):
        attempt()


def test_the_library_needs_only_the_standard_library():
    program = (
        "import sys; before = set(sys.modules); import hanoi_pi.puzzle; "
        "print({name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "{'hanoi_pi'}\n"


@pytest.mark.parametrize("rules", list(Rules))
def test_early_moves_of_the_tallest_tower_do_not_go_down_the_whole_tree(rules):
    solution = solve(tower(10_000), tower(10_000, 2), rules)
    expected = list(islice(solution.moves(), 100))
    solution.move(1)
    opened = sum(expand.cache_info()[:2])
    assert [solution.move(k) for k in range(1, 101)] == expected
    assert sum(expand.cache_info()[:2]) - opened <= 100 * 64
