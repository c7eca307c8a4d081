import csv
import json
from datetime import date, datetime

import pytest
from prometheus_client.parser import text_string_to_metric_families

from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.statistics.recorder import Recorder
from hanoi_pi.web import api
from tests.statistics.samples import SHOW
from tests.web.clients import Site


def metrics(site):
    families = text_string_to_metric_families(site.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return {(sample.name, *sample.labels.values()): sample.value for sample in samples}


def recorded(folder, *days_ago):
    path = folder / "stats.sqlite3"
    books = Recorder(path, None, pytest.fail)
    for days in days_ago:
        books.visit(SHOW, datetime.now().timestamp() - days * 86_400)
    books.close()
    return path


def test_status_is_the_commands_own_object(serve):
    site = serve("[puzzle]\ndiscs = 64")
    site.rig.press(then=3)
    assert site.status() == site.rig.status
    assert site.status()["total"] == "18446744073709551615"
    assert json.loads(site.command("STATUS").text.removeprefix("OK ")) == site.rig.status


@pytest.mark.parametrize("body", [b"START 5", b"start 5\n", b"\xef\xbb\xbfSTART 5\r\n"])
@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "text/plain; charset=x"])
def test_a_command_is_the_body_whatever_its_type(serve, body, kind):
    site = serve()
    answer = site.command(body, **{"Content-Type": kind})
    assert (answer.status, answer.text[:2], answer.text.count("\n")) == (200, "OK", 1)
    assert (site.rig.mode, site.rig.status["discs"]) == ("show", 5)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"DANCE", 400),
        (b"\xff\x00\xfe", 400),
        (b"START\nSTOP", 400),
        (b"START\rSTOP", 400),
        (b"START".ljust(257), 413),
        (b"START".ljust(256) + b"\r\nSTOP", 413),
        (b"START".ljust(100_000), 413),
        ([b"START", b" " * 999], 413),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_gets_one_err_line_and_does_nothing(serve, body, status):
    site = serve()
    answer = site.command(body)
    assert (answer.status, answer.text[:4], answer.text.count("\n")) == (status, "ERR ", 1)
    assert site.rig.mode == "attract"


def test_the_longest_line_is_taken(serve):
    assert serve().command(b"START".ljust(256) + b"\r\n").status == 200


def test_a_hung_loop_is_unhealthy_and_commands_time_out(serve, monkeypatch):
    monkeypatch.setattr(api, "REPLY_SECONDS", 0)
    site = serve()
    assert site.get("/healthz").status == 200
    site.rig.clock.advance(site.rig.clock.now() + 10)
    assert site.get("/healthz")[:2] == (503, "loop: The exhibit is not drawing. Restart it.\n")
    assert metrics(site)["hanoi_drawing",] == 0
    assert Site.command(site, "STATUS").status == 503


@pytest.mark.parametrize("device", ["display", "buttons"])
def test_health_follows_a_device(serve, device):
    site = serve()
    for unplugged, status in ((True, 503), (False, 200)):
        site.rig.wires.unplug(device, unplugged)
        site.rig.wait(10)
        answer = site.get("/healthz")
        assert (answer.status, answer.text.startswith(device)) == (status, unplugged)
        assert metrics(site)["hanoi_fault", device, "device"] == unplugged
        assert metrics(site)["hanoi_healthy",] != unplugged


def test_a_fault_that_visitors_cannot_see_leaves_it_healthy(serve):
    site = serve()
    site.rig.report(FaultCode.STATISTICS, Fault(FaultCode.STATISTICS, "Full.", "Free space."))
    site.rig.wait(1)
    assert site.get("/healthz").status == 200
    assert metrics(site)["hanoi_fault", "statistics", "other"] == 1


def test_metrics_count_from_zero(serve):
    site = serve()
    before = metrics(site)
    site.rig.press(then=60)
    site.rig.send("CLOSE")
    after = metrics(site)
    assert before.keys() == after.keys()
    for series, expected in {
        ("hanoi_presses_total",): (0, 1),
        ("hanoi_visits_total", "show", "finished"): (0, 1),
        ("hanoi_open",): (1, 0),
        ("hanoi_mode", "closed"): (0, 1),
    }.items():
        assert (before[series], after[series]) == expected


def test_the_chart_has_four_weeks_up_to_today(serve, tmp_path):
    chart = json.loads(serve(stats_path=recorded(tmp_path, 1, 1, 40)).get("/visitors.json").text)
    assert len(chart["days"]) == 28
    assert [day["shows"] for day in chart["days"] if day["shows"]] == [2]
    assert chart["visits"] == sum(chart["hours"]) == 2


@pytest.mark.parametrize(("by", "columns", "visits"), [("week", 13, 2), ("month", 12, 3)])
def test_weeks_and_months_reach_further_back(serve, tmp_path, by, columns, visits):
    site = serve(stats_path=recorded(tmp_path, 0, 40, 200, 400))
    chart = json.loads(site.get(f"/visitors.json?by={by}").text)
    firsts = [date.fromisoformat(column["day"]) for column in chart["days"]]
    assert len(set(firsts)) == columns
    assert all(first.weekday() == 0 if by == "week" else first.day == 1 for first in firsts)
    assert chart["visits"] == sum(column["shows"] for column in chart["days"]) == visits


def test_the_csv_holds_all_that_was_ever_kept(serve, tmp_path):
    site = serve(stats_path=recorded(tmp_path, 1, 400))
    table = site.get("/visitors.csv?by=month")
    rows = list(csv.DictReader(table.text.removeprefix("\ufeff").splitlines()))
    assert [row["visits"] for row in rows] == ["1", "1"]
    assert table.headers["Content-Disposition"].endswith('by-month.csv"')
    assert site.get("/visitors.csv?by=century").status == 400


def test_the_chart_explains_a_file_that_it_cannot_read(serve, tmp_path):
    path = tmp_path / "stats.sqlite3"
    path.write_bytes(b"junk" * 999)
    site = serve(stats_path=path)
    assert path.name in json.loads(site.get("/visitors.json").text)["error"]
    assert site.get("/visitors.csv").status == 503
