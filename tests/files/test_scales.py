import random

import pytest

from pragpref import draft_schema


def drafted(levels, name="level"):
    values = levels.split(", ")
    random.Random(0).shuffle(values)
    return draft_schema([{name: value} for value in values * 12]).features[0]


@pytest.mark.parametrize(
    ("levels", "better"),
    [
        ("Very Bad, Bad, Moderate, Good, Very Good", "more"),
        ("Poor, Fair, Good, Very good, Excellent", "more"),
        ("Below average, Average, Above average", None),
        ("Very dissatisfied, Somewhat dissatisfied, Neutral, Satisfied", "more"),
        ("None, A Little, A Moderate Amount, A Lot", None),
        ("Very Little, A Little, Some, A Lot", None),
        ("Very low, Low, Medium, High, Very high", None),
        ("No noise, Low noise, High noise", None),
        ("Low, High", None),
        ("XS, S, M, L, XL", None),
        ("Small, Medium, Large, Extra large", None),
        ("Never, Rarely, Sometimes, Often, Always", None),
        ("Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree", None),
        ("Very unlikely, Unlikely, Likely, Very likely", None),
        ("Not at all funny, Slightly funny, Moderately funny, Very funny, Extremely funny", None),
        ("All Indoors, Mostly Indoors, Half and half, Mostly Outdoors, All Outdoors", None),
        ("Under 18, 18-24, 25 to 64, 65+", None),
        ("None, 6 months, 1 year, 2 years, Lifetime", None),
        ("500 MB, 1 GB, 20 GB, Unlimited", None),
    ],
)
def test_common_scales_are_ordered(levels, better):
    feature = drafted(levels)
    assert (", ".join(feature.values), feature.ordered, feature.better) == (levels, True, better)


@pytest.mark.parametrize(
    "levels",
    ["Acme, Bolt, Cora", "Gold, Red, Silver", "Dark, Light", "None, Street", "Good, High, Low"],
)
def test_other_levels_are_not(levels):
    assert not drafted(levels).ordered


def test_fast_is_more_speed_and_less_time():
    assert drafted("Slow, Fast", "speed").values == ("Slow", "Fast")
    assert drafted("Slow, Fast", "delivery time").values == ("Fast", "Slow")
