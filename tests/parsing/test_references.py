import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pragpref.core.query import Query
from pragpref.parsing.references import Reference, may_refer, references

TWO = ({"price": 1}, {"price": 2})


def marked(text, labels=()):
    """The text with [the chosen option] and {a rejected one} marked, when A was chosen."""
    for start, end, chosen, _ in reversed(references(Query(text, TWO, 0, labels))):
        left, right = "[]" if chosen else "{}"
        text = f"{text[:start]}{left}{text[start:end]}{right}{text[end:]}"
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "{B} isn't waterproof, and [A] is $500 less",
        "[A] is light. [A]'s screen is big. I went with [A] mostly",
        "{b} is too heavy, so [option a]",
        "{Option 2} costs more than [option #1]",
        "can't afford {the other one}; {the other} is heavy; [this one] isn't",
        "[the first one] beats {the second}, and {2nd option} is dear",
        "{Das andere} hat keinen Akku, bei [A] passt es, {die zweite} ist teuer",
        "{el otro} pesa demasiado y [la primera] es barata",
        "{l'autre} est trop cher, le prix du {B} aussi",
        "{L'altra} urla",
        "{O outro} mal dá",
        "{另一个}太贵，[A]更轻，{第二款}不防水，[这款]还行，{选项2}呢",
        "{もう一方}は重い",
        "{другой} слишком дорогой",
        "A cheap one. A phone that lasts. I want a light one",
        "I NEED A BIG SCREEN, it costs A LOT",
        "A mí me gusta. A me piace. Il a un écran",
        "USB-C, vitamin B, an A+ label, a B&B with A/C, grade A eggs, C is not an option",
        "the other day, on the other hand, the second floor, the first time, el otro día",
        "the answer a lot of people give, an A4 sheet, only 2 is fine",
        "option 2.5, option 3, options, my first choice",
    ],
)
def test_references(expected):
    assert marked(re.sub(r"[][{}]", "", expected)) == expected


def test_a_letter_follows_the_choice_and_the_other_one_does_not():
    text = "A or the other one"
    assert references(Query(text, TWO, 1)) == [(0, 1, False, 0), (5, 18, False, 0)]
    assert references(Query(text)) == [(0, 1, None, 0), (5, 18, False, None)]
    assert references(Query("C", [{}] * 3, 2)) == [Reference(0, 1, True, 2)]


NAMES = """B; b; option 2; Response 2; response b; Answer #2; A2; a2; R2; Argument A2; #2; Hotel 2;
    the second response; THE SECOND; 2nd option; the latter;
    argument two; the other answer; the second flat;
    the other flat; the one I didn't pick; the rejected one; the alternative"""


@pytest.mark.parametrize("name", [name.strip() for name in NAMES.split(";")])
def test_the_second_option_goes_by_many_names(name):
    text = f"{name} is shorter"
    assert references(Query(text, TWO, 0), "flats") == [Reference(0, len(name), False, 1)]
    assert may_refer(text)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (("Left", "Right"), "{Right} is rude, and [the left one] is clearer than {right}"),
        (("Left", "Right"), "the right size, the price is right, no time left over"),
        (("model_x", "model_y"), "[Model X] beats {model-y}"),
        (("Pixel 8", "Pixel 8 Pro"), "{the Pixel 8 Pro} costs more than [pixel 8]"),
        (("X", "Y"), "{Y} has less, so I chose [X]"),
        (("(.*", "same"), "nothing here"),
    ],
)
def test_options_go_by_their_labels(labels, expected):
    assert marked(re.sub(r"[][{}]", "", expected), labels) == expected


PIECES = st.sampled_from(["A", "b", "the", "fİrst", "ſecond", "option", "2", "one", "第", "."])


@given(st.lists(PIECES | st.text(max_size=3), max_size=12).map(" ".join))
def test_references_are_in_order_and_name_real_options(text):
    end = 0
    for reference in references(Query(text, TWO, 1)):
        assert end <= reference.start < reference.end <= len(text)
        assert reference.option in (0, 1)
        end = reference.end
