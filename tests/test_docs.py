import re
from pathlib import Path

import pytest

from docs import generate
from tests.support.rig import settings_from

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize("page", generate.PAGES)
def test_generated_parts_are_current(page):
    written = (generate.DOCS / page).read_text(encoding="utf-8")
    assert written == generate.current(page), "run `make docs`"


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!http|#)([^)"#]+)', page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_settings_in_the_docs_are_good():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    examples = re.findall(r"```toml\n(.*?)```", text, re.DOTALL)
    assert len({repr(settings_from(example)) for example in examples}) >= 3
