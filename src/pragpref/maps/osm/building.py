"""Writing an extract's index: one SQLite file, with postings for tags and an R*-tree."""

import json
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import shapely

from pragpref.files.writing import always, writing
from pragpref.maps.osm.extract import OsmObject

FORMAT = 2  # An index of any other format is built again from its extract.
ANY_VALUE = "*"

_BATCH = 2_000
_STEP_DEGREES, _MOST_STEPS = 0.0002, 500  # A step is about 20 m.
_TABLES = f"""
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE objects (id INTEGER PRIMARY KEY, ref TEXT, tags TEXT, shape BLOB);
CREATE INDEX objects_by_ref ON objects (ref);
CREATE TABLE postings (key TEXT, value TEXT, ids BLOB, PRIMARY KEY (key, value)) WITHOUT ROWID;
CREATE VIRTUAL TABLE boxes USING rtree(id, west, east, south, north);
CREATE TABLE arrays (name TEXT PRIMARY KEY, content BLOB);
"""


def values_in(tag_value: str) -> list[str]:
    """An OSM value may be a list with semicolons."""
    return [value for each in tag_value.split(";") if (value := each.strip())]


def write_index(
    objects: Iterable[OsmObject], path: Path, stamp: bytes, on_progress: Callable[[int], None]
) -> None:
    """Index the objects, numbered from 0, reporting how many are done. `stamp` marks the source."""
    postings: dict[tuple[str, str], array[int]] = defaultdict(partial(array, "i"))
    arrays: dict[str, bytearray] = defaultdict(bytearray, stamp=bytearray(stamp))
    stream, done = iter(objects), 0
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path, always) as draft, closing(sqlite3.connect(draft)) as database:
        database.executescript(_TABLES)
        while batch := list(islice(stream, _BATCH)):
            for number, each in enumerate(batch, done):
                for key, value in each.tags.items():
                    for form in {ANY_VALUE, value, *(values_in(value) if ";" in value else ())}:
                        postings[key, form].append(number)
            _add(database, batch, done, arrays)
            on_progress(done := done + len(batch))
        rows = ((*tag, ids.tobytes()) for tag, ids in sorted(postings.items()))
        database.executemany("INSERT INTO postings VALUES (?, ?, ?)", rows)
        database.executemany("INSERT INTO arrays VALUES (?, ?)", arrays.items())
        database.commit()


def _add(
    database: sqlite3.Connection, batch: list[OsmObject], first: int, arrays: dict[str, bytearray]
) -> None:
    ids = range(first, first + len(batch))
    shapes = np.array([each.shape for each in batch])
    refs, tags = (each.ref for each in batch), (json.dumps(each.tags) for each in batch)
    rows = zip(ids, refs, tags, shapely.to_wkb(shapes), strict=True)
    database.executemany("INSERT INTO objects VALUES (?, ?, ?, ?)", rows)
    boxes = zip(ids, *shapely.bounds(shapes)[:, [0, 2, 1, 3]].T.tolist(), strict=True)
    database.executemany("INSERT INTO boxes VALUES (?, ?, ?, ?, ?)", boxes)

    dimensions = shapely.get_dimensions(shapes)
    lines = dimensions == 1
    points = shapely.centroid(shapes)
    points[lines] = shapely.line_interpolate_point(shapes[lines], 0.5, normalized=True)
    # A straight street or river may have no node for a long way.
    sites, lengths = points.copy(), shapely.length(shapes)
    long = lines & (lengths > 0)
    steps = np.maximum(lengths[long] / _MOST_STEPS, _STEP_DEGREES)
    sites[long] = shapely.segmentize(shapes[long], steps)
    arrays["dimensions"] += dimensions.astype(np.int8).tobytes()
    arrays["points"] += shapely.get_coordinates(points).tobytes()
    arrays["sites"] += shapely.get_coordinates(sites).tobytes()
    arrays["site_counts"] += shapely.get_num_coordinates(sites).astype(np.int32).tobytes()
