"""The packaged parser on the made-up town, from question to answer."""

import re

import osmium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from osmium.osm.mutable import Node

from pragpref.maps import Map
from pragpref.maps.answers import same_answer
from pragpref.maps.language.terms import parse_query

ANSWERS = {
    "how many pharmacies are there?": 3,
    "HOW MANY CHEMISTS": 3,
    "how many pharmacys are in Elmwick": 2,
    "number of cash machines": 2,
    "how many zoos are there": 0,
    "how many hackerspaces are there": 1,
    "how many butchers and pubs are there": [1, 3],
    "how many Italian restaurants are there": 2,
    "how many four-star hotels are there": 1,
    "how many benches are in Larkspur Green": 2,
    "how many pubs in St Ammerling": 1,
    "how many cafes in the north of Elmwick": 2,
    "how many Pennywhistles are there": 2,
    "is there a vegan restaurant?": True,
    "are there at least 3 pubs": True,
    "are there more than 3 pubs": False,
    "phone number for Hotel Marigold": ["+1 555 0104"],
    "what's the marigold's phone number": ["+1 555 0104"],
    "phone for hotel tannenblick": ["+1 555 0105"],
    "how do I call quills chemist": ["+1 555 0102"],
    "phone number of Pennywhistle on Mill Lane": ["+1 555 0106"],
    "website of Kumo": [],
    "is cafe zinober wheelchair accessible": ["yes"],
    "when does the signalman open": ["Mo-Fr 16:00-23:00; Sa 12:00-24:00"],
    "what's the address of Market Pharmacy": ["High Street 2"],
    "How high is Gannet Hill?": ["212"],
    "what cuisines are there": ["italian", "pizza", "indian", "sushi"],
    "restaurants on High Street": ["Trattoria Lucciola", "Kumo"],  # Kumo has no address.
    "nearest pub to the station": ["The Signalman"],
    "I'm at Hotel Marigold, where's the closest café?": ["Second Breakfast"],
    "cafés within 300 m of the castle": ["Café Zinnober", "Moat & Muffin"],
    "cafes within 0.15 km of Ravenmoor Castle": ["Café Zinnober"],
    "nearest cash machine to the station": [[44.9955933, -30.0050873]],
    "how far is the nearest cafe from the museum": 0.189,
    "can I walk from the station to the castle": False,
    "Wie viele Apotheken gibt es in Elmwick?": 2,
    "Gibt es in der Nähe der Burg eine Bäckerei?": True,
    "Could you tally the pubs for me?": 3,
    "I'm looking for a sushi place.": ["Kumo"],
    "Welche Küche hat das Kumo?": ["sushi"],
    "are there any pubs, and how many?": [True, 3],
    "Gibt es Apotheken und wie viele?": [True, 3],
    "Is there a bakery? Where?": [True, [[45.0015288, -29.9991097]]],
    "the names and websites of the hotels": [["Hotel Marigold"], ["https://marigold.example"]],
    "which peaks are there and how high are they": [["Gannet Hill"], ["212"]],
    "how many pubs, cafes and restaurants are there": [3, 3, 4],
    "sushi or Indian restaurants": ["Saffron Lantern", "Kumo"],
    "is there more than one hotel": False,
    "are there several pubs": True,
    "how many hotels have at least 3 stars": 1,
    "how many hotels have more than 4 stars": 0,
    "is the nearest cafe to the castle wheelchair accessible": ["yes"],
    "what kinds of shops are there": ["supermarket", "bakery", "butcher", "deli"],
    "the phone number of a supermarket": ["+1 555 0106"],
    "is there a street called Mill Lane": True,
    "my dog is sick, how many pharmacies are there": 3,
    "Welche Kneipe ist am nächsten zum Bahnhof?": ["The Signalman"],
}
REFUSALS = {
    "how many pharmacies are there in Springfield": "“Springfield” is neither",
    "how many pubs near springfield": "“springfield” is neither",
    "phone number for Hotel Zorblax": "“Hotel Zorblax” is neither",
    "how many unicorns are there": "“unicorns” is neither",
    "how many herons are there": "“herons” is neither",
    "how many Martian restaurants are there": "“Martian” is neither",
    "is there a wizard school": "“wizard” is neither",
    "how many cafes are there on the moon": "“moon” is neither",
    "cafes near the golden gate castle": "“golden gate” is neither",
    "nearest pub to Buckingham Palace": "“Buckingham Palace” is neither",
    "cafés near Times Square": "“Times Square” is neither",
    "Wie viele Cafés gibt es am Brandenburger Tor?": "“Brandenburger Tor” is neither",
    "Nächste Apotheke zum Kölner Schloss": "Kölner.*is neither",
    "how many hotels have a pool": "doesn't link|not a question",
    "how many cheap hotels are there": "not a question",
    "how many pubs are outside Elmwick": "not what they lack",
    "Wie koche ich Kaffee?": "not a question",
    "how many pubs are in Kumo": "is no area",
    "phone number of Pennywhistle": r"ambiguous: .*Mill Lane 8.*Ferry Road 31",
    "nearest café to the pub": "ambiguous",
    "cafés near the zoo": "has no zoo",
    "nearest pub": "where you are",
    "are there any cafes without wifi": "not what they lack|not a question",
    "Welche Cafés sind nicht barrierefrei?": "not what they lack|not a question",
    "how many churches and pubs are there": "one at a time",
    "what's the cheapest hotel": "not a question",
    "what's the weather like in Elmwick": "not a question",
    "Wie spät ist es?": "not a question",
    "how many rooftop pubs are there": "“rooftop” is neither",
    "how many art museums are there": "“art” is neither",
    "how many quiet cafes are there": "“quiet”",
    "how many pubs are haunted": "“haunted” is neither",
    "restaurants for kids": "“kids”",
    "cafes far from the castle": "“far”",
    "cafes near quick stop": "“quick” is neither",
    "how many museum shops are there": "museum",
    "how long does it take to walk from Kumo to the castle": "how long does it take",
    "how many employees does Hotel Marigold have": "“employees” is neither",
    "how many rooms are there": "which place",
    "where is Central Park": "“Central Park” is neither",
    "where is central park": "“central”",
    "pubs in the north east": "“(north|east)”",
    "how many pubs have food": "“food” is neither",
    "cafes between the station and the castle": "not a question",
    "cafes near the station and the castle": "not a question|one at a time",
    "which cafes are near Kumo or Hotel Marigold": "one at a time",
    "are all pubs wheelchair accessible": "how many of them",
    "how many cafes are there and which have wifi": "how many of them",
    "does the station have toilets": "doesn't link",
    "where can I find artwork from the museum": "not a question",
    "where is 4 High Street": "is no name",
    "Does O2 have a shop in Elmwick?": "“2”",
    "Can I smoke in any restaurant?": "“smoke”",
    "Can I bring my dog to any pub?": "“dog”",
    " ?": "empty",
    "pubs " * 100: "at most 300 characters",
}


