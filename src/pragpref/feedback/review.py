"""Which parses to put before a person, in what order, and what their answers mean."""

from collections.abc import Sequence

from pragpref.core.parse import Mention, Parse
from pragpref.core.schema import Schema
from pragpref.parsing.decisions import DECISIONS


def certainty(parse: Parse, text: str) -> float:
    """From 0 to 1: the confidence in the parse's weakest decision.

    A backend without confidences is trusted by how much of the text its quotes account for.
    """
    if parse.confidence:
        return min(parse.confidence.values())
    quoted = sum(map(len, {mention.quote for mention in parse.mentions}))
    return min(quoted / max(len(text), 1), 1.0)


def least_certain_first(texts: Sequence[str], parses: Sequence[Parse]) -> dict[str, Parse]:
    """Each text with its parse, but for those that failed."""
    pairs = [pair for pair in zip(texts, parses, strict=True) if pair[1].status == "ok"]
    return dict(sorted(pairs, key=lambda pair: certainty(pair[1], pair[0])))


def typed_correction(answer: str, feature: str, schema: Schema) -> list[Mention]:
    """The mentions that `none`, `less` or `more red` stands for, or a ValueError."""
    word, _, value = answer.partition(" ")
    stance = word.lower()
    if stance == "none":
        return []
    if stance not in DECISIONS:
        raise ValueError("that is not one of the answers")
    values = schema.by_name[feature].values
    if value and not values:
        raise ValueError(f"{feature} has no values, so type the stance alone")
    if values and not value and stance in ("more", "less"):
        raise ValueError(f"say of which value, as in: {stance} {values[0]}")
    return [Mention(feature=feature, stance=stance, value=value or None).checked(schema)]
