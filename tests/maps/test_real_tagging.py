"""A town that is tagged as untidily as real ones are."""

import pytest

from pragpref.maps import Map
from pragpref.maps.answers import same_answer
from scripts.make_demo_map import elmwick

# Metres east and north of the town centre, and tags.
PLACES = """
10 10 shop=Elmwick
20 10 shop=elmwick
100 100 amenity=parking|parking=underground
110 100 amenity=parking|parking=surface
120 100 amenity=bicycle_parking
130 100 shop=bicycle
140 100 amenity=fuel|fuel:diesel=yes
150 100 amenity=fuel
160 100 shop=clothes|second_hand=only
170 100 shop=books|second_hand=yes
180 100 amenity=bank|atm=yes
190 100 amenity=bank
200 100 tourism=hotel|name=Grand|stars=5
210 100 building=greenhouse
220 100 amenity=fast_food|cuisine=kebab|name=Spit
-600 600 amenity=cafe|name=Beanpole|brand=Beanpole
-600 300 amenity=cafe|name=Beanpole Quay
-600 -50 amenity=cafe|name=Beanpole Express|phone=7
-600 -300 highway=bus_stop|name=Beanpole Corner
-320 40 amenity=toilets
700 -600 amenity=toilets|name=Quay Toilets
300 600 amenity=place_of_worship|name=Domkyrka|name:en=Elmwick Cathedral
400 600 highway=pedestrian|name=Salutori|name:en=Market Square
500 -650 amenity=library|name=Annex|phone=1
-500 650 amenity=library|name=Annex|phone=2
1500 900 place=hamlet|name=Sandwich
1520 900 amenity=library|name=Annex|phone=3
-900 900 amenity=place_of_worship|name=St Mary's Church
-900 -900 tourism=gallery|name=Easel|fee=no
-900 -950 tourism=gallery|name=Plinth|fee=yes
-950 -900 historic=castle|name=Duke's Palace of Elmwick
-950 -950 leisure=sauna|access=private
5000 5010 amenity=bar|name=Tap|food=yes|addr:street=Long Road
5200 5010 amenity=bar|name=Keg
"""


@pytest.fixture(scope="module")
def untidy(tmp_path_factory):
    town, folder = elmwick(), tmp_path_factory.mktemp("untidy")
    for line in PLACES.strip().splitlines():
        east, north, tags = line.split(" ", 2)
        town.node(int(east), int(north), dict(tag.split("=") for tag in tags.split("|")))
    town.way([(4000, 5000), (6000, 5000)], highway="residential", name="Long Road")
    town.way([(0, 0), (0, 0)], highway="path")
    town.write(folder / "town.osm.pbf")
    with Map(folder / "town.osm.pbf", cache_dir=folder) as atlas:
        yield atlas


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("how many museums are there in Elmwick", 1),
        ("how many museums are there in elmwick", 1),
        ("how many pubs are in Sandwich", 0),
        ("how many second-hand-only stores are there", 1),
        ("how many places have underground parking", 1),
        ("how many petrol stations sell diesel", 1),
        ("how many petrol stations that sell diesel are there", 1),
        ("how many bicycle parking areas are there", 1),
        ("how many banks with an ATM are there", 1),
        ("how many hotels have at least 4 stars", 2),
        ("how many greenhouses are there", 1),
        ("is there a kebab restaurant", True),
        ("how many Beanpoles are there", 3),
        ("how many Beanpole cafes are there", 3),
        ("phone number of Beanpole Express", ["7"]),
        ("is there a market square", True),
        ("how many second-hand shops are there", 1),
        ("how many 4 or 5 star hotels are there", 2),
        ("how many bars serve food", 1),
        ("how many bars are on Long Road", 2),
        ("phone number of the Annex in Sandwich", ["3"]),
        ("is Easel free?", True),
        ("is Plinth free?", False),
        ("where is the Duke's Palace", [[44.9919061, -30.0120824]]),
        ("where is the sauna and what is its phone number", [[[44.9914565, -30.0120824]], []]),
    ],
)
def test_answers(untidy, question, expected):
    answer = untidy.ask(question)
    assert same_answer(answer.answer, expected), answer
    assert untidy.run(answer.query) == answer.answer


def test_a_condition_that_no_place_records_is_refused_and_not_dropped(town):
    assert town.ask("how many underground pubs are there").status == "failed"


@pytest.mark.parametrize(
    "question", ["where is St Mark's Church", "phone number of Grand in Sandwich"]
)
def test_another_place_does_not_stand_in_for_a_missing_one(untidy, question):
    assert untidy.ask(question).status == "failed"


def test_a_private_place_is_said_to_be(untidy):
    assert untidy.ask("nearest sauna to Kumo").summary.startswith("Unnamed sauna [private]")


def test_an_unnamed_nearest_place_comes_first(untidy):
    answer = untidy.ask("toilets within 2 km of Kumo")
    assert answer.summary.startswith("Unnamed toilet (14 m away")
    assert len(answer.answer) == 2


def test_none_is_said_with_where_it_looked(untidy):
    assert untidy.ask("how many pubs in the west of Larkspur Green").summary == (
        "The map has no pubs in the west of Larkspur Green."
    )


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("phone number of Pennywhistle", 2),
        ("phone number of the Annex", 3),
        ("nearest café to the pub", 3),
        ("nearest pub to the cash machine", 2),
        ("where is the cathedral", 1),
        ("how many cash machines are at the pub", 3),
        ("Wie lautet die Telefonnummer von Pennywhistle?", 2),
    ],
)
def test_each_choice_is_a_question_with_an_answer_of_its_own(untidy, question, count):
    refusal = untidy.ask(question)
    answers = list(untidy.ask_many(refusal.choices))
    assert [each.status for each in (refusal, *answers)] == ["failed", *["ok"] * count], answers
    assert len({each.summary for each in answers}) == count
    assert [untidy.run(each.query) for each in answers] == [each.answer for each in answers]
