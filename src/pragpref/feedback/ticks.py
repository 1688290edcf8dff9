"""What a log's ticks say: as tensors for the objectives, and as verdicts on other parses."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor

from pragpref.core.errors import InputError
from pragpref.core.parse import Mention, Parse, stances_of
from pragpref.core.schema import Schema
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


class Ticks(NamedTuple):
    """Each tensor is [entries, features]. An unticked decision is neither right nor wrong."""

    shown: Tensor
    right: Tensor
    wrong: Tensor
    logged: Tensor  # The log of the propensity, and 0 where there is no tick.
    corrected: Tensor
    corrections: Tensor

    @classmethod
    def of(cls, entries: Sequence[FeedbackEntry], schema: Schema) -> Self:
        def table(cell: Callable[[FeedbackEntry, str], float]) -> Tensor:
            return torch.tensor([[cell(each, name) for name in schema.names] for each in entries])

        fixes = ([m for group in each.corrections.values() for m in group] for each in entries)
        return cls(
            shown=decisions((each.parse.mentions for each in entries), schema),
            right=table(lambda each, name: each.ticks.get(name) is True),
            wrong=table(lambda each, name: each.ticks.get(name) is False),
            logged=table(
                lambda each, name: each.propensity[name] if name in each.ticks else 1.0
            ).log(),
            corrected=table(lambda each, name: name in each.corrections),
            corrections=decisions(fixes, schema),
        )

    @property
    def judged(self) -> Tensor:
        return self.right | self.wrong

    @property
    def rewards(self) -> Tensor:
        """δ for each entry: 1 if every statement that was judged is right."""
        return (~self.wrong.any(1)).float()

    def select(self, entries: Tensor) -> "Ticks":
        return Ticks(*(tensor[entries] for tensor in self))

    def joint(self, chances: Tensor) -> Tensor:
        """From the chance that each decision is right, the chance that all the judged ones are."""
        return torch.where(self.judged, chances, 1.0).prod(1)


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
