import bz2
import gzip
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import osmium
import pytest

from pragpref import InputError
from pragpref.files.resources import DATA
from pragpref.maps import Map
from pragpref.maps.osm import extract
from pragpref.maps.osm.index import MapIndex
from scripts.make_demo_map import Town, elmwick

HERE = Path(__file__).parent
DEMO = DATA / "maps/demo.osm.pbf"


def builds(path):
    """Whether opening the map had to index it."""
    progress = []
    MapIndex(path, on_progress=progress.append).close()
    return bool(progress)


def test_the_demo_map_is_the_scripts():
    elmwick().write(Path("made.osm.pbf"))
    assert list(extract.read_objects(Path("made.osm.pbf"))) == list(extract.read_objects(DEMO))


def test_nodes_ways_and_relations_get_their_shapes():
    shapes = {
        (o.tags.get("name"), o.ref.split("/")[0]): o.shape for o in extract.read_objects(DEMO)
    }
    [castle] = shapes["Ravenmoor Castle", "relation"].geoms
    assert len(castle.interiors) == 1
    assert shapes["Elmwick", "relation"].contains(shapes["Larkspur Green", "way"])
    assert shapes["High Street", "way"].geom_type == "LineString"
    assert shapes["Line 1", "relation"].geom_type == "Point"


def test_what_the_extracts_edge_cuts_is_kept_as_far_as_it_goes():
    town = Town()
    way = town.way([(0, 0), (100, 0), (200, 0)], highway="primary")
    town.relation({way: "outer", 99: "outer"}, type="multipolygon", leisure="park")
    town.relation({98: "outer"}, type="multipolygon", leisure="garden")
    town.nodes.pop()
    town.write(Path("cut.osm.pbf"))
    assert [each.shape.geom_type for each in extract.read_objects(Path("cut.osm.pbf"))] == [
        "LineString",
        "Point",
    ]


def test_it_is_built_once_and_again_if_the_map_or_the_format_changes():
    path = Path(shutil.copy(DEMO, "my map? #1.osm.pbf"))
    assert [builds(path), builds(path)] == [True, False]
    path.write_bytes(DEMO.read_bytes())
    assert builds(path)
    stored = MapIndex(path).path
    with closing(sqlite3.connect(stored)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
        database.execute("PRAGMA user_version = 3")
    assert builds(path)
    stored.write_bytes(b"damaged")
    assert [builds(path), builds(path)] == [True, False]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"<html>Not found</html>",
        DEMO.read_bytes()[:-200],
        DEMO.read_bytes()[:300] + bytes(2000),
    ],
    ids=["empty", "a web page", "cut short", "garbled"],
)
def test_a_damaged_file_is_named_and_leaves_no_index(content):
    Path("bad.osm.pbf").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.osm\.pbf: this is not a whole OpenStreetMap"):
        MapIndex("bad.osm.pbf")
    assert not list(Path("cache/maps").iterdir())


def test_an_index_of_format_1_is_built_again_unasked():
    path = Path(shutil.copy(DEMO, "town.osm.pbf"))
    os.utime(path, ns=(0, 0))  # As when the fixture was made, so that only its format differs.
    shutil.copy(HERE / "index-format-1.sqlite", MapIndex(path).path)
    with Map(path) as town:
        assert town.ask("how many pubs are there").answer == 3


def pubs(path, question="how many pubs are there"):
    with Map(path) as town:
        return town.ask(question).answer


def test_a_fenced_park_is_an_area():
    assert pubs(HERE / "fenced.osm.pbf", "how many pubs are in Green") == 1


@pytest.mark.parametrize(
    ("name", "pack"), [("a.osm", bytes), ("a.osm.bz2", bz2.compress), ("a.OSM.gz", gzip.compress)]
)
def test_xml_is_read_in_any_order_and_without_its_repeats(name, pack):
    xml = """<osm version="0.6">
      <way id="2"><nd ref="1"/><nd ref="2"/><tag k="amenity" v="pub"/></way>
      <way id="-1"><nd ref="-3"/><nd ref="-4"/><tag k="amenity" v="pub"/></way>
      <node id="2" lat="1" lon="1.001"><tag k="amenity" v="pub"/></node>
      <node id="1" lat="1" lon="1"/><node id="2" lat="1" lon="1.001"/>
      <node id="-3" lat="2" lon="2"/><node id="-4" lat="2" lon="2.001"/>
    </osm>"""
    Path(name).write_bytes(pack(xml.encode()))
    assert sorted(pubs(name, "where are the pubs")) == [[1, 1.0005], [1, 1.001], [2, 2.0005]]


@pytest.mark.parametrize("name", ["a.osh.pbf", "a.osm.pbf", "a.osm"])
def test_a_history_file_is_refused_whatever_it_is_called(name):
    with osmium.SimpleWriter(name) as writer:
        for each in osmium.FileProcessor(HERE / "history.osh.pbf"):
            writer.add(each)
    with pytest.raises(InputError, match="history or change file"):
        MapIndex(name)


def test_ways_without_their_nodes_are_not_silently_lost():
    way = '<way id="1"><nd ref="1"/><tag k="amenity" v="pub"/></way>'
    Path("centres.osm").write_text(f'<osm version="0.6">{way}</osm>')
    with pytest.raises(InputError, match="lack their nodes"):
        MapIndex("centres.osm")


def test_a_disused_pub_is_no_pub():
    town = elmwick()
    town.node(0, 9, {"amenity": "pub", "disused": "yes"})
    town.write(Path("town.osm.pbf"))
    assert pubs("town.osm.pbf") == 3


def test_an_oversized_file_is_refused(monkeypatch):
    with Path("planet.osm.pbf").open("wb") as file:
        file.truncate(extract.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 500 MB"):
        MapIndex("planet.osm.pbf")
    monkeypatch.setattr(extract, "MAX_OBJECTS", 10)
    with pytest.raises(InputError, match="over 10 objects"):
        MapIndex(DEMO)
