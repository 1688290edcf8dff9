"""The executor against a scan of every object, written apart from it with no index or numpy."""

import math
import random

import pytest

from pragpref.files.resources import DATA
from pragpref.maps.language.terms import HALVES, Term, number_in, parse_query
from pragpref.maps.osm import executor
from pragpref.maps.osm.extract import read_objects
from pragpref.maps.osm.index import MapIndex
from tests.maps.queries import random_query

TAGS = [("amenity", each) for each in ("pub", "cafe", "restaurant", "*", "bench")]
TAGS += [
    ("name", "*"),
    ("cuisine", "pizza"),
    ("shop", "*"),
    ("highway", "primary"),
    ("leisure", "park"),
]


class Thing:
    def __init__(self, tags, shape):
        self.tags, self.shape = tags, shape
        is_line = shape.geom_type == "LineString"
        self.middle = shape.interpolate(0.5, normalized=True) if is_line else shape.centroid
        self.point = self.middle.coords[0]
        step = max(shape.length / 500, 0.0002)
        self.sites = list(shape.segmentize(step).coords) if is_line else [self.point]

    def meets(self, condition):
        if condition.head == "or":
            return any(map(self.meets, condition.terms))
        key, value = condition.strings
        return key in self.tags and value in ("*", *map(str.strip, self.tags[key].split(";")))

    def metres(self, others):
        return min(haversine(a, b) for other in others for a in self.sites for b in other.sites)


def haversine(a, b):
    (x1, y1), (x2, y2) = (map(math.radians, point) for point in (a, b))
    h = math.sin((y2 - y1) / 2) ** 2 + math.cos(y1) * math.cos(y2) * math.sin((x2 - x1) / 2) ** 2
    return 2 * 6_371_008.8 * math.asin(math.sqrt(h))


def first(holder, items):
    return items[: number_in(holder["topx"])] if holder.get("topx") else items


class Scan:
    def __init__(self, path):
        self.things = [Thing(each.tags, each.shape) for each in read_objects(path)]

    def matching(self, holder):
        return [thing for thing in self.things if all(map(thing.meets, holder.terms))]

    def areas(self, holder):
        return [each for each in self.matching(holder["area"]) if each.shape.area]

    def select(self, holder):
        if not holder.get("area"):
            return self.matching(holder["nwr"])
        areas = self.areas(holder)
        if not holder.get("nwr"):
            return areas
        return [
            t
            for t in self.matching(holder["nwr"])
            if any(a.shape.contains(t.middle) for a in areas)
        ]

    def find(self, query):
        half = query.terms[0].head
        body = query.terms[0] if half in HALVES else query
        around = body.get("around")
        centre = self.select(around["center"]) if around else []
        found = self.select(around["search"] if around else body) if centre or not around else []
        if half in HALVES and found:
            corners = [each.point for each in centre or self.things]
            if body.get("area"):
                corners = [
                    c for a in self.areas(body) for c in (a.shape.bounds[:2], a.shape.bounds[2:])
                ]
            axis = half in ("north", "south")
            middle = (min(c[axis] for c in corners) + max(c[axis] for c in corners)) / 2
            found = [t for t in found if (t.point[axis] >= middle) == (half in ("north", "east"))]
        if around:
            away = {thing: thing.metres(centre) for thing in found if thing not in centre}
            near = [thing for thing in away if away[thing] <= number_in(around["maxdist"])]
            found = first(around, sorted(near, key=away.get))
        return found, centre

    def value(self, asked, found):
        if asked.head in ("count", "least"):
            return len(found) if asked.head == "count" else len(found) >= number_in(asked["topx"])
        if asked.head == "latlong":
            return [pytest.approx(thing.point[::-1], abs=1e-6) for thing in first(asked, found)]
        findkey = asked.get("findkey") or asked
        keys = findkey.strings[0], f"contact:{findkey.strings[0]}"
        values = list(filter(None, (t.tags.get(keys[0]) or t.tags.get(keys[1]) for t in found)))
        if asked.head == "nodup":
            values = list(dict.fromkeys(v.strip() for each in values for v in each.split(";")))
        return first(findkey, values)

    def answer(self, query):
        if query.head == "query":
            found = self.find(query)[0]
            values = [self.value(asked, found) for asked in query["qtype"].terms]
            return values if len(values) > 1 else values[0]
        ends = [self.find(each) for each in query.terms if each.head == "query"]
        found, centre = (ends[1][0], ends[0][0]) if len(ends) == 2 else ends[0]
        if not (found and centre):
            return None
        metres = min(thing.metres(centre) for thing in found)
        if query.get("for"):
            return (metres <= 1000) == (query["for"].strings == ["walk"])
        return pytest.approx(metres / (1609.344 if Term("mi") in query.walk() else 1000), abs=6e-4)


def agree(path, index, tags, areas, count):
    scan, rng, answered = Scan(path), random.Random(0), 0
    for _ in range(count):
        query = random_query(rng, tags, areas)
        result = executor.execute(query, index)
        assert result.answer == scan.answer(query), str(query)
        answered += not result.is_empty
    assert answered > count / 3


@pytest.mark.parametrize("few", [0, 2_000], ids=["with the R*-tree", "without it"])
def test_it_agrees_with_a_scan(town, monkeypatch, few):
    monkeypatch.setattr(executor, "_FEW", few)
    areas = ["Elmwick", "Elmwick", "Larkspur Green", "Kumo"]
    agree(DATA / "maps/demo.osm.pbf", town.index, TAGS, areas, 250)


def test_it_agrees_with_a_scan_of_a_real_map(data_dir, monkeypatch):
    monkeypatch.setattr(executor, "_FEW", 20)
    path = data_dir / "maps/monaco.osm.pbf"
    tags = [tag for tag in TAGS if tag[1] not in ("*", "primary")] + [("waterway", "*")]
    agree(path, MapIndex(path), tags, ["Fontvieille", "Monte-Carlo", "Monaco"], 30)


def test_and_gives_an_answer_for_each(town):
    kinds = "and(keyval('amenity','pub'),keyval('shop','deli'))"
    assert town.run(f"query(nwr({kinds}),qtype(count))") == [3, 1]
    keys = "findkey(and('stars','phone'))"
    assert town.run(f"query(nwr(keyval('tourism','hotel')),qtype({keys}))") == [
        ["4"],
        ["+1 555 0104"],
    ]


def test_a_query_for_too_many_answers_is_refused_quickly(town):
    groups = ",".join(f"keyval('k{n}',and('a','b','c'))" for n in range(40))
    with pytest.raises(executor.TooManyParts):
        executor.execute(parse_query(f"query(nwr({groups}),qtype(count))"), town.index)
