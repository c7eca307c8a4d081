"""Records the docs' pictures of the matrix again: `python -m docs.pictures`."""

import shlex
from pathlib import Path

from hanoi_pi.cli.group import commands

IMAGES = Path(__file__).parent / "images"
CASE = "--config configs/hub75.toml"
PLAY = "--config configs/play.toml --set display.driver=ddp --set display.width=64"
GAME = "A .5 C .5 A .5 C 2.6 B .5 C .5 B .5 A .5 C .5 B .5 A .5 B .5 C .5 A .5 C"
QUICK = "--set show.seconds_per_move=0.8"
THEME = f"{CASE} --set show.attract=still --script 1 --every 2 --scale 4 --set show.theme="

PICTURES = {
    "hero.webp": f"3 --config configs/wall.toml {QUICK} --script '7.8 start 9.6' --scale 5",
    "show.webp": "--script '17.4 start 19' --scale 12",
    "play.webp": f"{PLAY} --set display.height=32 --script '1 {GAME} 8' --scale 6",
    "lesson.webp": "3 --config configs/lesson.toml --script 'start 29' --scale 6",
    "legend.png": f"{CASE} --set show.attract=legend --script 69 --every 4.8 --scale 4",
    "japanese.webp": "2 --config configs/lesson-ja.toml --script '5 start 10' --scale 8",
    "desk.webp": "--config configs/hanoi-pi.toml --script 'start 4' --scale 10",
    "case.webp": f"{CASE} --script 'start 4' --scale 5",
    "wall.webp": "--config configs/wall.toml --script 'start 4' --scale 3",
} | {f"{theme}.png": THEME + theme for theme in ("glow", "wood", "flat")}

if __name__ == "__main__":
    for name, arguments in PICTURES.items():
        line = ["record", *shlex.split(arguments), "--out", str(IMAGES / name)]
        commands(line, standalone_mode=False)