@pytest.mark.parametrize("question", ANSWERS)
def test_answers(town, question):
    answer = town.ask(question)
    assert same_answer(answer.answer, ANSWERS[question]), answer
    assert town.run(answer.query) == answer.answer


@pytest.mark.parametrize("question", REFUSALS, ids=lambda question: question[:50])
def test_refusals(town, question):
    answer = town.ask(question)
    assert (answer.status, answer.answer) == ("failed", None), answer
    assert re.search(REFUSALS[question], answer.summary)


def test_it_shows_how_it_understood(town):
    answer = town.ask("how many cafes are within 300 m of ravenmor castle")
    assert answer.summary == "The map has 2 cafés within 300 m of Ravenmoor Castle."
    assert answer.understood == (
        "Measured from: “Ravenmoor Castle”, castle",
        "Looking for: café",
        "Within: 300 m",
        "Asked: how many",
    )


WORDS = "how many nearest to in the of and or not within phone pubs church Kumo Elmwick 3 0 km"
WORDS += " 99999999999 far from north Pennywhistle station wifi italian High Street ' \ud800 ß 東京"
WORDS += " where , ? (near Elmwick) (45.0, -30.0) kinds called a street stars at least is if so"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join) | st.text(max_size=60))
def test_any_text_gets_a_valid_query_or_a_message(town, text):
    answer = town.ask(text)
    assert answer.summary
    if answer.status == "ok":
        assert str(parse_query(answer.query)) == answer.query


def test_a_name_is_the_venue_that_is_meant_and_no_mere_word():
    places = [
        {"highway": "bus_stop", "name": "Adler"},
        {"tourism": "hotel", "name": "Hotel Adler", "phone": "1"},
        {"tourism": "museum", "name": "Kunstmuseum Hotel", "wheelchair": "no"},
        {"amenity": "bar", "name": "Little Garden", "phone": "2"},
        {"shop": "deli", "name": "American Deli", "phone": "3"},
        {"shop": "tyres", "name": "Express Oil Change & Tyre Engineers Ltd", "phone": "4"},
        {"amenity": "bar", "name": "Mate"},
        {"leisure": "slipway", "name": "Prairie Creek Boat Ramp & Dock"},
        {"amenity": "fast_food", "name": "Hesburger"},
    ]
    with osmium.SimpleWriter("map.osm.pbf") as writer:
        for number, tags in enumerate(places, 1):
            writer.add_node(Node(id=number, location=(9 + number / 100, 47), tags=tags))
    with Map("map.osm.pbf") as atlas:
        assert atlas.ask("phone number of the Adler").answer == ["1"]
        assert atlas.ask("Ist das Kunstmuseum rollstuhlgerecht?").answer == ["no"]
        assert atlas.ask("How many bars are there, mate?").answer == 2
        assert atlas.ask("Where is mate?").answer == [[47, 9.07]]
        names = "little garden", "American Deli", "Express Oil Change & Tyre Enginers Ltd"
        assert [atlas.ask(f"phone for {name}").answer for name in names] == [["2"], ["3"], ["4"]]
        assert atlas.ask("where is the Prairi Creek Boat Ramp & Dock").answer == [[47, 9.08]]
        assert atlas.ask("how many Hesburgers are there?").answer == 1
        assert atlas.ask("what's the phone number of quick stop").status == "failed"
