import typer.main

from pragpref.cli.main import build_app
from pragpref.files.resources import DATA
from tests.cli.reference import commands, reference, row

ROOT = DATA.parent


def test_the_command_reference_is_current():
    assert (ROOT / "docs/cli.md").read_text() == reference(), "run `make docs`"


def test_the_reference_describes_every_flag_of_every_command():
    page = reference()
    for _, command in commands(typer.main.get_command(build_app()), "pragpref"):
        assert [each.name for each in command.params if row(each) not in page] == []


def test_help_has_no_python_in_it_and_leads_with_the_common_flags(cli):
    shown = cli("fit", "--help").stdout
    assert not any(each in shown for each in ("<bool>", "<str>", "(bayes)"))
    assert shown.index("--backend") < shown.index("Training") < shown.index("--concurrency")
