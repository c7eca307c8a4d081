import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanoi_pi.control.lines import LineSplitter


def test_cr_lf_or_both_end_a_line():
    assert LineSplitter().feed(b"A\rB\nC\r\n\r\n \nD") == ["A", "B", "C"]


def test_an_endless_line_is_handed_on_once_and_not_kept():
    splitter = LineSplitter()
    lines = [line for _ in range(1000) for line in splitter.feed(b"x" * 1000)]
    assert lines == ["x" * 257]
    assert splitter.feed(b"x\nSTATUS\n") == ["STATUS"]


def test_a_line_of_256_bytes_is_whole():
    assert LineSplitter().feed(b"x" * 256 + b"\r\n") == ["x" * 256]


@given(st.lists(st.binary(max_size=200) | st.sampled_from([b"\r", b"\n", b"y" * 200])))
def test_the_lines_do_not_depend_on_how_the_bytes_arrive(pieces):
    splitter = LineSplitter()
    piecemeal = [line for piece in pieces for line in splitter.feed(piece)]
    assert piecemeal == LineSplitter().feed(b"".join(pieces))


@pytest.mark.parametrize(
    ("bursts", "last"),
    [
        ([b"\0", b"START\r"], "START"),
        ([b"\0\xff\xf8START\r"], "START"),
        ([b"ets Jan  8 2013,rst cause:2", b"START\r"], "START"),
        ([b"\xfe" * 999, b"\0START\r"], "START"),
        ([b"\xef\xbb\xbfSTART\n"], "START"),
        ([b"\0", b"S", b"T", b"ART ", b"3", b"\r"], "START 3"),
        ([b"\0", b"STRAT\r"], "\0STRAT"),
    ],
)
def test_a_booting_peers_junk_spoils_no_command_and_a_slow_typist_loses_nothing(bursts, last):
    splitter, lines = LineSplitter(), []
    for burst in bursts:
        lines += splitter.feed(burst)
        splitter.pause()
    assert lines[-1] == last
