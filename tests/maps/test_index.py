import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pragpref import InputError
from pragpref.files.resources import DATA
from pragpref.maps.osm import reading
from pragpref.maps.osm.index import MapIndex
from scripts.make_demo_map import Town, elmwick

DEMO = DATA / "maps/demo.osm.pbf"


def builds(path):
    """Whether opening the map had to index it."""
    progress = []
    MapIndex(path, on_progress=progress.append).close()
    return bool(progress)


def test_the_demo_map_is_the_scripts():
    elmwick().write(Path("made.osm.pbf"))
    assert list(reading.read_objects(Path("made.osm.pbf"))) == list(reading.read_objects(DEMO))


def test_nodes_ways_and_relations_get_their_shapes():
    shapes = {
        (o.tags.get("name"), o.ref.split("/")[0]): o.shape for o in reading.read_objects(DEMO)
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
    assert [each.shape.geom_type for each in reading.read_objects(Path("cut.osm.pbf"))] == [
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
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        database.execute("PRAGMA user_version = 2")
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
    with pytest.raises(InputError, match=r"bad\.osm\.pbf: this is not a whole \.osm\.pbf"):
        MapIndex("bad.osm.pbf")
    assert not list(Path("cache/maps").iterdir())


def test_an_oversized_file_is_refused(monkeypatch):
    with Path("planet.osm.pbf").open("wb") as file:
        file.truncate(reading.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 500 MB"):
        MapIndex("planet.osm.pbf")
    monkeypatch.setattr(reading, "MAX_OBJECTS", 10)
    with pytest.raises(InputError, match="over 10 objects"):
        MapIndex(DEMO)
