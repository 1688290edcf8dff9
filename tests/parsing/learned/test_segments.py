import re

from hypothesis import given, settings
from hypothesis import strategies as st

from pragpref.parsing.learned.segments import clauses, sentences

PIECES = st.sampled_from(
    ["word ", "x" * 450, "many words " * 50, ". ", ", ", "\n", " and ", "好。"]
)


def test_a_sentence_ends_where_a_reader_would_end_it():
    text = "Size vs. price, e.g. $4.50 a sq. foot, counted.Then noise!\n很安静。就这样"
    assert [text[start:end] for start, end in sentences(text)] == [
        "Size vs. price, e.g. $4.50 a sq. foot, counted.",
        "Then noise!",
        "很安静。",
        "就这样",
    ]


@settings(derandomize=True)
@given(st.lists(PIECES | st.text(max_size=3), max_size=10).map("".join))
def test_the_parts_are_short_and_in_order_and_lose_no_letter(text):
    spans = sentences(text)
    assert all(end - start <= 400 for start, end in spans)
    parts = [text[start:end] for each in spans for start, end in clauses(text, each)]
    assert parts
    assert re.findall(r"\w", "".join(parts)) == re.findall(r"\w", text)
