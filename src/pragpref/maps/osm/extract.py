"""The tagged objects of an extract, each with its shape, as osmium reads them."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import osmium
import shapely
from osmium.osm import mutable
from shapely.geometry.base import BaseGeometry

from pragpref.core.errors import InputError

MAX_FILE_BYTES = 500_000_000
MAX_OBJECTS = 20_000_000
# A file whose objects are out of order is sorted in memory.
MAX_UNSORTED_OBJECTS = 5_000_000
# The keys that say what kind of venue a place is.
KIND_KEYS = ("amenity", "shop", "tourism", "leisure", "historic", "craft", "office", "healthcare")

_SMALLER = "cut out a city or a region, as `osmium extract` does"
_HISTORY = "this is a history or change file, not a map; `osmium time-filter` makes a map of one"
_NO_NODES = "its ways lack their nodes; end an Overpass query with `(._;>;); out;`"
# A closed way with a linear key is a loop, unless it also has an area's key or says area=yes.
_LINEAR_KEYS = {"highway", "barrier", "railway", "waterway"}
_AREA_KEYS = {*KIND_KEYS, "building", "landuse", "natural", "place", "boundary", "aeroway"}
# What a disused place no longer is. A disused castle is still historic.
_ACTIVE_KEYS = {*KIND_KEYS, "railway", "aeroway", "aerialway", "emergency", "sport", "cuisine"}
_ACTIVE_KEYS -= {"historic"}


class OsmObject(NamedTuple):
    """`ref` is as in `way/42`. A relation that encloses nothing is a point amid its members."""

    ref: str
    tags: dict[str, str]
    shape: BaseGeometry


def read_objects(path: Path) -> Iterator[OsmObject]:
    """Every tagged node, way and relation of which the extract locates some part.

    Raises:
        InputError: The file is damaged, is not an extract, holds history, or is too large.
    """
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        cause = f"it has {size / 1e6:,.0f} MB, and the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB"
        raise InputError(f"{cause}: {_SMALLER}", source=path)
    count = 0
    try:
        with TemporaryDirectory() as folder:
            for count, each in enumerate(_objects(path, Path(folder)), 1):
                if count > MAX_OBJECTS:
                    cause = f"it has over {MAX_OBJECTS:,} objects: {_SMALLER}"
                    raise InputError(cause, source=path)
                yield each._replace(tags=_with_lifecycle_prefix(each.tags))
    except (RuntimeError, UnicodeError, IndexError) as error:
        advice = "download it again, as PBF or plain XML"
        cause = f"this is not a whole OpenStreetMap extract ({error}); {advice}"
        raise InputError(cause, source=path) from None
    if not count:
        raise InputError("this extract holds no tagged object", source=path)


def _sorted_file(path: Path, folder: Path) -> osmium.io.File:
    """The extract with nodes first, then ways, then relations, each by id, as osmium needs them.

    Overpass and editors write other orders. Such a file is copied into `folder`.
    """
    suffixes = "".join(path.suffixes[-2:]).lower()
    if ".osh" in suffixes or ".osc" in suffixes:
        raise InputError(_HISTORY, source=path)
    xml = next((end for end in ("osm", "xml", "bz2", "gz") if suffixes.endswith(end)), None)
    form = {None: "pbf", "bz2": "osm.bz2", "gz": "osm.gz"}.get(xml, "osm")
    # osmium would hand a relative name such as `http:x` to curl, and read `-` as standard input.
    file = osmium.io.File(str(path.resolve()), form)
    header = osmium.FileProcessor(file).header
    if header.has_multiple_object_versions:
        raise InputError(_HISTORY, source=path)
    if header.get("sorting") == "Type_then_ID" or _is_sorted(file):
        return file

    # Overpass repeats an object without its tags, where another object refers to it.
    copies: dict[tuple[int, int], Any] = {}
    each: Any
    for each in osmium.FileProcessor(file):
        earlier = copies.get(place := _sort_key(each))
        if not each.visible or (earlier and 0 < earlier.version != each.version > 0):
            raise InputError(_HISTORY, source=path)
        if not earlier or each.tags:
            copies[place] = _copy_of(each)
        if len(copies) > MAX_UNSORTED_OBJECTS:
            cause = f"over {MAX_UNSORTED_OBJECTS:,} objects are out of order: run `osmium sort`"
            raise InputError(cause, source=path)
    with osmium.SimpleWriter(str(folder / "sorted.osm.pbf")) as writer:
        for place in sorted(copies):
            writer.add(copies[place])
    return osmium.io.File(str(folder / "sorted.osm.pbf"))


def _positive(number: int) -> int:
    """Editors give new objects negative ids, for which osmium keeps no locations."""
    return number if number >= 0 else 2**40 - number


def _sort_key(each: Any) -> tuple[int, int]:
    return "nwr".index(each.type_str()), _positive(each.id)


def _is_sorted(file: osmium.io.File) -> bool:
    keys = (each.id >= 0 and _sort_key(each) for each in osmium.FileProcessor(file))
    return all(first and second and first < second for first, second in pairwise(keys))


def _copy_of(each: Any) -> Any:
    """osmium reuses an object's memory as soon as the next is read."""
    shared = {"id": _positive(each.id), "version": each.version, "tags": dict(each.tags)}
    if each.is_node():
        location = (each.lon, each.lat) if each.location.valid() else None
        return mutable.Node(location=location, **shared)
    if each.is_way():
        return mutable.Way(nodes=[_positive(node.ref) for node in each.nodes], **shared)
    members = [(member.type, _positive(member.ref), member.role) for member in each.members]
    return mutable.Relation(members=members, **shared)


