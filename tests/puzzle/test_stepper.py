import pytest

from hanoi_pi.puzzle import Event, IllegalMove, Move, Stepper, textbook_moves


def watch(game):
    events = []
    game.subscribe(events.append)
    return events


def finish(game):
    moves = []
    while not game.complete:
        moves.append(game.step())
    return moves


def test_stepping_follows_the_textbook():
    game = Stepper(5)
    moves = [game.step() for _ in range(12)]
    assert game.towers == [[5, 2, 1], [4, 3], []]
    assert moves + finish(game) == list(textbook_moves(5))
    assert game.moves_made == 31


def test_every_subscriber_hears_of_the_start_each_move_and_completion():
    game = Stepper(1, rules="adjacent")
    first, second = watch(game), watch(game)
    finish(game)
    assert first == second
    assert first == [
        Event("start", [[1], [], []], 0, None),
        Event("move", [[], [1], []], 1, Move(1, 0, 1)),
        Event("move", [[], [], [1]], 2, Move(1, 1, 2)),
        Event("complete", [[], [], [1]], 2, None),
    ]


def test_a_puzzle_that_begins_complete_says_so_and_makes_no_move():
    game = Stepper([[], [], [2, 1]])
    assert [event.kind for event in watch(game)] == ["start", "complete"]
    for attempt in (game.step, lambda: game.move("C", "A")):
        with pytest.raises(IllegalMove, match="complete"):
            attempt()


def test_stepping_recovers_from_a_detour():
    game = Stepper(3)
    assert game.move("a", "b") == Move(1, 0, 1)
    assert len(finish(game)) == 7


def test_the_solvers_own_move_by_hand_needs_no_search():
    game = Stepper([list(range(15, 0, -1)), [], [], []])
    game.move(*Stepper(game.towers).step()[1:])
    assert len(finish(game)) == 128


@pytest.mark.parametrize(
    ("rules", "source", "target", "rule"),
    [
        ("classic", "C", "A", "larger disc may not go on a smaller"),
        ("classic", "B", "A", "Peg B is empty"),
        ("classic", "A", "A", "different peg"),
        ("classic", "A", "D", "no peg 'D'"),
        ("classic", -1, 1, "no peg -1"),
        ("adjacent", "A", "C", "only to a neighbouring peg"),
        ("cyclic", "C", "B", "only A to B, B to C or C to A"),
    ],
)
def test_an_illegal_move_names_its_rule_and_changes_nothing(rules, source, target, rule):
    start = [[5, 2, 1], [], [4, 3]]
    game = Stepper(start, rules=rules)
    events = watch(game)
    with pytest.raises(IllegalMove, match=rule):
        game.move(source, target)
    assert (game.towers, game.moves_made, len(events)) == (start, 0, 1)
    assert finish(game) == finish(Stepper(start, rules=rules))


def test_a_view_cannot_disturb_the_puzzle():
    game = Stepper(2)
    game.subscribe(lambda event: event.towers[0].clear())
    game.towers[0].clear()
    assert game.towers == [[2, 1], [], []]
