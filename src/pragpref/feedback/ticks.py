"""What a log's ticks say: as tensors for the objectives, and as verdicts on other parses."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor

from pragpref.core.errors import InputError
from pragpref.core.parse import Mention, Parse, stances_of
from pragpref.core.schema import Schema
from pragpref.feedback.bandit import BanditLog
from pragpref.feedback.log import FeedbackEntry, FeedbackLog
from pragpref.feedback.statements import gist
from pragpref.parsing.decisions import decisions_of


def judged_entries(log: FeedbackLog | str | Path, schema: Schema) -> list[FeedbackEntry]:
    """The entries with a tick on one of the schema's features, and only those ticks."""
    log = log if isinstance(log, FeedbackLog) else FeedbackLog(log)
    entries = []
    for entry in log.entries(schema):
        if ticks := {name: tick for name, tick in entry.ticks.items() if name in schema.by_name}:
            entries.append(entry.model_copy(update={"ticks": ticks}))
    if not entries:
        cause = f"there are no ticks for the schema {schema.name}; `feedback review` collects them"
        raise InputError(cause, source=log.path)
    return entries


def bandit_log(entries: Sequence[FeedbackEntry], schema: Schema) -> BanditLog:
    """The entries as tensors. Each feature's decision is one token."""
    names = schema.names
    ticks = [[float(each.ticks.get(name, math.nan)) for name in names] for each in entries]
    drawn = [[each.propensity[n] if n in each.ticks else 1.0 for n in names] for each in entries]
    shown = decisions((each.parse.mentions for each in entries), schema)
    return BanditLog(shown, torch.tensor(ticks), torch.tensor(drawn).log())


def decisions(parses: Iterable[Sequence[Mention]], schema: Schema) -> Tensor:
    """[parses, features], from each parse's mentions."""
    return torch.tensor([decisions_of(stances_of(mentions), schema) for mentions in parses])


def repeats(entry: FeedbackEntry, parse: Parse) -> bool:
    """Whether a parse makes the very statements that the entry judged."""
    return parse.status == "ok" and all(
        gist(parse.mentions, name) == gist(entry.parse.mentions, name) for name in entry.ticks
    )


def verdict(entry: FeedbackEntry, parse: Parse) -> bool | None:
    """Whether a parse of the entry's text is right in what was judged. None if nobody can say.

    Replacing a wrong decision is right only if a correction says so: the new one was never shown.
    """
    found: list[bool | None] = [parse.status == "ok"]
    for name, right in entry.ticks.items():
        said, shown = gist(parse.mentions, name), gist(entry.parse.mentions, name)
        if name in entry.corrections:
            found.append(said == gist(entry.corrections[name], name))
        else:
            found.append(right if said == shown else False if right else None)
    return False if False in found else None if None in found else True
