from hanoi_pi.hardware.pin_settings import ButtonSettings
from hanoi_pi.hardware.probe import Reading, read_buttons


def test_real_gpiozero_reads_each_button_and_names_a_pin_that_it_cannot_have(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    reading = read_buttons(ButtonSettings(peg_pins=(99,)))
    assert (reading.library, reading.pressed) == ("mock", {"start": False})
    assert "GPIO99" in reading.refused["A"]


def test_a_library_that_is_missing_is_told(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "nonesuch")
    reading = read_buttons(ButtonSettings())
    assert reading.library is None
    assert "nonesuch" in reading.problem


def test_a_library_that_kills_its_process_does_not_kill_ours(monkeypatch, tmp_path):
    (tmp_path / "lgpio.py").write_text("import os\nos._exit(4)\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    assert read_buttons(ButtonSettings()) == Reading(
        problem="The pin library crashed, with the status 4."
    )
