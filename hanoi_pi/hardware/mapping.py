"""The one mapping from picture to LED, for every driver.

The picture is turned clockwise, then mirrored, then cut into tiles (a MAX7219's are its 8x8
blocks) that are chained in rows from the top left.
"""

from collections.abc import Callable, Iterator, Sequence

from hanoi_pi.hardware.settings import DisplaySettings

BLOCK = 8
Grid = list[list[int]]


def wire_order(display: DisplaySettings) -> list[int]:
    """For each LED in the order that the wire carries them, the index of its pixel."""
    width, height = display.size
    grid = [list(range(top * width, (top + 1) * width)) for top in range(height)]
    grid = _turned(grid, display.rotate)
    if display.mirror:
        grid = [row[::-1] for row in grid]
    return list(_strung(grid, display) if display.has_color else _latched(grid, display))


def gatherer(order: Sequence[int]) -> Callable[[bytes], bytes]:
    """Reorders bytes quickly, by copying each evenly spaced run as one slice."""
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
    return lambda pixels: b"".join([pixels[run] for run in runs])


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


def _strung(grid: Grid, display: DisplaySettings) -> Iterator[int]:
    across, down = display.tiles[::-1] if display.rotate % 180 else display.tiles
    for tiles in _cut(grid, len(grid[0]) // across, len(grid) // down):
        for tile in tiles:
            for number, row in enumerate(tile):
                yield from row[::-1] if display.serpentine and number % 2 else row


def _latched(grid: Grid, display: DisplaySettings) -> Iterator[int]:
    """Register by register; within each, the farthest chip first; within that, bit 7 first."""
    chips: list[Grid] = []
    for number, blocks in enumerate(_cut(grid, BLOCK, BLOCK)):
        upside_down = display.serpentine and number % 2 == 1
        # Unturned, a register is a column with bit 7 at the bottom: a row of the block once that
        # is turned a quarter clockwise. luma counts block_orientation anticlockwise.
        turn = 90 - display.block_orientation + 180 * upside_down
        chained = blocks[::-1] if upside_down != display.reverse_order else blocks
        chips += [_turned(block, turn) for block in chained]
    for register in range(BLOCK):
        for chip in reversed(chips):
            yield from chip[register]
