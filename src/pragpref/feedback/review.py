"""Which parses to put before a person, and in what order."""

from pragpref.core.parse import Parse


def certainty(parse: Parse, text: str) -> float:
    """From 0 to 1: the confidence in the parse's weakest decision.

    A backend without confidences is trusted by how much of the text its quotes account for.
    """
    if parse.confidence:
        return min(parse.confidence.values())
    quoted = sum(map(len, {mention.quote for mention in parse.mentions}))
    return min(quoted / max(len(text), 1), 1.0)
