"""The one mapping from picture to LED, for every driver.

The picture is turned clockwise, then mirrored, then cut into tiles (or a driver's blocks) that are
chained in rows from the top left.
"""

from array import array
from collections.abc import Callable, Sequence

from hanoi_pi.hardware.drivers import driver_class
from hanoi_pi.hardware.settings import DisplaySettings

Grid = list[list[int]]


def led_order(display: DisplaySettings) -> list[int]:
    """For each LED from the Pi outwards, its pixel. A block goes by register, bit 7 first."""
    width, height = display.size
    grid = [list(range(top * width, (top + 1) * width)) for top in range(height)]
    grid = _turned(grid, display.rotate)
    if display.mirror:
        grid = [row[::-1] for row in grid]
    block = driver_class(display.driver).block
    links = _blocks(grid, block, display) if block > 1 else _tiles(grid, display)
    return [pixel for link in links for row in link for pixel in row]


def gatherer(order: Sequence[int], code: str) -> Callable[[bytes], bytes]:
    """Reorders pixels of an array's type `code` quickly: each evenly spaced run is one slice."""
    runs: list[slice] = []
    start = 0
    while start < len(order):
        stop = start + 1
        stride = order[stop] - order[start] if stop < len(order) else 1
        while stop < len(order) and order[stop] - order[stop - 1] == stride:
            stop += 1
        beyond = order[stop - 1] + stride
        runs.append(slice(order[start], beyond if beyond >= 0 else None, stride))
        start = stop
    return lambda pixels: b"".join(map(array(code, pixels).__getitem__, runs))


def _turned(grid: Grid, degrees_clockwise: int) -> Grid:
    for _ in range(degrees_clockwise % 360 // 90):
        grid = [list(column) for column in zip(*grid[::-1], strict=True)]
    return grid


def _cut(grid: Grid, width: int, height: int) -> list[list[Grid]]:
    lefts, tops = range(0, len(grid[0]), width), range(0, len(grid), height)
    return [
        [[row[left : left + width] for row in grid[top : top + height]] for left in lefts]
        for top in tops
    ]


def _snaked(grid: Grid, serpentine: bool) -> Grid:
    return [row[::-1] if serpentine and number % 2 else row for number, row in enumerate(grid)]


def _tiles(grid: Grid, display: DisplaySettings) -> list[Grid]:
    across, down = display.tiles[::-1] if display.rotate % 180 else display.tiles
    rows = _cut(grid, len(grid[0]) // across, len(grid) // down)
    return [_snaked(tile, display.serpentine) for tiles in rows for tile in tiles]


def _blocks(grid: Grid, side: int, display: DisplaySettings) -> list[Grid]:
    chips: list[Grid] = []
    for number, blocks in enumerate(_cut(grid, side, side)):
        upside_down = display.serpentine and number % 2 == 1
        # Unturned, a register is a column with bit 7 at the bottom: a row of the block once that
        # is turned a quarter clockwise. luma counts block_orientation anticlockwise.
        turn = 90 - display.block_orientation + 180 * upside_down
        chained = blocks[::-1] if upside_down != display.reverse_order else blocks
        chips += [_turned(block, turn) for block in chained]
    return chips
