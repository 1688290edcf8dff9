"""How many model-written questions the packaged parser answers rightly.

    python -m benchmarks.maps.questions [monaco|liechtenstein] [--misses]

Both sets guard against regressions; `benchmarks.maps.nlmaps` has people's own questions. A question
whose query is null is right only if it is refused.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from pragpref.datasets.downloads import data_file
from pragpref.maps.answers import same_answer
from pragpref.maps.asking import Map
from pragpref.maps.language.terms import parse_query, term
from pragpref.maps.words.text import folded_words, language_of

TARGET = 0.95


def expected(atlas: Map, query: str) -> object:
    """Places that have no names are given by their positions."""
    answer, parsed = atlas.run(query), parse_query(query)
    if answer == [] and (names := term("findkey", "name")) in parsed.walk():
        return atlas.run(str(parsed.replaced(names, term("latlong"))))
    return answer


def main(name: str = "monaco", *flags: str) -> int:
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = list(map(json.loads, lines))
    outcomes: dict[str, Counter[str]] = {}
    with Map(data_file(f"maps/{name}.osm.pbf")) as atlas:
        for row, answer in zip(rows, atlas.ask_many(row["text"] for row in rows), strict=True):
            gold = row["query"] and expected(atlas, row["query"])
            if answer.status == "failed":
                outcome = "refused" if row["query"] else "right"
            else:
                outcome = "right" if row["query"] and same_answer(answer.answer, gold) else "wrong"
            group: str = language_of(folded_words(row["text"])) if row["query"] else "unanswerable"
            for key in ("all", group):
                outcomes.setdefault(key, Counter())[outcome] += 1
            if outcome != "right" and "--misses" in flags:
                print(f"{outcome}: {row['text']}\n  {answer.query}\n  {answer.summary[:150]}")
    for group, counts in outcomes.items():
        told = ", ".join(f"{counts[each]} {each}" for each in ("right", "refused", "wrong"))
        print(f"{group}: {counts['right'] / counts.total():.1%} of {counts.total()} ({told})")
    return int(outcomes["all"]["right"] < TARGET * len(rows))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
