"""An indexed extract. It is built at first use, and kept in the cache until the extract changes."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from pragpref.core.errors import InputError, PragprefError
from pragpref.files.resources import DATA, Folders
from pragpref.maps.osm.building import ANY_VALUE, FORMAT, write_index
from pragpref.maps.osm.extract import read_objects
from pragpref.maps.osm.geometry import Box, Points, box_around

Ids = NDArray[np.int32]

DEMO = "demo"
ID_KEY = "@id"  # Selects one object, such as `way/42`, as if it were a tag.
NO_IDS: Ids = np.empty(0, np.int32)


class Place(NamedTuple):
    """An object of the map: `ref` is as in `way/42`, and the point is an area's centroid."""

    ref: str
    tags: dict[str, str]
    lat: float
    lon: float


class MapIndex:
    """The objects of an extract, by tag and by position. They are numbered from 0.

    Args:
        extract: An OpenStreetMap file, or "demo" for the made-up town.
        cache_dir: Where indexes are kept, if not in the usual cache.
        on_progress: Called with the number of objects read, while the index is built.

    Attributes:
        points: Each object's point: a node's own, a line's middle, or an area's centroid.
        dimensions: 0 for a point, 1 for a line and 2 for an area.

    Raises:
        InputError: The extract is missing, damaged or too large.
    """

    def __init__(
        self,
        extract: str | Path,
        cache_dir: Path | None = None,
        on_progress: Callable[[int], None] = lambda done: None,
    ) -> None:
        source = DATA / "maps" / "demo.osm.pbf" if extract == DEMO else Path(extract)
        if not source.is_file():
            raise InputError(f"no such file; give an .osm.pbf extract, or {DEMO}", source=source)
        name = hashlib.sha256(bytes(source.resolve())).hexdigest()[:24]
        self.path = (cache_dir or Folders().cache_dir).expanduser() / "maps" / f"{name}.sqlite"
        stamp = f"{source.stat().st_size} {source.stat().st_mtime_ns}".encode()
        if not self._open(stamp):
            try:
                write_index(read_objects(source), self.path, stamp, on_progress)
            except sqlite3.Error as error:
                raise PragprefError(f"cannot write the index {self.path}: {error}") from None
            if not self._open(stamp):
                raise PragprefError(f"cannot read the index {self.path}")
        self.box = box_around(self.points)
        self.outline = lru_cache(maxsize=64)(self._outline)

    def tagged(self, key: str, value: str = ANY_VALUE) -> Ids:
        """The objects that have this value, alone or in a list, in order."""
        if key == ID_KEY:
            rows = self._rows("SELECT id FROM objects WHERE ref = ? ORDER BY id", value)
            return np.array(rows, np.int32).ravel()
        rows = self._rows("SELECT ids FROM postings WHERE key = ? AND value = ?", key, value)
        return np.frombuffer(rows[0][0], np.int32) if rows else NO_IDS

    def values(self, key: str) -> list[str]:
        """Every value that the key has."""
        rows = self._rows("SELECT value FROM postings WHERE key = ? AND value != '*'", key)
        return [value for (value,) in rows]

    def coded_tags(self) -> list[tuple[str, str]]:
        """The keys and values whose value is a code such as `underground`, and not free text."""
        return self._rows("SELECT key, value FROM postings WHERE value NOT GLOB '*[^a-z_]*'")

    def touching(self, box: Box) -> Ids:
        """The objects whose bounding boxes meet this one, in order."""
        sql = "SELECT id FROM boxes WHERE east >= ? AND north >= ? AND west <= ? AND south <= ?"
        return np.sort(np.array(self._rows(sql, *box), np.int32).ravel())

    def places(self, ids: Ids) -> list[Place]:
        rows, points = self._objects("ref, tags", ids.tolist()), self.points[ids].round(7).tolist()
        return [
            Place(ref, json.loads(tags), lat, lon)
            for (ref, tags), (lon, lat) in zip(rows, points, strict=True)
        ]

    def shapes(self, ids: Iterable[int]) -> Any:
        return shapely.from_wkb([shape for (shape,) in self._objects("shape", list(map(int, ids)))])

    def sites(self, ids: Ids) -> tuple[Points, NDArray[np.int64]]:
        """The points that distances are measured from, and where each object's begin.

        They are points all along a line, or any other object's one point.
        """
        counts = self._site_counts[ids]
        starts = np.cumsum(counts) - counts
        shift = np.repeat(self._site_starts[ids] - starts, counts)
        return self._sites[np.arange(len(shift)) + shift], starts

    def close(self) -> None:
        self._database.close()

    def _outline(self, ids: tuple[int, ...]) -> BaseGeometry:
        """The union of these areas, prepared for tests of containment."""
        union = shapely.union_all(shapely.make_valid(self.shapes(ids)))
        shapely.prepare(union)
        return union

    def _objects(self, columns: str, ids: list[int]) -> list[Any]:
        sql = (
            f"SELECT {columns} FROM json_each(?) AS asked JOIN objects ON objects.id = asked.value"
        )
        return self._rows(f"{sql} ORDER BY asked.key", json.dumps(ids))

    def _rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(sql, values).fetchall()
        except UnicodeEncodeError:  # No tag holds half a surrogate pair.
            return []
        except sqlite3.Error as error:
            cause = f"the index is damaged ({error}); delete it, and it will be built again"
            raise InputError(cause, source=self.path) from None

    def _open(self, stamp: bytes) -> bool:
        """False if the index is missing, stale, unreadable or of another format."""
        with suppress(sqlite3.Error, KeyError, ValueError):
            address = f"{self.path.resolve().as_uri()}?immutable=1&mode=ro"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            if self._database.execute("PRAGMA user_version").fetchone() == (FORMAT,):
                arrays = dict(self._database.execute("SELECT name, content FROM arrays"))
                self.dimensions = np.frombuffer(arrays["dimensions"], np.int8)
                self.points: Points = np.frombuffer(arrays["points"]).reshape(-1, 2)
                self._sites = np.frombuffer(arrays["sites"]).reshape(-1, 2)
                self._site_counts = np.frombuffer(arrays["site_counts"], np.int32)
                self._site_starts = np.cumsum(self._site_counts) - self._site_counts
                if arrays["stamp"] == stamp:
                    return True
            self.close()
        return False
