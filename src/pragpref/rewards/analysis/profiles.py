"""Each segment in a few phrases: how its weights, facts and words stand out from everyone's."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from pragpref.core.errors import InputError
from pragpref.rewards.analysis.frames import split_segments
from pragpref.rewards.analysis.open_ends import coded, has_mentions
from pragpref.rewards.analysis.segments import Segment, segments
from pragpref.rewards.analysis.summary import cells
from pragpref.rewards.model import RewardModel
from pragpref.rewards.readable import MIN_SPEAKERS, quotes

_PHRASES = 3
# A share stands out at this many standard errors. Many are tried, so two would let chance through.
_ERRORS = 3.0


def profiles(model: RewardModel, by: str) -> pl.DataFrame:
    """A row per segment: its `people`, their `share`, and its `weights`, `facts` and `words`."""
    everyone, *groups = segments(model, by)
    facts = [_facts(model, fact.name) for fact in model.schema.facts if fact.name != by]
    cited = split_segments(coded([everyone, *groups])) if has_mentions(model) else []
    shares, rows = dict(zip(model.people, everyone.shares, strict=True)), []
    for number, group in enumerate(groups, 1):
        people = group.model.people
        rows.append(
            {
                "segment": group.name,
                "people": len(people),
                "share": sum(shares[person] for person in people),
                "weights": "; ".join(_weights(group.model, model)),
                "facts": _strongest([each for own in facts for each in _traits(people, own)]),
                "words": _strongest(_words(group, cited[number], cited[0])) if cited else "",
            }
        )
    return pl.DataFrame(rows)


def _weights(group: RewardModel, everyone: RewardModel) -> Iterator[str]:
    pairs = list(zip(group.weights(), everyone.weights(), strict=True))
    pairs.sort(key=lambda pair: -abs(pair[0].weight - pair[1].weight) * pair[0].span)
    for own, usual in pairs[:_PHRASES]:
        name, size, _ = cells(own, everyone)
        yield f"{name} {size} (everyone {cells(usual, everyone)[1]})"


def _facts(model: RewardModel, fact: str) -> dict[str, set[str]]:
    """The people who have each value or band of a fact, if it makes any."""
    try:
        groups = segments(model, fact)[1:]
    except InputError:
        return {}
    return {f"{fact.replace('_', ' ')} {name}": set(own.people) for name, own in groups}


def _traits(people: list[str], holders: dict[str, set[str]]) -> Iterator[tuple[float, str]]:
    everyone = sum(map(len, holders.values()))
    for name, own in holders.items():
        share = len(own.intersection(people)) / len(people)
        yield _compared(name, share, len(people), len(own) / everyone, everyone)


def _words(group: Segment, own: pl.DataFrame, usual: pl.DataFrame) -> Iterator[tuple[float, str]]:
    said = quotes(group.model.choices, MIN_SPEAKERS)
    for row, all_ in zip(own.to_dicts(), usual.to_dicts(), strict=True):
        if row["writers"] and row["cited"] is not None:
            name = "cite " + ": ".join(filter(None, [row["feature"], row["value"]]))
            size, text = _compared(
                name, row["cited"], row["writers"], all_["cited"], all_["writers"]
            )
            best = said.get((row["feature"], row["value"]), [])[:1]
            yield size, ", as in ".join([text, *(f"“{quote[:60]}”" for quote in best)])


def _compared(name: str, share: float, count: int, usual: float, total: int) -> tuple[float, str]:
    """By how many standard errors a group's share exceeds everyone's, and that as a phrase."""
    error = np.sqrt(max(usual * (1 - usual) * (1 / count - 1 / total), 1e-12))
    return (share - usual) / error, f"{share:.0%} {name} (everyone {usual:.0%})"


def _strongest(phrases: Iterable[tuple[float, str]]) -> str:
    return "; ".join(text for size, text in sorted(phrases)[::-1][:_PHRASES] if size > _ERRORS)
