"""Parsing as an LLM's task: what it is shown, what it must reply, and the vote over samples."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from string import ascii_uppercase
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationInfo, model_validator

from pragpref.core.errors import shown
from pragpref.core.parse import Mention, Parse, Stance, Strength
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema
from pragpref.files.resources import PROMPTS
from pragpref.parsing.lexicon.reader import Lexicon
from pragpref.parsing.llm.cache import CacheEntry
from pragpref.parsing.llm.migration import old_parse_keys
from pragpref.parsing.llm.prompt import Prompt, Question, to_json
from pragpref.parsing.llm.quotes import find_quote, placed
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.task import Task

PARSE_TEMPLATE = PROMPTS / "parse.j2"
MAX_CONTEXT_CHARACTERS = 6000

# What of a schema is in the cache keys. Any other field counts only as far as the prompt shows it.
_FEATURE_FIELDS = {"name", "type", "description", "range", "unit", "display_range", "values"}
_FEATURE_FIELDS |= {"synonyms", "more", "less", "value_synonyms"}
_KEYED: dict[str, Any] = dict.fromkeys(["name", "description", "exclusive"], True)
_KEYED["features"] = {"__all__": _FEATURE_FIELDS}


class ParseTask(Task[Parse]):
    def __init__(self, schema: Schema, settings: LlmSettings) -> None:
        self._schema, self._backend = schema, settings.backend
        prompt = Prompt(settings.prompt or PARSE_TEMPLATE, schema=schema)
        old_keys = old_parse_keys(schema, self.identity(), settings)
        super().__init__(schema.name, prompt, reply_model(schema), self._lexicons_reply, old_keys)

    def question(self, query: Query) -> Question:
        """Only a template that uses `context` is given the options and the choice."""
        if not (query.options and self.prompt.uses_context):
            return self.prompt.question(query.text)
        question = self.prompt.question(query.text, _context(query, self._schema))
        question.query = query
        return question

    def identity(self) -> object:
        return self._schema.model_dump(include=_KEYED, exclude_defaults=True)

    def dump(self, reply: Any, text: str) -> dict[str, Any]:
        return {"mentions": placed((Mention(**vars(each)) for each in reply.mentions), text)}

    def load(self, entry: CacheEntry) -> Parse:
        mentions = entry.mentions
        if mentions and mentions[0].start is None:  # Earlier releases kept no places.
            mentions = placed(mentions, entry.text)
        return Parse.of(mentions, self._schema, self._backend)

    def combine(self, samples: Sequence[Parse]) -> Parse:
        """Per feature, the majority decides the mask, and its commonest reading the mentions.

        The confidence is the share of all samples with that reading. An even split counts as
        relevant, because calling a feature irrelevant is the error that augmentation multiplies.
        """
        mentions: list[Mention] = []
        confidence = {}
        for name in self._schema.names:
            said = [[each for each in parse.mentions if each.feature == name] for parse in samples]
            readings = [frozenset((each.stance, each.value) for each in sample) for sample in said]
            relevant = [r for r in readings if any(stance != "indifferent" for stance, _ in r)]
            irrelevant = [reading for reading in readings if reading not in relevant]
            majority = relevant if len(relevant) >= len(irrelevant) else irrelevant
            [(winner, votes)] = Counter(majority).most_common(1)
            mentions += said[readings.index(winner)]
            confidence[name] = round(votes / len(samples), 4)
        mentions.sort(key=lambda mention: mention.start or 0)
        return Parse.of(mentions, self._schema, self._backend, confidence)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._schema)

    def _lexicons_reply(self, question: Question) -> str:
        mentions = self._lexicon.read_query(question.query or Query(question.text))
        return to_json({"mentions": [m.model_dump(exclude={"start", "end"}) for m in mentions]})


def reply_model(schema: Schema) -> Any:
    """The reply's type for a schema. Validate it with the text as `context["text"]`."""
    names: list[Any] = list(schema.names)

    class FeatureMention(BaseModel):
        model_config = ConfigDict(coerce_numbers_to_str=True)

        # The quote comes first, so that the model finds the words before it labels them.
        quote: str
        feature: str = Field(json_schema_extra={"enum": names})
        stance: Stance
        strength: Strength = "normal"
        value: str | None = None
        amount: FiniteFloat | None = None

        @model_validator(mode="after")
        def _check(self, info: ValidationInfo) -> Self:
            if not find_quote(self.quote, (info.context or {})["text"]):
                raise ValueError(
                    f"the quote {shown(self.quote)} is not in the text; copy the text's own words"
                )
            mention = Mention(**vars(self)).checked(schema)
            self.feature, self.value, self.amount = mention.feature, mention.value, mention.amount
            return self

    class Mentions(BaseModel):
        """What the text says of each feature that it speaks of."""

        mentions: list[FeatureMention]

    return Mentions


def _context(query: Query, schema: Schema) -> dict[str, Any]:
    """The options by letter, in display units. Of too many, the chosen and the first ones stay."""
    kept, room = {}, MAX_CONTEXT_CHARACTERS
    for position in sorted(range(len(query.options)), key=lambda each: each != query.chosen):
        option = query.options[position]
        spoken = {name: _spoken(option[name], schema.by_name[name]) for name in option}
        room -= len(to_json({_letter(position): spoken}))
        if room < 0:
            break
        kept[position] = spoken
    context: dict[str, Any] = {"options": {_letter(each): kept[each] for each in sorted(kept)}}
    labels = {_letter(each): query.labels[each][:100] for each in sorted(kept) if query.labels}
    if any(letter != label.upper() for letter, label in labels.items()):
        context["labels"] = labels
    if left_out := len(query.options) - len(kept):
        context["options_not_shown"] = left_out
    if query.chosen is not None:
        context["chosen"] = _letter(query.chosen)
    return context


def _spoken(value: Any, feature: Feature) -> Any:
    if feature.type != "number" or value is None:
        return value
    # Rescaling leaves noise in the last digits.
    number = float(f"{feature.to_display(value):.10g}")
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _letter(position: int) -> str:
    return ascii_uppercase[position] if position < len(ascii_uppercase) else str(position + 1)
