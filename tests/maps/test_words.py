import pytest

from pragpref.files.resources import DATA
from pragpref.maps.words.amounts import amount_at, stars_at
from pragpref.maps.words.lexicon import FILES, KIND, labels, phrases
from pragpref.maps.words.text import folded_words, squashed


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("300m of", ("DISTANCE", 300, 2)),
        ("1,5 km", ("DISTANCE", 1500, 2)),
        ("1,500 metres", ("DISTANCE", 1500, 2)),
        ("0.250 km", ("DISTANCE", 250, 2)),
        ("half a mile", ("DISTANCE", 805, 3)),
        ("a quarter of a mile", ("DISTANCE", 402, 5)),
        ("two hundred and fifty metres", ("DISTANCE", 250, 5)),
        ("einem Kilometer", ("DISTANCE", 1000, 2)),
        ("fünfhundert Meter", ("DISTANCE", 500, 2)),
        ("ten minutes", ("DISTANCE", 800, 2)),
        ("twenty five pubs", ("NUMBER", 25, 2)),
        ("3 4", ("NUMBER", 3, 1)),
        ("a pub", None),
        ("one to", None),
    ],
)
def test_amounts(text, amount):
    assert amount_at(folded_words(text)) == amount


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("five-star", 5, 5),
        ("at least 4 stars", 4, 7),
        ("4+ stars", 4, 7),
        ("4 or more stars", 4, 7),
        ("4 stars or better", 4, 7),
        ("more than 3 stars", 4, 7),
        ("fewer than three stars", 1, 2),
        ("mindestens 4 Sternen", 4, 7),
    ],
)
def test_star_ratings(text, least, most):
    assert stars_at(folded_words(text)) == (range(least, most + 1), len(folded_words(text)))


@pytest.mark.parametrize(
    "spellings",
    [
        ("Café", "CAFE", "Cafe\u0301"),
        ("Bäcker", "Baecker"),
        ("Landstraße", "Land Strasse", "Landstr."),
    ],
)
def test_spellings_fold_alike(spellings):
    assert len(set(map(squashed, spellings))) == 1


@pytest.mark.parametrize(
    ("language", "phrase", "label"),
    [
        ("en", "places of worship", "place of worship"),
        ("en", "shoe stores", "shoe shop"),
        ("en", "banks", "bank"),
        ("de", "Banken", "bank"),
        ("de", "Bänke", "bench"),
        ("de", "Krankenhäusern", "hospital"),
        ("de", "Museen", "museum"),
    ],
)
def test_inflections(language, phrase, label):
    assert labels()[phrases(language)[squashed(phrase)].conditions] == label


@pytest.mark.parametrize("column", [1, 2])
def test_no_phrase_is_listed_with_two_meanings(column):
    meanings = {}
    for file in FILES.values():
        for line in (DATA / "maps" / file).read_text(encoding="utf-8").splitlines():
            for phrase in line.split(" | ")[column].split(", ") if line[:1].isalpha() else ():
                assert meanings.setdefault(squashed(phrase), line) == line, phrase
    assert len({each.conditions for each in phrases("en").values() if each.type == KIND}) > 300
