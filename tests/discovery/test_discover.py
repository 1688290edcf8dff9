import random

import pytest

import pragpref

# Model-written ways to speak of four things about a gym.
PHRASES = [
    ["the price was too high", "a fair price", "it costs less", "the cost of it"],
    ["the showers are clean", "dirty showers", "the shower room"],
    ["easy parking", "there is no parking", "free parking"],
    ["friendly trainers", "the trainers know their job"],
]
OPENINGS = ["I chose the gym with", "I mostly looked at this:", "My decision was important because"]


@pytest.fixture
def reasons():
    rng = random.Random(0)
    cited = (
        [rng.choice(each) for n, each in enumerate(PHRASES) if rng.random() < 0.7 - 0.17 * n]
        for _ in range(80)
    )
    return [f"{rng.choice(OPENINGS)} {', and '.join(said) or 'whatever'}." for said in cited]


def words(found):
    return " ".join([found.feature.label, *found.feature.synonyms])


def test_features_come_most_cited_first_with_synonyms_merged_and_no_filler(reasons):
    discovery = pragpref.discover_schema(reasons)
    first = discovery.found[0]
    assert {"price", "cost"} <= set(words(first).split())
    assert first.reasons == sum("price" in each or "cost" in each for each in reasons)
    assert all(any(quote.strip("… ") in each for each in reasons) for quote in first.quotes)
    everything = " ".join(map(words, discovery.found))
    assert all(word in everything for word in ("shower", "parking", "trainer"))
    assert not any(word in everything for word in ("gym", "chose", "decision", "important"))
    assert discovery.schema.name == "gyms"
    assert discovery.unexplained == sum("whatever" in each for each in reasons)


def test_a_given_schema_gets_only_what_it_lacks(reasons):
    known = {
        "name": "gyms",
        "features": [{"name": "price", "type": "number", "synonyms": ["cost"]}],
    }
    discovery = pragpref.discover_schema(reasons, known)
    assert discovery.schema.names[0] == "price"
    assert "shower" in words(discovery.found[0])
    assert not any("cost" in words(each) for each in discovery.found)


def test_an_account_on_each_of_a_persons_rows_counts_once(reasons):
    rows = [{"person": n, "why": text} for n, text in enumerate(reasons[:20]) for _ in range(3)]
    assert pragpref.discover_schema(rows).reasons == 20


def test_reasons_that_name_nothing_are_an_error():
    with pytest.raises(pragpref.InputError, match="no word recurs"):
        pragpref.discover_schema(["I just liked it", "the better one"])
