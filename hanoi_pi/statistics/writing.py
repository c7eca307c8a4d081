"""Adding to the file, checking it, and setting a damaged one aside."""

from itertools import count
from pathlib import Path

from hanoi_pi.statistics.batch import Batch
from hanoi_pi.statistics.database import DamagedError, StatisticsError, opened
from hanoi_pi.statistics.figures import Figures

ADD_HOUR = (
    f"INSERT INTO hours (day, hour, {', '.join(Figures._fields)}) "
    f"VALUES (?, ?{', ?' * len(Figures._fields)}) ON CONFLICT (day, hour) DO UPDATE SET "
    + ", ".join(f"{name} = {name} + excluded.{name}" for name in Figures._fields)
)
ADD_FAULT = (
    "INSERT INTO faults (day, code, count) VALUES (?, ?, ?) "
    "ON CONFLICT (day, code) DO UPDATE SET count = count + excluded.count"
)


def write_batch(path: Path, batch: Batch, *, verify: bool = False) -> None:
    """All of the batch or none of it. `verify` first reads the whole file for damage."""
    with opened(path, write=True) as database:
        if verify and database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise DamagedError(path, "it fails SQLite's integrity check")
        database.executemany(
            ADD_HOUR,
            ((day.isoformat(), hour, *figures) for (day, hour), figures in batch.hours.items()),
        )
        database.executemany(
            ADD_FAULT,
            ((hour.day.isoformat(), code, times) for (hour, code), times in batch.faults.items()),
        )


def set_aside(path: Path) -> Path:
    """Rename a damaged file, with its journal, to a name that nothing has yet."""
    try:
        path = path.resolve()
        names = (Path(f"{path}.damaged-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        for ending in ("-journal", "-wal", "-shm", ""):
            if (part := Path(f"{path}{ending}")).exists():
                part.rename(f"{aside}{ending}")
    except OSError as error:
        raise StatisticsError(
            f"The visitor figures in {path} are damaged, and cannot be set aside "
            f"({error.strerror}).",
            "Make the folder writable, or set stats.path to one that is.",
        ) from error
    return aside
