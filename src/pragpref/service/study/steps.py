"""The steps of a study, as the participant's page is given them."""

from collections.abc import Mapping, Sequence
from typing import TypeVar
from urllib.parse import quote

from pydantic import BaseModel, Field

from pragpref.core.choice import Option
from pragpref.core.errors import InputError, shown
from pragpref.core.schema import Feature, Schema
from pragpref.files.surveys.option_lists import NamedOption
from pragpref.rewards.random_options import random_question
from pragpref.service.storage.records import Completion, Plan, Questionnaire, Step, Survey
from pragpref.service.study.cards import CardLine, Picture, card_lines
from pragpref.service.study.catalogue import Catalogue
from pragpref.service.study.languages import Language, Languages

Asked = TypeVar("Asked", bound=Questionnaire)


class Question(BaseModel):
    number: int
    options: list[Option]
    names: list[str | None]
    facts: list[CardLine] = Field(description="The lines of the options' cards.")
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


class Study:
    """What participants' steps are made of: the schema, the options and the languages.

    Raises:
        InputError: The schema's picture cannot be used.
    """

    def __init__(self, schema: Schema, catalogue: Catalogue, languages: Languages) -> None:
        self.schema, self.catalogue, self.languages = schema, catalogue, languages
        self._picture = Picture(schema.picture) if schema.picture else None

    def check_questions(self) -> None:
        option, *_ = random_question(self.schema, self.catalogue.options)
        if self._picture:
            self._picture.draw(option)

    def checked(self, plan: Asked) -> Asked:
        """The plan with its prompt filled in. It raises now what a participant would run into."""
        self.check_questions()
        language = self.languages.get(plan.language)
        for name in set(plan.facts or ()) - {fact.name for fact in self.schema.facts}:
            raise InputError(f"the schema has no fact {shown(name)}")
        prompt = plan.prompt or language.texts["prompt"]
        return plan.model_copy(update={"prompt": prompt, "language": language.tag})

    def shortened(self, plan: Plan) -> Plan:
        """A study ends early rather than ask anything twice."""
        count = min(plan.questions, self.catalogue.most_questions(plan.options))
        return plan.model_copy(update={"questions": count})

    def facts(self, plan: Plan) -> list[Feature]:
        return [fact for fact in self.schema.facts if plan.facts is None or fact.name in plan.facts]

    def progress(
        self, plan: Plan, step: Step, asked: Mapping[int, Sequence[NamedOption]], with_facts: bool
    ) -> Progress:
        """A step in the plan's language. `asked` has the options of each question, by number."""
        language = self.languages.get(plan.language)
        progress = Progress(plan=plan, consent=step == "consent", statement=step == "statement")
        if step == "survey":
            progress.survey = {name: language.texts[name] for name in Survey.model_fields}
        elif isinstance(step, int):
            options = [each.option for each in asked[step]]
            progress.question = Question(
                number=step,
                options=options,
                names=[each.name and language.term(each.name) for each in asked[step]],
                facts=card_lines(options, self.schema, language),
                pictures=list(map(self._picture.draw, options)) if self._picture else None,
            )
            progress.facts = [_fact(fact, language) for fact in self.facts(plan) if with_facts]
        return progress


def _fact(fact: Feature, language: Language) -> FactQuestion:
    term, texts = language.term, language.texts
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


def ending(completion: Completion, panel_id: str) -> Ending:
    url = completion.completion_url
    return Ending(
        code=completion.completion_code, url=url and url.replace("{id}", quote(panel_id, ""))
    )
