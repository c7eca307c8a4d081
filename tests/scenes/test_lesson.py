from tests.support.rig import Rig, picture


def test_the_sub_tower_rises_as_one_and_its_ghost_stands_where_it_is_going():
    rig = Rig("show.style = 'lesson'")
    rig.send("START")
    rig.wait(0.3 + 1 + 0.9)
    assert rig.look() == picture("""
        ................................
        ................................
        ................................
        ....###.........#.........#.....
        ...#####........#.........#.....
        ..#######......#.#........#.....
        .....#........#...#.......#.....
        .#########...#.....#......#.....
    """)


def test_every_depth_has_its_three_steps():
    rig = Rig("show.style = 'lesson'\npuzzle.discs = 3")
    rig.send("START")
    story = []
    while rig.mode == "show":
        playback = rig.loop.state.activity.playback
        story += [f"{c.largest} discs to {'ABC'[c.target]}" for c in playback.marks]
        story.append(playback.move.disc)
        rig.wait(playback.lands - rig.clock.now() + 0.001)
    assert story == ["3 discs to C", "2 discs to B", 1, 2, 1, 3, "2 discs to C", 1, 2, 1]
