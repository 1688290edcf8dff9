"""How many of people's own questions are answered rightly, refused, or answered wrongly.

    python -m benchmarks.maps.nlmaps [held-out|development] [--misses]

The questions are the 1,500 English training questions of NLmaps, split in half with a fixed seed.
Each is moved to Liechtenstein and to Monaco, by replacing its town, and counts wherever its gold
query finds something. Questions that also name a place get a place of that map, and are counted
apart. Look at the misses of the development half only.
"""

import random
import sys
from collections import Counter, defaultdict

from pragpref.datasets.downloads import data_file
from pragpref.datasets.nlmaps import version_1
from pragpref.experiments.maps.corpus import TargetMap, pairs_of
from pragpref.maps import Map
from pragpref.maps.osm.executor import Part, Result, execute
from pragpref.maps.words.spans import NAME

MAPS = ("liechtenstein", "monaco")
LEAST_RIGHT, MOST_WRONG = 0.75, 0.08
TOWN_ONLY, WITH_PLACE = "naming only a town", "naming a place too"


def same_result(result: Result, other: Result) -> bool:
    """Whether all parts agree, in any order. Names and coordinates of the same places are alike."""

    def content(part: Part) -> tuple[str, str]:
        if part.asked.head == "latlong" or part.asked.strings == ["name"]:
            ids = part.found.ids[: len(part.value) if part.asked.get("topx") else None]
            return "places", repr(sorted(ids.tolist()))
        value = sorted(part.value) if isinstance(part.value, list) else part.value
        return type(value).__name__, repr(value)

    return set(map(content, result.parts)) == set(map(content, other.parts))


def main(half: str = "held-out", *flags: str) -> int:
    rows = version_1()
    random.Random(0).shuffle(rows)
    rows = {"development": rows[:750], "held-out": rows[750:]}[half]
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for name in MAPS:
        with Map(data_file(f"maps/{name}.osm.pbf")) as atlas:
            pairs = TargetMap(atlas.index).moved(pairs_of(row._replace(german="") for row in rows))
            for pair, answer in zip(pairs, atlas.ask_many(p.english for p in pairs), strict=True):
                outcome = "refused"
                if answer.result:
                    is_right = same_result(answer.result, execute(pair.query, atlas.index))
                    outcome = "right" if is_right else "wrong"
                group = WITH_PLACE if NAME in pair.names.values() else TOWN_ONLY
                for key in (group, f"{group}, {name}"):
                    outcomes[key][outcome] += 1
                if outcome != "right" and "--misses" in flags:
                    print(f"{outcome}: {pair.english}\n  gold {pair.query}")
                    print(f"  got  {answer.query}\n  {answer.summary[:150]}")
    for group, counts in sorted(outcomes.items()):
        shares = (f"{counts[e] / counts.total():.1%} {e}" for e in ("right", "refused", "wrong"))
        print(f"{counts.total()} {group}: {', '.join(shares)}")
    counts = outcomes[TOWN_ONLY]
    right, wrong = (counts[each] / counts.total() for each in ("right", "wrong"))
    return int(right < LEAST_RIGHT or wrong > MOST_WRONG)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
