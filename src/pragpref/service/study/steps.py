"""The steps of a study, as the participant's page is given them."""

from collections.abc import Sequence
from urllib.parse import quote

from pydantic import BaseModel, Field

from pragpref.core.choice import Option
from pragpref.core.schema import Feature, Schema
from pragpref.files.surveys.option_lists import NamedOption
from pragpref.service.storage.records import Completion, Plan, Survey
from pragpref.service.study.cards import CardLine, Picture, card_lines
from pragpref.service.study.languages import Language


class Question(BaseModel):
    number: int
    options: list[Option]
    names: list[str | None]
    facts: list[CardLine]
    pictures: list[str] | None


class FactQuestion(BaseModel):
    """A question about the participant. A number's `range` and answer are in its `unit`."""

    name: str
    question: str
    choices: list[tuple[bool | str, str]] = Field(description="Each value, and its caption.")
    range: tuple[float, float] | None
    unit: str | None


class Ending(BaseModel):
    code: str | None
    url: str | None


class Progress(BaseModel):
    """What is to be answered next. When none of it is given, the study is done."""

    plan: Plan
    consent: bool = Field(False, description="Whether they must agree before anything else.")
    facts: list[FactQuestion] = Field([], description="Offered along with the first question.")
    question: Question | None = None
    statement: bool = Field(False, description="Whether to say how they decided.")
    survey: dict[str, str] | None = Field(None, description="The statements to rate.")
    completion: Ending | None = None


class Wording:
    """Puts a plan's steps into its language."""

    def __init__(self, schema: Schema, picture: Picture | None, language: Language) -> None:
        self._schema = schema
        self._picture = picture
        self._language = language

    def facts(self, plan: Plan) -> list[FactQuestion]:
        return list(map(self._fact, asked_facts(plan, self._schema)))

    def question(self, number: int, shown: Sequence[NamedOption]) -> Question:
        options = [each.option for each in shown]
        return Question(
            number=number,
            options=options,
            names=[each.name and self._language.term(each.name) for each in shown],
            facts=card_lines(options, self._schema, self._language),
            pictures=list(map(self._picture.draw, options)) if self._picture else None,
        )

    def ratings(self) -> dict[str, str]:
        return {name: self._language.texts[name] for name in Survey.model_fields}

    def _fact(self, fact: Feature) -> FactQuestion:
        term, texts = self._language.term, self._language.texts
        choices: list[tuple[bool | str, str]] = [(value, term(value)) for value in fact.values]
        if fact.type == "boolean":
            choices = [(True, texts["value_true"]), (False, texts["value_false"])]
        return FactQuestion(
            name=fact.name,
            question=term(fact.name, fact.description or fact.label),
            choices=choices,
            range=fact.display_range or fact.range,
            unit=fact.unit and term(fact.unit),
        )


def asked_facts(plan: Plan, schema: Schema) -> list[Feature]:
    return [fact for fact in schema.facts if plan.facts is None or fact.name in plan.facts]


def ending(completion: Completion, panel_id: str) -> Ending:
    url = completion.completion_url
    return Ending(
        code=completion.completion_code, url=url and url.replace("{id}", quote(panel_id, ""))
    )
