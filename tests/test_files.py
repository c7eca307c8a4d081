import os
import stat

import pytest

from hanoi_pi.files import FileError, decode, read_file, replace_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes and modes")
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
JAPANESE = ("休館", "終日", "ハノイの塔", "９時～１７時", "ソフト", "ﾊﾉｲ")
WESTERN = ("Musée", "Größe", "Señor", "Mië Vüdü-Taçbütö", "9:00–17:00", "¡Hola!", "20°")
WESTERN += ("São", "île")


@pytest.mark.parametrize(
    ("words", "encodings"), [(JAPANESE, (*UNICODE, "cp932")), (WESTERN, (*UNICODE, "cp1252"))]
)
@pytest.mark.parametrize("comments", [0, 30])
def test_one_foreign_word_is_enough_to_tell_the_encoding(words, encodings, comments):
    for word in words:
        text = "# a comment in plain English\n" * comments + f'[hours]\nmonday = "{word}"\n'
        assert [each for each in encodings if decode(text.encode(each)) != text] == [], word


@posix_only
def test_only_a_regular_file_is_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (("pipe", "pipe or device"), (".", "folder"), ("gone", "no such file")):
        with pytest.raises(FileError, match=cause):
            read_file(tmp_path / name)


@posix_only
def test_a_replaced_file_keeps_its_mode(tmp_path):
    replace_file(path := tmp_path / "a", b"old", mode=0o600)
    replace_file(path, b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    replace_file(path := tmp_path / "a", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        replace_file(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
