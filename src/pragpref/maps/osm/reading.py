"""The tagged objects of an extract, each with its shape, as osmium reads them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import osmium
import shapely
from shapely.geometry.base import BaseGeometry

from pragpref.core.errors import InputError

MAX_FILE_BYTES = 500_000_000
MAX_OBJECTS = 20_000_000
SMALLER = "cut out a city or a region, as `osmium extract` does"
# A closed way with one of these keys is a loop, unless it says area=yes.
_LINEAR_KEYS = ("highway", "barrier", "railway", "waterway")


class OsmObject(NamedTuple):
    """`ref` is as in `way/42`. A relation that encloses nothing is a point amid its members."""

    ref: str
    tags: dict[str, str]
    shape: BaseGeometry


def read_objects(path: Path) -> Iterator[OsmObject]:
    """Every tagged node, way and relation of which the extract locates some part.

    Raises:
        InputError: The file is damaged, is not an extract, or is too large.
    """
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        cause = f"it has {size / 1e6:,.0f} MB, and the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB"
        raise InputError(f"{cause}: {SMALLER}", source=path)
    count = 0
    try:
        for count, each in enumerate(_objects(path), 1):
            if count > MAX_OBJECTS:
                raise InputError(f"it has over {MAX_OBJECTS:,} objects: {SMALLER}", source=path)
            yield each
    except (RuntimeError, UnicodeError, IndexError) as error:
        cause = f"this is not a whole .osm.pbf extract ({error}); try downloading it again"
        raise InputError(cause, source=path) from None
    if not count:
        raise InputError("this extract holds no tagged object", source=path)


def _objects(path: Path) -> Iterator[OsmObject]:
    # osmium would hand a relative name such as `http:x` to curl, and read `-` as standard input.
    file = osmium.io.File(str(path.resolve()), "osm" if path.suffix == ".osm" else "pbf")
    relations: dict[int, tuple[dict[str, str], list[tuple[str, int]]]] = {}
    each: Any
    for each in osmium.FileProcessor(file, osmium.osm.RELATION):
        if each.tags:
            relations[each.id] = dict(each.tags), [(m.type, m.ref) for m in each.members]
    wanted = {member for _, members in relations.values() for member in members}
    centres: dict[tuple[str, int], Any] = {}

    reader = osmium.FileProcessor(file).with_areas()
    tagged = osmium.filter.EmptyTagFilter()
    tagged.enable_for(osmium.osm.NODE | osmium.osm.AREA)
    reader.with_filter(tagged)
    factory = osmium.geom.WKBFactory()
    for each in reader:
        if each.is_node() and each.location.valid():
            yield OsmObject(f"node/{each.id}", dict(each.tags), shapely.Point(each.lon, each.lat))
        elif each.is_way() and len(points := _way_points(each, factory)):
            if ("w", each.id) in wanted:
                centres["w", each.id] = points.mean(0)
            if tags := dict(each.tags):
                yield OsmObject(f"way/{each.id}", tags, _way_shape(points, tags))
        elif each.is_area() and not each.from_way() and each.num_rings()[0]:
            shape = shapely.from_wkb(factory.create_multipolygon(each))
            if relation := relations.pop(each.orig_id(), None):
                yield OsmObject(f"relation/{each.orig_id()}", relation[0], shape)

    centres |= _node_points(reader, [ref for kind, ref in wanted if kind == "n"])
    for number, (tags, members) in relations.items():
        if found := [centres[member] for member in members if member in centres]:
            yield OsmObject(f"relation/{number}", tags, shapely.Point(np.mean(found, 0)))


def _way_points(way: Any, factory: osmium.geom.WKBFactory) -> Any:
    try:
        return shapely.get_coordinates(shapely.from_wkb(factory.create_linestring(way)))
    except (osmium.InvalidLocationError, RuntimeError):  # The extract's edge cuts the way.
        return np.array([(node.lon, node.lat) for node in way.nodes if node.location.valid()])


def _way_shape(points: Any, tags: dict[str, str]) -> BaseGeometry:
    if len(points) == 1:
        return shapely.Point(points[0])
    is_closed = len(points) > 3 and (points[0] == points[-1]).all()
    usual = "no" if any(key in tags for key in _LINEAR_KEYS) else "yes"
    is_area = is_closed and tags.get("area", usual) != "no"
    return shapely.polygons(points) if is_area else shapely.linestrings(points)


def _node_points(reader: Any, refs: list[int]) -> dict[tuple[str, int], Any]:
    points = {}
    for ref in refs:
        try:
            location = reader.node_location_storage.get(abs(ref))
        except KeyError:
            continue
        if location.valid():
            points["n", ref] = location.lon, location.lat
    return points
