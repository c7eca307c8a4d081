import re
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "configs" / "prometheus"


@pytest.fixture
def promtool(program):
    def run(*words, given=None):
        command = [program("promtool"), *words]
        done = subprocess.run(command, cwd=FOLDER, input=given, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


def test_the_scrape_job_is_valid(promtool):
    status, output = promtool("check", "config", "prometheus.yml")
    assert status == 0, output


def test_the_alerts_fire_when_they_should(promtool):
    status, output = promtool("test", "rules", "alerts.test.yml")
    assert status == 0, output


def test_the_metrics_follow_the_conventions(promtool, serve):
    assert promtool("check", "metrics", given=serve().get("/metrics").text) == (0, "")


def test_the_alerts_use_only_metrics_that_exist(serve):
    used = set(re.findall(r"hanoi_\w+", (FOLDER / "alerts.yml").read_text()))
    served = set(re.findall(r"^hanoi_\w+", serve().get("/metrics").text, re.MULTILINE))
    assert used
    assert used <= served
