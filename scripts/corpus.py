"""The model-written reasons that the packaged weights are fitted to, split by schema."""

import random
import re
import zlib
from functools import cache
from pathlib import Path

import yaml

from benchmarks import reasons
from benchmarks.reasons import load_reasons
from benchmarks.reasons.marked import Mark, Marked, load_marked, read_marked
from pragpref.core.parse import Stance
from pragpref.core.schema import Feature, Schema, fold
from pragpref.parsing.learned.segments import sentences
from pragpref.parsing.learned.tagger_inputs import label_of

Domain = tuple[Schema, list[Marked]]
Wordings = dict[Stance, list[str]]

_ONE_IN = 11
_TEMPLATE_SHARES = (4, 4, 1.2, 1.2)
_BETTER = {"more": "+*", "less": "-*", None: "?"}
# The written reasons are mostly indirect. These teach what to make of a feature that is named.
_EITHER: Wordings = {
    "matters": ["{} matters to me", "{} is important", "I looked at the {}", "because of the {}"],
    "indifferent": ["I don't care about {}", "{} doesn't matter", "neutral on {}"],
}
_OF_A_NUMBER: Wordings = {
    "more": ["more {}", "I want a higher {}", "it has the most {}", "I prefer high {}",
             "B's {} is too low", "not enough {}"],
    "less": ["less {}", "I want a lower {}", "it has the lowest {}", "I don't like high {}",
             "B's {} is too high", "too much {}"],
}  # fmt: skip
_OF_A_THING: Wordings = {
    "more": ["{}", "I like {}", "I need {}", "it has {}", "only {}", "A is {}", "B has no {}"],
    "less": ["no {}", "I hate {}", "I don't want {}", "avoid {}", "not {}", "anything but {}"],
}
_OF_A_VALUE: Wordings = {
    "more": ["am liebsten {}", "prefiero {}", "{} de préférence", "就要{}", "I prefer {}", "{}"],
    "less": ["bloß nicht {}", "kein {}", "que no sea {}", "pas {}", "不要{}", "not {}", "no {}"],
}
# Requests, as typed into a search box. The taggers are not trained on these wordings.
_ASKED_OF_A_NUMBER: Wordings = {
    "more": ["I would like the highest {}", "{} of at least 20", "I dislike a low {}",
             "maximum {}", "{} above 5", "the more {} the better", "high {} is important to me",
             "I'm fine with a high {}"],
    "less": ["as little {} as possible", "{} under 40", "try to avoid a high {}", "minimal {}",
             "I'm not a fan of high {}", "reduce the {}", "a low {} matters most",
             "the most important is low {}"],
    "matters": ["{} of 12", "with a {} of about 30", "{} 55", "{} between 10 and 20"],
}  # fmt: skip
_ASKED_OF_A_THING: Wordings = {
    "more": ["slightly prefer {}", "I would like {}", "{} please", "ideally {}", "give me {}",
             "I am okay with {}", "{} is fine", "{} would be my first choice"],
    "less": ["try to avoid {}", "I'm not a fan of {}", "I dislike {}", "never {}", "without {}"],
}  # fmt: skip
_ASKED_OF_EITHER: Wordings = {
    "matters": ["{} counts most", "focus on {}"],
    "indifferent": ["{} irrelevant", "I am neutral about {}", "ignore {}", "no preference on {}"],
}
_BRANDS = ("Harlow", "Pemberton", "Ostrov", "Kettler", "Yamato", "Dunmore", "Falcon", "Lindgren")
_SIBLINGS = ("number of {}", "{} rating", "longest {}", "{} fee", "time for {}")


def corpus() -> tuple[list[Domain], list[Domain]]:
    """The domains that the tagger is trained on, and those kept to calibrate it on."""
    domains = [(schema, [s for row in rows for s in _split(row)]) for schema, rows in load_marked()]
    for schema, rows in load_reasons("development"):
        whole = [
            Marked("en", text, [Mark(0, len(text), k, None, v, "") for k, v in stances.items()])
            for _, text, stances, *_ in rows
        ]
        domains.append((schema, whole))
    # By the name's start, so that "gyms" and "gym_membership" mostly stay on one side.
    kept = [zlib.crc32(schema.name[:3].encode()) % _ONE_IN == 0 for schema, _ in domains]
    return (
        [domain for domain, aside in zip(domains, kept, strict=True) if not aside],
        [domain for domain, aside in zip(domains, kept, strict=True) if aside],
    )


def plain_reasons(schema: Schema, count: int) -> list[Marked]:
    """Texts from templates, which each name up to three features."""
    directed = {"number": _OF_A_NUMBER, "boolean": _OF_A_THING, "category": _OF_A_VALUE}
    return _filled(directed, _EITHER, schema, count)


