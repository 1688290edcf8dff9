import random

import pytest

import pragpref
from pragpref.discovery.clusters import _listed_together
from pragpref.discovery.terms import find_terms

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


def test_terms_count_as_listed_together_only_if_each_also_stands_alone():
    reasons = ["a sauna and a pool", "a sauna", "a pool", "towels, lockers", "lockers"] * 3
    reasons += ["a sauna in the pool"]
    terms = find_terms(reasons)[0]
    shares, at = _listed_together(terms, reasons), [term.text for term in terms].index
    assert shares[at("sauna"), at("pool")] == shares[at("pool"), at("sauna")] == 0.3
    assert shares[at("towels"), at("lockers")] == 0


def test_no_reason_is_quoted_for_two_features():
    reasons = [f"{n}: the price. Also parking." for n in range(9)]
    quotes = [quote for each in pragpref.discover_schema(reasons).found for quote in each.quotes]
    assert len(set(quotes)) == len(quotes) == 6


def test_a_few_votes_give_neither_the_options_noun_nor_the_topic():
    reasons = [f"Essay A{n} has {what}" for n in (1, 2) for what in ("sources", "volcanoes")]
    pair = {"chosen": "Volcanoes are very hot.", "rejected": "I do not know."}
    found = pragpref.discover_schema([pair | {"reason": each} for each in reasons]).found
    assert [each.feature.name for each in found] == ["sources"]


def test_an_account_on_each_of_a_persons_rows_counts_once(reasons):
    rows = [{"person": n, "why": text} for n, text in enumerate(reasons[:20]) for _ in range(3)]
    assert pragpref.discover_schema(rows).reasons == 20


def test_reasons_that_name_nothing_are_an_error():
    with pytest.raises(pragpref.InputError, match="no word recurs"):
        pragpref.discover_schema(["I just liked it", "the better one"])
