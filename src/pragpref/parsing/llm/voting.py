"""One parse, and a confidence per feature, from several samples of an LLM."""

from collections import Counter
from collections.abc import Sequence

from pragpref.core.parse import Mention, Parse
from pragpref.core.schema import Schema


def vote(samples: Sequence[Sequence[Mention]], schema: Schema, backend: str) -> Parse:
    """Per feature, the majority decides the mask, and its commonest reading gives the mentions.

    The confidence is the share of all samples with that reading. An even split counts as relevant,
    because calling a feature irrelevant is the error that augmentation multiplies.
    """
    if len(samples) == 1:
        return Parse.of(samples[0], schema, backend)
    mentions: list[Mention] = []
    confidence = {}
    for name in schema.names:
        said = [[mention for mention in sample if mention.feature == name] for sample in samples]
        readings = [frozenset((each.stance, each.value) for each in sample) for sample in said]
        relevant = [r for r in readings if any(stance != "indifferent" for stance, _ in r)]
        irrelevant = [reading for reading in readings if reading not in relevant]
        majority = relevant if len(relevant) >= len(irrelevant) else irrelevant
        [(winner, votes)] = Counter(majority).most_common(1)
        mentions += said[readings.index(winner)]
        confidence[name] = round(votes / len(samples), 4)
    return Parse.of(mentions, schema, backend, confidence)
