import pytest

from tests.support.rig import Rig


def test_status_has_the_promised_keys():
    assert Rig().status == {
        "mode": "attract",
        "paused": False,
        "towers": [[4, 3, 2, 1], [], []],
        "held": None,
        "moves": 0,
        "total": "15",
        "discs": 4,
        "brightness": 30,
        "open": True,
        "override": None,
        "faults": [],
        "buttons": {"start": False},
        "noise": 0,
    }


@pytest.mark.parametrize("line", ["START 3", "start 3", "  Start\t3 ", "ＳＴＡＲＴ　３"])
def test_any_letter_case_and_width(line):
    rig = Rig()
    assert (rig.send(line), rig.status["discs"]) == ("OK show", 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "unknown command"),
        ("DANCE", "unknown command"),
        ("\0\xff\ud800", "unknown command"),
        ("START 0", "from 1 to 10000"),
        ("START -1", "from 1 to 10000"),
        ("START 3 4", "from 1 to 10000"),
        ("BRIGHTNESS", "from 0 to 100"),
        ("BRIGHTNESS 101", "from 0 to 100"),
        ("BRIGHTNESS 0.5", "from 0 to 100"),
        ("PEG", "one peg's letter"),
        ("PEG AB", "one peg's letter"),
        ("PEG D", "the last is C"),
        ("STOP NOW", "takes no argument"),
        ("PAUSE", "does nothing in attract mode"),
        ("START " + "1" * 251, "longer than 256 bytes"),
    ],
)
def test_a_bad_command_names_its_cause_and_changes_nothing(line, cause):
    rig = Rig()
    before = rig.status
    reply = rig.send(line)
    assert reply.startswith("ERR ")
    assert cause in reply
    assert rig.status == before


def test_brightness_0_is_dark_and_1_is_visible():
    rig = Rig()
    tower = rig.look()
    rig.send("BRIGHTNESS 0")
    assert "#" not in rig.look()
    rig.send("BRIGHTNESS 1")
    assert rig.look() == tower
