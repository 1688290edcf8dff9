"""What the manual links to and names exists."""

import re

import pytest

from pragpref.files.resources import DATA

ROOT = DATA.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@each_page
def test_benchmarks_and_scripts_exist(page):
    for module in re.findall(r"-m ((?:benchmarks|scripts)\.[a-z_.]+)", page.read_text("utf-8")):
        assert (ROOT / module.replace(".", "/")).with_suffix(".py").exists(), module


def test_the_places_to_add_code_exist():
    paths = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/development.md").read_text("utf-8"))
    assert paths
    for path in paths:
        assert (ROOT / path).exists() or (ROOT / "src/pragpref" / path).exists(), path
