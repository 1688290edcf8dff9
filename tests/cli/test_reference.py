import re

import pytest

from pragpref.files.resources import DATA
from tests.cli.reference import reference

ROOT = DATA.parent


def test_the_command_reference_is_current():
    assert (ROOT / "docs/cli.md").read_text() == reference(), "run `make docs`"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_a_pages_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_help_has_no_python_in_it_and_leads_with_the_common_flags(cli):
    shown = cli("fit", "--help").stdout
    assert not any(each in shown for each in ("<bool>", "<str>", "(bayes)"))
    assert shown.index("--backend") < shown.index("Training") < shown.index("--concurrency")
