"""The end of a visit: a celebration as great as it deserves, then the count."""

from collections.abc import Iterator
from math import cos, sin, tau

from hanoi_pi.exhibit.finale import long_seconds
from hanoi_pi.exhibit.options import PuzzleSettings
from hanoi_pi.exhibit.state import Finale
from hanoi_pi.scenes import shapes
from hanoi_pi.scenes.canvas import GOLD, TEXT, Canvas, Spark
from hanoi_pi.scenes.look import Look
from hanoi_pi.scenes.motion import draw_dance, draw_glide
from hanoi_pi.scenes.themes import WHITE, Color, brightened, mix
from hanoi_pi.scenes.words import Area, announce, beside, headline, sky

# A won game has more to say than a finale has time for, and goes on into the offer that follows.
ENCORE_SECONDS = 4.0
# The last position stands bare, like all those before it.
ADMIRE_SECONDS = 0.3
BURST_SECONDS = 1.0
DANCE_SECONDS = 1.0
RATE = 30
MOST_FLAKES = 90


def told_until(finale: Finale) -> float:
    return finale.ends + (ENCORE_SECONDS if finale.won and finale.next_discs else 0.0)


def draw_finale(canvas: Canvas, puzzle: PuzzleSettings, finale: Finale) -> None:
    towers, peg = finale.towers(puzzle), canvas.goals[0]
    if draw_glide(canvas, towers, finale.glide):
        return
    if canvas.during(finale.began, finale.began + ADMIRE_SECONDS):
        draw_dance(canvas, towers, peg, None)
        headline(canvas, "moves", finale.moves)
        return
    script = _script(finale)
    extras = [long_seconds(number) if number else 0.0 for _, number, _ in script]
    unit = (told_until(finale) - finale.began - sum(extras)) / sum(part[2] for part in script)
    lengths = [part[2] * unit + extra for part, extra in zip(script, extras, strict=True)]
    index, began, ends = canvas.phase(finale.began, *lengths[:-1])
    name, number, _ = script[index]
    ends = min(ends, told_until(finale))
    cheering = not finale.helped and number is None
    dancing = cheering and name and canvas.look.color
    danced = canvas.progress(began, began + DANCE_SECONDS, RATE) if dancing else None
    draw_dance(canvas, towers, peg, danced)
    side = beside(canvas, peg)
    if name:
        areas = (side, sky(canvas)) if canvas.layout.header and cheering else (sky(canvas), side)
        color = None if cheering else TEXT
        announce(canvas, name, began, ends, *areas, number=number, color=color, turn=index)
    elif cheering and not canvas.look.color:
        canvas.clear(side if side[2] else (0, 0, *canvas.framed().size))
    if not finale.helped and (canvas.look.color or not name):
        grandeur = 1 + finale.won + (finale.moves == finale.best)
        _draw_fireworks(canvas, finale.began, side, grandeur)


def _script(finale: Finale) -> list[tuple[str, int | None, float]]:
    """Each message, its number, and its share of the time. No message is the tower alone."""
    if finale.helped:
        return [("", None, 1), ("try_again", None, 1.5)]
    if not finale.won:
        return [("", None, 1), ("done", None, 1.1), ("solved", finale.moves, 1.9)]
    opening = [("", None, 1.3), ("won", None, 1.6)]
    if finale.moves == finale.best:
        return [*opening, ("perfect", None, 2.2), ("moves", finale.moves, 2)]
    return [*opening, ("moves", finale.moves, 2), ("fewest", finale.best, 3)]


def _draw_fireworks(canvas: Canvas, began: float, side: Area, grandeur: int) -> None:
    look, (width, height) = canvas.look, canvas.framed().size
    if not look.color:
        step, rockets = canvas.beat(began, BURST_SECONDS / 3), min(2, grandeur)
        left, right = (side[0], side[2]) if side[2] - side[0] >= 7 else (0, width)
        for rocket in range(rockets):
            column = int(left + (right - left) * (rocket + 0.5) / rockets)
            canvas.sparks(_rays(column, (height - 1) // 2, 1 + (step + rocket) % 3))
        return
    seconds = canvas.beat(began, 1 / RATE) / RATE
    canvas.sparks(_confetti(look, seconds, min(MOST_FLAKES, width * height // 48) * grandeur // 3))
    for rocket in range(rockets := grandeur + 2):
        count, age = divmod(seconds / BURST_SECONDS + rocket / rockets, 1)
        seed = int(count) * rockets + rocket
        x = width * (0.1 + 0.8 * ((seed * 0.618 + 0.2) % 1))
        y = height * (0.2 + 0.3 * (seed * 0.77 % 1))
        tint = brightened(look.palette[seed % len(look.palette)], 255)
        canvas.sparks(_burst(height, x, y, age, mix(WHITE, tint, min(1.0, 4 * age))))
        if grandeur == 3 and height >= 24 and not canvas.words:
            size, x = height // 5, (x + width / 2) % width
            y = (height + size) * age - size
            canvas.put(shapes.star, (x, y, x + size, y + size), GOLD)


def _confetti(look: Look, seconds: float, flakes: int) -> Iterator[Spark]:
    width, height = look.size
    for flake in range(flakes):
        x = width * (flake * 0.618 % 1) + 1.5 * sin(3 * seconds + flake)
        y = height * (seconds * (0.35 + 0.3 * (flake * 0.41 % 1)) - flake * 0.77 % 1)
        if y >= 0:
            yield x, y % height, look.palette[flake % len(look.palette)], 1


def _burst(height: int, x: float, y: float, age: float, tint: Color) -> Iterator[Spark]:
    reach, rays = height * 0.45 * (1 - (1 - age) ** 2), 8 + 8 * min(2, height // 24)
    y, length = y + age * age * height / 8, min(4, 1 + height // 16)
    tail = [
        (max(0.0, reach - back), (1 - age**3) * (1 - back / (length + 1))) for back in range(length)
    ]
    for ray in range(rays):
        across, down = cos(tau * ray / rays), sin(tau * ray / rays)
        for out, glow in tail:
            yield x + out * across, y + out * down, tint, glow


def _rays(x: int, y: int, reach: int) -> Iterator[Spark]:
    """In one colour, a burst must be a whole star to be more than stray dots."""
    for across, down in ((a, d) for a in (-1, 0, 1) for d in (-1, 0, 1) if a or d):
        for out in range(reach - 1, reach + (not (across and down))):
            yield x + out * across, y + out * down, WHITE, 1
