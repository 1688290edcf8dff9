"""An indexed query, and a whole warm question, against scanning Liechtenstein with osmium.

    python -m benchmarks.maps.speed

The scan is as quick as osmium allows: it filters tags in C++, and keeps locations and assembles
areas only for the questions that need them. Times are CPU seconds, the best of a few.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import osmium
import shapely

from pragpref.datasets.downloads import data_file
from pragpref.maps import Map
from pragpref.maps.answers import same_answer
from pragpref.maps.osm.geometry import metres_to_nearest

TARGETS = {"query": 50, "question": 10}


def tagged(path: Path, *tags: tuple[str, str]) -> list[dict[str, str]]:
    reader = osmium.FileProcessor(path).with_filter(osmium.filter.TagFilter(*tags))
    return [dict(each.tags) for each in reader]


def shaped(path: Path, *tags: tuple[str, str]) -> list[tuple[dict[str, str], shapely.Geometry]]:
    wanted, factory, found = osmium.filter.TagFilter(*tags), osmium.geom.WKBFactory(), []
    each: Any
    for each in osmium.FileProcessor(path).with_areas(wanted).with_filter(wanted):
        if each.is_node():
            found.append((dict(each.tags), shapely.Point(each.lon, each.lat)))
        elif each.is_area():
            found.append((dict(each.tags), shapely.from_wkb(factory.create_multipolygon(each))))
    return found


def inside(path: Path, area: str, key: str, value: str) -> int:
    objects = shaped(path, ("name", area), (key, value))
    outline = next(s for tags, s in objects if tags.get("boundary") and tags["name"] == area)
    return sum(outline.contains(s.centroid) for tags, s in objects if tags.get(key) == value)


def near(path: Path, name: str, key: str, value: str, metres: int, top: int | None) -> list[str]:
    objects = shaped(path, ("name", name), (key, value))
    centre = next(s for tags, s in objects if tags.get("historic") and tags["name"] == name)
    found = [(tags, s.centroid.coords[0]) for tags, s in objects if tags.get(key) == value]
    away = metres_to_nearest(np.array([at for _, at in found]), np.array(centre.centroid.coords))
    nearest = [found[at][0] for at in away.argsort()[:top] if away[at] <= metres]
    return [tags["name"] for tags in nearest if "name" in tags]


SCANS: dict[str, Callable[[Path], object]] = {
    "how many pharmacies are there?": lambda path: len(tagged(path, ("amenity", "pharmacy"))),
    "phone number for Hotel Kulm": lambda path: [
        tags["phone"] for tags in tagged(path, ("name", "Hotel Kulm")) if "phone" in tags
    ],
    "how many restaurants are in Schaan?": lambda path: inside(
        path, "Schaan", "amenity", "restaurant"
    ),
    "nearest pub to Burg Gutenberg": lambda path: near(
        path, "Burg Gutenberg", "amenity", "pub", 80_000, 1
    ),
    "cafés within 600 m of Schloss Vaduz": lambda path: near(
        path, "Schloss Vaduz", "amenity", "cafe", 600, None
    ),
}


def seconds(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def main() -> int:
    path, misses = data_file("maps/liechtenstein.osm.pbf"), 0
    with Map(path) as atlas:
        for question, scan in SCANS.items():
            answer = atlas.ask(question)
            assert same_answer(answer.answer, scan(path)), question
            scanning = seconds(partial(scan, path), 3)
            times = {
                "query": seconds(partial(atlas.run, str(answer.query)), 20),
                "question": seconds(partial(atlas.ask, question), 20),
            }
            told = (
                f"{name} {1e3 * each:.2f} ms ({scanning / each:,.0f}x)"
                for name, each in times.items()
            )
            print(f"{question}\n  scan {1e3 * scanning:.0f} ms, {', '.join(told)}")
            misses += sum(scanning / times[name] < target for name, target in TARGETS.items())
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
