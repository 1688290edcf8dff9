"""Schemas and customers' reviews, put together from `aspects.yaml` and `review_domains.yaml`."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from benchmarks import reasons
from benchmarks.reasons.marked import Marked, read_marked
from pragpref.core.schema import Feature, Schema

_ROWS = 30
_CLAUSES = {1: 4, 2: 4, 3: 2, 4: 0.5}  # How often a review has so many.
_ASIDES = 0.25


def reviews(count: int, seed: int) -> Iterator[tuple[Schema, list[Marked]]]:
    """Each schema has some of a domain's aspects. Remarks on the others are its hard negatives."""
    aspects, words = (
        yaml.safe_load(Path(reasons.__file__).with_name(name).read_bytes())
        for name in ("aspects.yaml", "review_domains.yaml")
    )
    rng, domains = random.Random(seed), list(words["domains"].items())
    for number in range(count):
        names, keys = domains[number % len(domains)]
        own = {key: aspects[key] for key in keys.split("; ")}
        writer = _Writer(rng.choice(names.split("; ")), own, words, rng)
        texts = [writer.review() for _ in range(_ROWS)]
        yield writer.schema, [read_marked(f"en {text}", writer.schema) for text in texts]


class _Writer:
    """Draws a schema, and then writes reviews with their marks."""

    def __init__(
        self, name: str, aspects: dict[str, Any], words: dict[str, Any], rng: random.Random
    ) -> None:
        self._aspects, self._words, self._rng = aspects, words, rng
        self._first = next(iter(aspects))
        self._features: dict[str, Feature] = {}
        drawn = rng.sample(list(aspects), rng.randint(3, min(len(aspects), 9)))
        for key in [self._first] * (rng.random() < 0.7) + drawn:
            names = aspects[key]["names"]
            label, description = rng.choice(list(names)), rng.choice(list(names.values()))
            if all(each.name != label for each in self._features.values()):
                feature = Feature(name=label, type="number", description=description)
                self._features[key] = feature
        features = rng.sample(list(self._features.values()), len(self._features))
        self.schema = Schema(name=name, features=features)

    def review(self) -> str:
        (count,) = self._rng.choices(list(_CLAUSES), list(_CLAUSES.values()))
        text = self._clause()
        for _ in range(count - 1):
            text += self._rng.choice(self._words["joints"]) + self._clause()
        return text + self._rng.choice([".", ".", "", "!"])

    def _clause(self) -> str:
        rng, words = self._rng, self._words
        if rng.random() < _ASIDES:
            them = self.schema.name.replace("_", " ")
            it = rng.choice([re.sub("ies$", "y", them).removesuffix("s"), "one"])
            aside = re.sub("{name}", lambda _: self._name(), self._one(words["asides"]))
            return aside.format(it=it, them=them)
        # An aspect with a larger vocabulary comes up more often.
        weights = [len(each["things"]) ** 0.5 for each in self._aspects.values()]
        (key,) = rng.choices(list(self._aspects), weights)
        aspect, chance = self._aspects[key], rng.random()
        thing = self._one(aspect["things"])
        if chance < 0.4:
            remark = self._one(aspect["remarks"])
            before, slot, after = remark.partition("{}")
            if not slot:
                return self._marked(remark, key)
            inner = self._marked(self._one(self._aspects[self._first]["things"]), self._first)
            return self._marked(before, key) + inner + self._marked(after, key)
        if chance < 0.72:
            verdict = self._one(rng.choice([aspect["is"], words["verdicts"]]))
            frame = self._one(words["frames"])
            return self._marked(frame.format(thing=thing, verdict=verdict), key)
        frames = words["reactions"] if chance < 0.82 else aspect["acts"]
        return self._marked(self._one(frames).format(thing), key)

    def _marked(self, words: str, key: str) -> str:
        """The words, marked for the aspect or else a broader one, if the schema has either."""
        feature = self._features.get(key) or self._features.get(self._aspects[key].get("within"))
        return f"[{words}|{feature.name}?]" if feature and len(words.strip()) > 3 else words

    def _name(self) -> str:
        name = "".join(self._one(self._words["syllables"]) for _ in range(self._rng.randint(2, 3)))
        return name.title() + f" {self._one(self._words['suffixes'])}" * (self._rng.random() < 0.5)

    def _one(self, entries: str) -> str:
        return self._rng.choice(entries.split(";")).strip()
