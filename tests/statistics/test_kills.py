import os
import subprocess
import sys

import pytest

from hanoi_pi.statistics.reading import read_summary

# A process of its own does the forking, since pytest has threads. Each child writes visits for as
# long as it lives, and tells of each commit; the parent kills it a random moment later.
KILLER = """
import os, random, select, signal, sys
from pathlib import Path
from hanoi_pi.exhibit.events import Visit
from hanoi_pi.statistics.reading import read_summary
from hanoi_pi.statistics.recorder import Recorder

path, chance, told = Path(sys.argv[1]), random.Random(1883), 0
for kill in range(200):
    hear, tell = os.pipe()
    child = os.fork()
    if child == 0:
        books = Recorder(path, None, lambda fault: os._exit(1))
        while True:
            books.visit(Visit("show", "finished", 4, 15, 15, 1), chance.uniform(1e9, 2e9))
            books.flush()
            os.write(tell, b".")
    os.close(tell)
    if kill % 2:
        select.select([hear], [], [])
    select.select([], [], [], chance.uniform(0, 0.006))
    os.kill(child, signal.SIGKILL)
    if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
        sys.exit(f"start {kill} met a fault")
    with open(hear, "rb") as commits:
        told += len(commits.read())
    # Mostly the next writer is the first to meet what a kill left, and sometimes a reader.
    if kill % 5 == 0 and read_summary(path).total.visits < told:
        sys.exit(f"kill {kill} lost a visit")
print(told)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_200_kills_lose_no_committed_visit_and_prevent_no_start(tmp_path):
    path = tmp_path / "stats.sqlite3"
    run = subprocess.run(
        [sys.executable, "-c", KILLER, path], capture_output=True, text=True, timeout=300
    )
    assert run.returncode == 0, run.stderr
    committed = int(run.stdout)
    total = read_summary(path).total
    assert 100 <= committed <= total.visits <= committed + 200
    assert total.show_ms == 1000 * total.visits
    assert not list(tmp_path.glob("*damaged*"))
