"""Which parses to put before a person, in what order, and what their answers mean."""

from collections.abc import Iterable, Sequence

from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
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


def least_certain_first(
    queries: Iterable[Query], parses: Iterable[Parse]
) -> list[tuple[Query, Parse]]:
    """Each query with its parse, but for those that failed."""
    pairs = [pair for pair in zip(queries, parses, strict=True) if pair[1].status == "ok"]
    return sorted(pairs, key=lambda pair: certainty(pair[1], pair[0].text))


def printable(text: str) -> str:
    """Control characters as escapes, so that a text cannot drive the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def typed_correction(
    answer: str, feature: str, schema: Schema, said: Sequence[Mention] = ()
) -> list[Mention]:
    """The mentions that a typed answer stands for.

    Args:
        answer: Such as `none`, `less`, `more red`, or `more red; less blue`.
        feature: The name of the feature that it corrects.
        schema: The features.
        said: The statement's mentions. An answer that is only about values among them, such as
            `less red` or `none red`, keeps the other values. Any other replaces them all.

    Raises:
        ValueError: The answer is not of that form, or names no value of the feature.
    """
    whole = schema.by_name[feature].find_value(answer.partition(" ")[2])
    parts = [answer] if whole else answer.split(";")
    typed = [_typed(part.strip(), feature, schema) for part in parts]
    values = {value for value, _ in typed}
    is_partial = values <= {each.value for each in said} - {None}
    kept = [each for each in said if is_partial and each.value not in values]
    return kept + [mention for _, mention in typed if mention]


def _typed(answer: str, feature: str, schema: Schema) -> tuple[str | None, Mention | None]:
    """The value that an answer is about, and its mention."""
    word, _, value = answer.partition(" ")
    stance = word.lower()
    if stance == "none":
        return value and _typed(f"matters {value}", feature, schema)[0], None
    if stance not in DECISIONS:
        raise ValueError("that is not one of the answers")
    values = schema.by_name[feature].values
    if value and not values:
        raise ValueError(f"{feature} has no values, so type the stance alone")
    if not (value or schema.by_name[feature].has_direction) and stance in ("more", "less"):
        raise ValueError(f"say of which value, as in: {stance} {values[0]}")
    mention = Mention(feature=feature, stance=stance, value=value or None).checked(schema)
    return mention.value, mention
