"""Draws the docs' pictures of the matrix again, on emulated wires: `python -m docs.pictures`."""

from pathlib import Path

from hanoi_pi.app.virtual import VirtualExhibit
from hanoi_pi.cli.group import commands
from hanoi_pi.config.reading import parse_settings
from hanoi_pi.emulator.film import Film, gif

IMAGES = Path(__file__).parent / "images"
FRAME_MILLISECONDS = 50
PEGS = "buttons.peg_pins = [5, 6, 13]\npuzzle.discs = 3\n"
COLOR = "display = {driver = 'apa102', width = 32, height = 16}\n"
LARGE = "display = {driver = 'apa102', width = 64, height = 32, max_current_ma = 9000}\n"

# Each picture's settings, and its script: the button to press, if any, and the seconds to wait.
SCENES = {
    "play": (PEGS + "play.hint_seconds = 2", "-:1 A:1 C:1 A:1 C:4.5 B:1 start:10"),
    "lesson": (COLOR + "puzzle.discs = 3\nshow.style = 'lesson'", "-:1 start:14"),
    "japanese": (LARGE + "puzzle.discs = 3\nshow.language = 'ja'", "-:1 start:11"),
    "small": ("display.width = 8\npuzzle.discs = 3", "-:1 start:10"),
}


def film(settings_text: str, script: str) -> Film:
    settings = parse_settings(settings_text.encode(), Path("picture.toml"))
    pictures = Film(settings.display.size, 12, FRAME_MILLISECONDS / 1000)
    with VirtualExhibit(settings) as exhibit:
        for button, seconds in (line.split(":") for line in script.split()):
            if button != "-":
                exhibit.tap(button)
            for _ in range(round(float(seconds) * 1000 / FRAME_MILLISECONDS)):
                exhibit.wait(FRAME_MILLISECONDS / 1000)
                pictures.add(exhibit.wires.view().rgb)
    return pictures


if __name__ == "__main__":
    for name, scene in SCENES.items():
        (IMAGES / f"{name}.gif").write_bytes(gif(film(*scene)))
    commands(["record", "--out", str(IMAGES / "show.gif")])
