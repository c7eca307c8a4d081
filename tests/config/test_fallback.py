import pytest

from hanoi_pi.config.fallback import fall_back, load_and_keep
from hanoi_pi.config.problems import SettingsError
from hanoi_pi.config.settings import Settings


def test_a_file_that_has_gone_is_a_fault_and_the_last_good_one_serves(tmp_path):
    assert load_and_keep(None, expect_file=True) == Settings()
    (tmp_path / "a.toml").write_text("puzzle.discs = 2")
    load_and_keep(tmp_path / "a.toml", expect_file=True)
    with pytest.raises(SettingsError) as caught:
        load_and_keep(None, expect_file=True)
    settings, fault = fall_back(None, caught.value)
    assert (settings.puzzle.discs, "has gone" in fault.message) == (2, True)
    assert load_and_keep(None, expect_file=False) == Settings()


def test_the_copy_keeps_its_relative_paths(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text("stats.path = 'figures'")
    good = load_and_keep(path, expect_file=True)
    path.write_text("stats.path = “figures”")
    with pytest.raises(SettingsError) as caught:
        load_and_keep(path, expect_file=True)
    assert fall_back(path, caught.value)[0] == good