def _with_lifecycle_prefix(tags: dict[str, str]) -> dict[str, str]:
    """A pub with `disused=yes` becomes `disused:amenity=pub`, so that it is no pub."""
    state = next((key for key in ("disused", "abandoned") if tags.get(key) == "yes"), None)
    if not state:
        return tags
    return {f"{state}:{key}" if key in _ACTIVE_KEYS else key: value for key, value in tags.items()}


def _objects(path: Path, folder: Path) -> Iterator[OsmObject]:
    file = _sorted_file(path, folder)
    relations = _relations(file)
    wanted = {member for _, members in relations.values() for member in members}
    centres: dict[tuple[str, int], Any] = {}

    reader = osmium.FileProcessor(file).with_areas()
    tagged = osmium.filter.EmptyTagFilter()
    tagged.enable_for(osmium.osm.NODE | osmium.osm.AREA)
    reader.with_filter(tagged)
    factory = osmium.geom.WKBFactory()
    is_way_located: set[bool] = set()
    each: Any
    for each in reader:
        if each.is_node() and each.location.valid():
            yield OsmObject(f"node/{each.id}", dict(each.tags), shapely.Point(each.lon, each.lat))
        elif each.is_way():
            points = _way_points(each, factory)
            is_way_located.add(len(points) > 0)
            if len(points) and ("w", each.id) in wanted:
                centres["w", each.id] = points.mean(0)
            if len(points) and each.tags:
                yield OsmObject(f"way/{each.id}", tags := dict(each.tags), _way_shape(points, tags))
        elif each.is_area() and not each.from_way() and each.num_rings()[0]:
            shape = shapely.from_wkb(factory.create_multipolygon(each))
            if relation := relations.pop(each.orig_id(), None):
                yield OsmObject(f"relation/{each.orig_id()}", relation[0], shape)

    if is_way_located == {False}:
        raise InputError(_NO_NODES, source=path)
    centres |= _node_points(reader, [ref for kind, ref in wanted if kind == "n"])
    for number, (tags, members) in relations.items():
        if found := [centres[member] for member in members if member in centres]:
            yield OsmObject(f"relation/{number}", tags, shapely.Point(np.mean(found, 0)))


def _relations(file: osmium.io.File) -> dict[int, tuple[dict[str, str], list[tuple[str, int]]]]:
    """By id, each tagged relation's tags and members."""
    relations: Any = osmium.FileProcessor(file, osmium.osm.RELATION)
    return {
        each.id: (dict(each.tags), [(member.type, member.ref) for member in each.members])
        for each in relations
        if each.tags
    }


def _way_points(way: Any, factory: osmium.geom.WKBFactory) -> Any:
    try:
        return shapely.get_coordinates(shapely.from_wkb(factory.create_linestring(way)))
    except (osmium.InvalidLocationError, RuntimeError):  # The extract's edge cuts the way.
        return np.array([(node.lon, node.lat) for node in way.nodes if node.location.valid()])


def _way_shape(points: Any, tags: dict[str, str]) -> BaseGeometry:
    if len(points) == 1:
        return shapely.Point(points[0])
    is_closed = len(points) > 3 and (points[0] == points[-1]).all()
    is_loop = tags.keys() & _LINEAR_KEYS and not tags.keys() & _AREA_KEYS
    is_area = is_closed and tags.get("area", "no" if is_loop else "yes") != "no"
    return shapely.polygons(points) if is_area else shapely.linestrings(points)


def _node_points(reader: Any, refs: list[int]) -> dict[tuple[str, int], Any]:
    points = {}
    for ref in refs:
        try:
            location = reader.node_location_storage.get(ref)
        except KeyError:
            continue
        if location.valid():
            points["n", ref] = location.lon, location.lat
    return points
