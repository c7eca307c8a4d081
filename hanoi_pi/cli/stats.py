"""`hanoi-pi stats`."""

from datetime import date, datetime
from pathlib import Path

import click

from hanoi_pi.cli.errors import BadInput, Failure
from hanoi_pi.cli.options import config_option, read_settings
from hanoi_pi.config.places import stats_candidates
from hanoi_pi.statistics.database import StatisticsError, is_missing
from hanoi_pi.statistics.export import export_csv
from hanoi_pi.statistics.reading import read_summary
from hanoi_pi.statistics.report import report

LISTED_DAYS = 31
DAY = click.DateTime(["%Y-%m-%d", "%Y/%m/%d"])


@click.command()
@config_option
@click.option("--from", "since", type=DAY, metavar="YYYY-MM-DD", help="The first day to count.")
@click.option("--to", "until", type=DAY, metavar="YYYY-MM-DD", help="The last day to count.")
@click.option(
    "--csv",
    "target",
    type=click.Path(dir_okay=False, readable=False),
    help="Write a row for each day to this file; - is standard output.",
)
@click.option("--hourly", is_flag=True, help="With --csv: a row for each hour.")
def stats(
    config: Path | None,
    since: datetime | None,
    until: datetime | None,
    target: str | None,
    hourly: bool,
) -> None:
    """Print the visitor figures, or export them."""
    first, last = since.date() if since else date.min, until.date() if until else date.max
    if first > last:
        raise BadInput(f"--from {first} is after --to {last}; swap them.")
    if hourly and target is None:
        raise BadInput("--hourly shapes the export; add --csv FILE, or --csv - to see it here.")
    path = _find(read_settings(config).stats.path)
    try:
        if target is None:
            _print(path, first, last)
        else:
            _export(export_csv(path, first, last, hourly=hourly), target)
    except StatisticsError as error:
        raise Failure(str(error)) from None


def _find(configured: Path | None) -> Path:
    candidates = stats_candidates(configured)
    for path in candidates:
        if not is_missing(path):
            return path
    click.echo(
        f"There is no {' and no '.join(map(str, candidates))}. `hanoi-pi run` makes the file; "
        "if it keeps it elsewhere, pass the same --config here.",
        err=True,
    )
    return candidates[-1]


def _print(path: Path, first: date, last: date) -> None:
    summary = read_summary(path, first, last)
    if summary.days:
        click.echo(f"Visitor figures in {path}\n")
        click.echo(report(summary, LISTED_DAYS if first == date.min else None))
    elif (first, last) == (date.min, date.max):
        click.echo("No visitor figures yet.")
    else:
        click.echo("No visitor figures for those days.")


def _export(content: bytes, target: str) -> None:
    if target == "-":
        click.echo(content, nl=False)
        return
    try:
        if _is_database(Path(target)):
            raise BadInput(f"{target} is a database; give --csv another name, such as stats.csv.")
        Path(target).write_bytes(content)
    except OSError as error:
        raise Failure(
            f"Cannot write {target} ({error.strerror}). Give --csv a file in a folder that you "
            "may write to, and close it in Excel first."
        ) from None


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"
