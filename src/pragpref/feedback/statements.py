"""A parse as plain statements that a person can judge (Lawrence 2019, part 3)."""

from collections.abc import Iterable
from dataclasses import dataclass

from pragpref.core.errors import InputError
from pragpref.core.parse import Mention, Parse
from pragpref.core.schema import Feature, Schema

_ANY_TYPE = {
    "matters": "{label} matters to you",
    "indifferent": "you don't care about {label}",
}
_WORDING = {
    "number": {"more": "you want a higher {label}", "less": "you want a lower {label}"},
    "boolean": {"more": "you want {label}", "less": "you don't want {label}"},
    "category": {"more": "you like a certain {label}", "less": "you dislike a certain {label}"},
}
_TOWARD = "you want the {label} to be nearer to {value}"
_OF_A_VALUE = {
    "more": "you want the {label} to be {value}",
    "less": "you don't want the {label} to be {value}",
    "matters": "it matters to you whether the {label} is {value}",
    "indifferent": "you don't care whether the {label} is {value}",
}


@dataclass(frozen=True)
class Statement:
    """A sentence, and the decision behind it: the parse's `mentions` of one `feature`."""

    text: str
    feature: str
    mentions: tuple[Mention, ...]


def statements(parse: Parse, schema: Schema, *, own: bool = True) -> list[Statement]:
    """One statement per feature, in the schema's order. Silence is a decision too.

    Args:
        parse: What a parser made of a text.
        schema: The parser's features.
        own: Whether the reader wrote the text ("you want"), or someone else did ("they want").

    Raises:
        InputError: The parse failed.
    """
    if parse.status == "failed":
        raise InputError(f"a failed parse makes no statements: {parse.error}")
    said: dict[str, list[Mention]] = {name: [] for name in schema.names}
    for mention in parse.mentions:
        checked = mention.checked(schema)
        said[checked.feature].append(checked)
    return [
        Statement(
            _sentence(feature, said[feature.name], own), feature.name, tuple(said[feature.name])
        )
        for feature in schema.features
    ]


def gist(mentions: Iterable[Mention], feature: str) -> set[tuple[str, str | None]]:
    """What a feature's statement says. Quotes, strengths and amounts are not put to the person."""
    return {(mention.stance, mention.value) for mention in mentions if mention.feature == feature}


def _sentence(feature: Feature, mentions: list[Mention], own: bool) -> str:
    clauses = dict.fromkeys(_clause(feature, mention, own) for mention in mentions)
    sentence = ", and ".join(clauses) or f"{feature.label} wasn't mentioned"
    return sentence[0].upper() + sentence[1:]


def _clause(feature: Feature, mention: Mention, own: bool) -> str:
    value = mention.value
    wording = _OF_A_VALUE if mention.value else _ANY_TYPE | _WORDING[feature.type]
    clause = wording[mention.stance]
    if feature.ordered and not mention.value and mention.stance in ("more", "less"):
        clause, value = _TOWARD, feature.values[-1 if mention.stance == "more" else 0]
    if not own:
        clause = clause.replace("to you", "to them").replace("you ", "they ")
    return clause.format(label=feature.label, value=value)
