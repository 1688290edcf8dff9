"""A parse as a sequence of tokens: one decision for each feature."""

import hashlib

from pragpref.core.parse import Stance, Stances
from pragpref.core.schema import Schema

# None is silence. Saved parsers depend on this order.
DECISIONS: tuple[Stance | None, ...] = (None, "more", "less", "matters", "indifferent")


def decisions_of(stances: Stances, schema: Schema) -> list[int]:
    """Each feature's position in DECISIONS."""
    return [DECISIONS.index(stances.get(name)) for name in schema.names]


def digest(text: str) -> int:
    """A stable number for a text, whatever its case and spacing."""
    words = " ".join(text.casefold().split())
    return int.from_bytes(hashlib.sha256(words.encode(errors="replace")).digest()[:7])
