import pytest

from pragpref import Parser
from pragpref.core.parse import stances_of


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="ql-rte"><img src=x alt=y></div>',
        "https://xkcd.example/fl/qry?utm_src=abc",
        "www.xkcd.example/qry/utm",
        "&nbsp;&nbsp;&nbsp;",
    ],
)
@pytest.mark.parametrize(("words", "stance"), [("not delta", "less"), ("nicht Delta", "matters")])
def test_markup_and_links_say_nothing_of_the_language(markup, words, stance):
    parse = Parser("flights").parse(f"{words}. {markup}")
    assert stances_of(parse.mentions) == {"delta": stance}
