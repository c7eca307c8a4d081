from hanoi_pi.emulator.models.adalight import AdalightController
from hanoi_pi.emulator.models.apa102 import Apa102Strip
from hanoi_pi.emulator.models.max7219 import Max7219Chain


def chain(chips, *transfers):
    model = Max7219Chain(64 * chips)
    for transfer in transfers:
        model.receive(bytes.fromhex(transfer))
    return model


def rows(model, chip=0):
    return [model.row(chip, row) for row in range(1, 9)]


def test_a_max7219_powers_up_shut_down_and_scanning_one_row():
    assert rows(chain(1, "01aa", "02bb")) == [0] * 8
    assert rows(chain(1, "01aa", "02bb", "0c01")) == [0xAA] + [0] * 7
    assert rows(chain(1, "01aa", "02bb", "0c01", "0b07")) == [0xAA, 0xBB] + [0] * 6


def test_test_mode_overrides_shutdown_and_intensity():
    model = chain(1, "0a00", "0f01")
    assert (rows(model), model.duty(0)) == ([0xFF] * 8, 31 / 32)
    assert chain(1, "0a03").duty(0) == 7 / 32


def test_decode_mode_shows_a_digits_segments():
    assert rows(chain(1, "0c01", "0901", "0101"))[0] == 0b0011_0000


def test_the_first_word_ends_in_the_farthest_chip_and_a_short_write_shifts():
    model = chain(2, "0c01 0c01", "01aa 01bb")
    assert (model.row(0, 1), model.row(1, 1)) == (0xBB, 0xAA)
    model.receive(bytes.fromhex("01cc"))
    assert (model.row(0, 1), model.row(1, 1)) == (0xCC, 0xBB)


def test_an_apa102_frame_may_come_in_pieces_and_needs_its_tail():
    strip = Apa102Strip(2)
    for piece in ("0000", "0000 ff0102", "03 e0ffffff"):
        strip.receive(bytes.fromhex(piece))
    assert strip.levels() == bytes(6)
    strip.receive(b"\0")
    assert strip.levels() == bytes.fromhex("010203 000000")


def test_an_adalight_controller_skips_noise_and_bad_checksums():
    controller = AdalightController(1)
    for byte in b"xxAda\0\0\0\7\7\7Ada\0\0\x55\1\2\3":
        controller.receive(bytes([byte]))
    assert controller.levels() == b"\1\2\3"
