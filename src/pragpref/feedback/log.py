"""The append-only log of what people said about parses, one JSON object a line."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pragpref.core.choice import Option
from pragpref.core.errors import InputError, explain, shown
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.feedback.log_file import LogFile
from pragpref.feedback.statements import gist, statements
from pragpref.feedback.verdicts import Verdict, quoted

logger = logging.getLogger(__name__)


class FeedbackEntry(BaseModel):
    """One person's verdict on one parse. Make it with `feedback_entry`.

    Each mapping is by feature. `propensity` is the probability with which the decision was shown:
    1 unless the parse was sampled. A feature that `ticks` leaves out was not judged. A correction
    is the mentions that the parse should have had, none for silence. `options` and `chosen` are
    the context that the parser was given, if any. Unless the verdict holds `everywhere`, it is
    only about the text in that context.
    """

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))
    schema_name: str
    text: str
    parse: Parse
    propensity: dict[str, Annotated[float, Field(gt=0, le=1)]]
    ticks: dict[str, bool]
    corrections: dict[str, list[Mention]] = {}
    options: list[Option] | None = None
    chosen: int | None = None
    everywhere: bool = True

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.ticks.keys() <= self.propensity.keys():
            raise ValueError("every ticked feature needs a propensity")
        return self

    @property
    def query(self) -> Query:
        """What the parser was asked."""
        return Query(self.text, self.options or (), self.chosen)

    @property
    def reach(self) -> str:
        """What it judges: the text wherever it occurs, or else one `Query.answer_key`."""
        return self.text if self.everywhere else self.query.answer_key

    def added_to(self, verdict: Verdict, schema: Schema) -> Verdict:
        """The verdict on the text once this entry, the latest, is counted too."""
        shown = _still_valid(self.parse.mentions, schema)
        fixes = {
            name: _still_valid(mentions, schema)
            for name, mentions in self.corrections.items()
            if name in schema.by_name
        }
        rejected = {name: each for name, each in verdict.rejected.items() if name not in fixes}
        for name in self.ticks.keys() & schema.by_name.keys() - fixes.keys():
            if not self.ticks[name]:
                rejected[name] = [each for each in shown if each.feature == name]
            elif gist(rejected.get(name, []), name) == gist(shown, name):
                rejected.pop(name, None)
        latest = Verdict(fixes=verdict.fixes | fixes, rejected=rejected, mentions=verdict.mentions)
        if fixes:
            latest.mentions = latest.corrected(shown)
        return latest


def verdicts_of(entries: Iterable[FeedbackEntry], schema: Schema) -> dict[str, Verdict]:
    """What entries come to, oldest first, by their `reach`.

    An answer's own verdict counts the entries about its text too, so look that one up first.
    """
    verdicts: dict[str, Verdict] = {}
    reaches: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        reaches[entry.text].add(entry.reach)
        verdicts.setdefault(entry.reach, verdicts.get(entry.text, Verdict()))
        for reach in reaches[entry.text] if entry.everywhere else [entry.reach]:
            verdicts[reach] = entry.added_to(verdicts[reach], schema)
    return verdicts


def feedback_entry(
    schema: Schema,
    text: str | Query,
    parse: Parse,
    ticks: Mapping[str, bool],
    corrections: Mapping[str, Sequence[Mention]] | None = None,
    *,
    sampled: bool = False,
    everywhere: bool | None = None,
) -> FeedbackEntry:
    """Check a person's verdict on the statements of a parse, and make it an entry for the log.

    Args:
        schema: The features.
        text: What was parsed: a text, or a `Query` with its context.
        parse: What the person was shown.
        ticks: By feature, whether its statement is right.
        corrections: By feature, all the mentions that it should have. One with no quote keeps
            that of the mention that it corrects. A correction settles its feature's tick.
        sampled: Whether each decision was drawn with the probability in `parse.confidence`.
        everywhere: Whether the verdict also holds for the same words about other options. By
            default, only if `text` comes with no options.

    Raises:
        InputError: The parse failed, or a feature, value or quote is unknown.
    """
    query, corrections = text if isinstance(text, Query) else Query(text), corrections or {}
    try:
        said = {each.feature: each.mentions for each in statements(parse, schema)}
        for name in [*ticks, *corrections]:
            if name not in said:
                raise ValueError(f"unknown feature {shown(name)}; use one of {', '.join(said)}")
        checked = {
            name: [
                quoted(_checked(each, name, query.text, schema), said[name]) for each in mentions
            ]
            for name, mentions in corrections.items()
        }
        settled = {name: gist(checked[name], name) == gist(said[name], name) for name in checked}
        return FeedbackEntry(
            schema_name=schema.name,
            text=query.text,
            parse=parse,
            propensity=parse.confidence if sampled else dict.fromkeys(said, 1.0),
            ticks={**ticks, **settled},
            corrections=checked,
            options=list(map(dict, query.options)) or None,
            chosen=query.chosen,
            everywhere=not query.options if everywhere is None else everywhere,
        )
    except ValueError as error:
        raise InputError(explain(error)) from None


def _checked(mention: Mention, name: str, text: str, schema: Schema) -> Mention:
    mention = Mention.model_validate(mention).checked(schema)
    if mention.feature != name:
        raise ValueError(f"the correction of {name} mentions {mention.feature}")
    if mention.quote not in text:
        raise ValueError(f"the quote {shown(mention.quote)} is not in the text")
    return mention


class FeedbackLog(LogFile[FeedbackEntry]):
    """The log of verdicts on parses of reasons. Any number of processes may append to it."""

    entry_type = FeedbackEntry

    def entries(self, schema: Schema | None = None) -> Iterator[FeedbackEntry]:
        """The entries, oldest first: all of them, or those made under the schema's name.

        Raises:
            InputError: A line is not an entry, or is of a newer format.
        """
        return (each for each in self if schema is None or each.schema_name == schema.name)

    def applying_to(self, schema: Schema) -> list[FeedbackEntry]:
        """The schema's entries. It warns of corrections that only their schema's name keeps out."""
        entries, renamed = [], set()
        for entry in self:
            if entry.schema_name == schema.name:
                entries.append(entry)
            elif entry.corrections and entry.propensity.keys() == schema.by_name.keys():
                renamed.add(entry.schema_name)
        for name in sorted(renamed):
            cause = f"corrections for the schema {shown(name)} don't apply to {shown(schema.name)}"
            logger.warning("%s: %s", self.path, cause)
        return entries

    def corrections(self, schema: Schema) -> dict[str, list[Mention]]:
        """The mentions of each corrected text or answer, for `Parser(corrections=...)`.

        They are its latest corrections, and the rest as it was shown but for what was marked wrong.
        """
        verdicts = verdicts_of(self.applying_to(schema), schema).items()
        return {
            reach: each.applied(each.mentions)
            for reach, each in verdicts
            if each.mentions is not None
        }

    def _line(self, entry: FeedbackEntry) -> bytes:
        absent = set() if entry.options else {"options", "chosen"}
        absent |= {"everywhere"} if entry.everywhere else set()
        return entry.model_dump_json(exclude=absent).encode() + b"\n"


def _still_valid(mentions: Iterable[Mention], schema: Schema) -> list[Mention]:
    """Leave out mentions of the features and values that the schema has since lost."""
    valid = []
    for mention in mentions:
        with suppress(ValueError):
            valid.append(mention.checked(schema))
    return valid
