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
