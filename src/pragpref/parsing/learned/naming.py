"""The lexicon's reading of a text as signals, with how much of the wording it understood."""

from collections.abc import Sequence

import torch
from torch import Tensor

from pragpref.core.parse import Mention, stances_of
from pragpref.parsing.learned.evidence import quoted_share
from pragpref.parsing.learned.tagger import SIGNS
from pragpref.parsing.lexicon.reader import Span

# What each unknown word in a clause leaves of the lexicon's understanding.
_PER_UNKNOWN = 0.5


def named_signals(
    names: Sequence[str], found: Sequence[Mention], clauses: Sequence[str], focus: Tensor
) -> dict[str, Tensor]:
    """[features] signals. Where the lexicon explains the words otherwise, its silence counts."""
    stances = stances_of(found)
    said = [stances.get(name) for name in names]
    named = torch.tensor([float(each is not None) for each in said])
    signs = torch.tensor([SIGNS.get(each or "", 0.0) for each in said])
    amounts = {each.feature for each in found if each.amount is not None}
    quotes = list({mention.quote for mention in found})
    explained = torch.tensor([quoted_share(clause, quotes) for clause in clauses]) @ focus
    return {
        "named": named,
        "named_indifferent": torch.tensor([float(each == "indifferent") for each in said]),
        "named_directed": signs.abs(),
        "named_more": signs,
        "named_amount": torch.tensor([name in amounts for name in names]) * (1 - signs.abs()),
        "others_named": (1 - named) * bool(found),
        "explained_otherwise": (1 - named) * explained,
    }


def understanding(clauses: Sequence[Span], unknown: Sequence[Span]) -> Tensor:
    """[clauses]: 1 where the lexicon knows every word, and near 0 where it misses several."""
    starts = torch.tensor([start for start, _ in unknown], dtype=torch.long)
    first, last = torch.searchsorted(starts, torch.tensor(clauses)).T
    return _PER_UNKNOWN ** (last - first)


def inside(places: Tensor, spans: Sequence[Span]) -> Tensor:
    """Whether each place lies in one of some spans, which are in order and apart."""
    edges = torch.tensor(spans, dtype=torch.long).flatten()
    return torch.searchsorted(edges, places, right=True) % 2 == 1