def accounts(schema: Schema, count: int, languages: set[str], seed: int = 0) -> list[Marked]:
    """Sentences of the kind in which people tell how they chose, from `templates.yaml`."""
    rng, rows = random.Random(f"{schema.name}{seed}"), []
    suited = {
        "filler": schema.features,
        "any": schema.features,
        "judged": [each for each in schema.features if each.better],
        "amounts": [each for each in schema.features if each.type == "number"],
    }
    them = schema.name.split("_")[-1]
    for kind in rng.choices(list(suited), _TEMPLATE_SHARES, k=count):
        language, template = rng.choice([t for t in _templates()[kind] if t[0] in languages])
        features = rng.sample(suited[kind], len(suited[kind]))
        if len(set(re.findall(r"{\d}", template))) <= len(features):
            for number, feature in enumerate(features[:3], start=1):
                template = template.replace(f"|{number}>", f"|{number}{_BETTER[feature.better]}")
                template = re.sub(rf"\|{number}(?=[-+?0])", f"|{feature.name}", template)
            text = template.format("", *map(label_of, features), it=them.rstrip("s"), them=them)
            rows.append(read_marked(f"{language} {text}", schema))
    return rows


def requests(schema: Schema, count: int) -> Domain:
    """Requests about a harder schema, whose features are alike as a table's columns often are.

    Each category becomes a column per value, and a feature gets a sibling that shares its words.
    A category of made-up brands is added, whose values no encoder knows.
    """
    rng, features = random.Random(schema.name), {}
    for each in schema.features:
        about = f"{each.description or label_of(each)}: "
        for value in each.values:
            features[fold(value)] = Feature(name=value, type="boolean", description=about + value)
        if not each.values:
            # A request asks for either direction alike, so neither is the better one.
            features[fold(each.name)] = each.model_copy(update={"better": None})
    sibling = rng.choice(_SIBLINGS).format(label_of(rng.choice(schema.features)))
    features[fold(sibling)] = Feature(name=sibling, type="number")
    if "brand" not in features:
        features["brand"] = Feature(name="brand", type="category", values=rng.sample(_BRANDS, 3))
    groups = {label_of(each): each.values for each in schema.features if each.values}
    groups = dict(list(groups.items())[:1])
    harder = Schema(name=schema.name, features=list(features.values()), exclusive=groups)
    directed = {"number": _ASKED_OF_A_NUMBER, "boolean": _ASKED_OF_A_THING}
    directed["category"] = _ASKED_OF_A_THING
    rows = _filled(directed, _ASKED_OF_EITHER, harder, count)
    for members in harder.exclusive.values():
        first, *rest = rng.sample(members, len(members))
        others = ",".join(f"{each}-" for each in rest)
        rows.append(
            read_marked(f"en [I like {first}|{first}+], [but not the others|{others}]", harder)
        )
    return harder, rows


@cache
def _templates() -> dict[str, list[tuple[str, str]]]:
    """By kind, each template with its language."""
    stored = yaml.safe_load(Path(reasons.__file__).with_name("templates.yaml").read_bytes())
    return {
        kind: [(language, each) for language, many in by_language.items() for each in many]
        for kind, by_language in stored.items()
    }


def _split(row: Marked) -> list[Marked]:
    """A row's sentences, as the parser reads them. Those that share a mark stay together."""
    spans: list[tuple[int, int]] = []
    for start, end in sentences(row.text):
        shared = spans and any(mark.start < start < mark.end for mark in row.marks)
        spans.append((spans.pop()[0] if shared else start, end))
    return [
        Marked(
            row.language,
            row.text[start:end],
            [
                mark._replace(start=mark.start - start, end=mark.end - start)
                for mark in row.marks
                if start <= mark.start < end
            ],
        )
        for start, end in spans
    ]


def _filled(
    directed: dict[str, Wordings], either: Wordings, schema: Schema, count: int
) -> list[Marked]:
    rng = random.Random(schema.name)
    rows = []
    for _ in range(count):
        text, marks, joint = "", [], rng.choice([", ", " and ", ". "])
        for feature in rng.sample(schema.features, min(rng.randint(1, 3), len(schema.features))):
            wordings = either if rng.random() < 0.2 else directed[feature.type]
            stance, value, words = _said(feature, wordings, rng)
            text += joint * bool(text) + words
            marks.append(Mark(len(text) - len(words), len(text), feature.name, value, stance, ""))
        rows.append(Marked("plain", text, marks))
    return rows


def _said(
    feature: Feature, wordings: Wordings, rng: random.Random
) -> tuple[Stance, str | None, str]:
    stance = rng.choice(list(wordings))
    value = rng.choice(feature.values) if feature.values and stance not in _EITHER else None
    return stance, value, rng.choice(wordings[stance]).format(value or label_of(feature))
