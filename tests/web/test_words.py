"""All that staff read is in both languages."""

import json
import re

from hanoi_pi.config.staff import STAFF_KEYS
from hanoi_pi.exhibit.commands import NOTES, Cause
from hanoi_pi.exhibit.faults import FaultCode
from hanoi_pi.exhibit.state import Mode
from hanoi_pi.web.server import FOLDER

TEXTS = {file.name: file.read_text(encoding="utf-8") for file in FOLDER.iterdir()}
ENTRY = r'(?m)^  "?([\w.-]+)"?: \[\s*(".+?"),\s*(".+?"),?\s*\],$'
WORDS = {key: list(map(json.loads, pair)) for key, *pair in re.findall(ENTRY, TEXTS["words.js"])}


def test_all_that_the_exhibit_can_report_has_its_words():
    kinds = {"mode": Mode, "fault": FaultCode, "staff": FaultCode, "cause": Cause}
    wanted = {
        f"{kind}.{name}" for kind, names in (kinds | {"note": NOTES}).items() for name in names
    }
    assert (wanted | set(STAFF_KEYS)) - WORDS.keys() == set()


def test_all_that_the_page_says_has_its_words():
    used = re.findall(r'(?:say\(|data-(?:text|label|tip)=)"([\w.-]+)"', "".join(TEXTS.values()))
    assert len(used) > 100
    assert set(used) - WORDS.keys() == set()


def test_both_languages_take_the_same_values():
    for english, japanese in WORDS.values():
        assert set(re.findall(r"{\d}", english)) == set(re.findall(r"{\d}", japanese))
