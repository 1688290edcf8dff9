"""What the store keeps about a person, besides their choices, and about a panel."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt, StringConstraints

from pragpref.core.choice import Option
from pragpref.core.limits import MAX_FEATURES, MAX_TEXT_CHARACTERS
from pragpref.service.settings import MAX_QUESTIONS, MAX_SHOWN_OPTIONS


def _must_match(pattern: str, advice: str) -> AfterValidator:
    """Refuses a text with this advice, where pydantic's own check would quote the pattern."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
# A person's name must fit in one segment of a path.
PersonName = Annotated[
    Id,
    _must_match(r"[^\s./\x00-\x1f][^/\x00-\x1f]*", "must not start with a dot, or have a slash"),
]
ParameterName = Annotated[
    Id, _must_match(r"[A-Za-z0-9_.-]+", "must have only letters, digits, _, . and -")
]
WebAddress = Annotated[
    str,
    StringConstraints(max_length=2_000),
    _must_match(r"https?://\S+", "must start with https:// or http://, and have no spaces"),
]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_CHARACTERS)
]
Seconds = Annotated[float, Field(ge=0, le=1e9, description="The time taken to answer.")]
Condition = Literal["choice", "features", "reason"]
Selection = Literal["random", "chosen"]
Status = Literal["open", "finished", "declined", "lapsed", "revoked"]
Step = int | Literal["consent", "statement", "survey"]  # A number is that of a question.
Pick = StrictInt | Literal["tie"]
Chosen = StrictInt | Literal["tie", "none"]
Cap = Annotated[int, Field(ge=1, le=1_000_000, description="The most participants.")]
IdleMinutes = Annotated[
    float,
    Field(gt=0, le=1_000_000, description="After this long with no answer, a place is free again."),
]
Rating = Annotated[int, Field(ge=1, le=7, strict=True)]


class Body(BaseModel):
    """A request's body. A misspelt field is refused, since ignoring it would lose an answer."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Questionnaire(Body):
    """What is asked, whatever the condition."""

    questions: int = Field(10, ge=1, le=MAX_QUESTIONS)
    selection: Selection = Field(
        "random", description="`chosen` picks each question by its expected information gain."
    )
    prompt: str | None = Field(
        None, min_length=1, max_length=500, description="By default, the language's own."
    )
    options: int = Field(2, ge=2, le=MAX_SHOWN_OPTIONS, description="How many in each question.")
    none: bool = Field(False, description='Whether "none of these" is offered.')
    language: Id = Field("en", description="A tag such as `de` or `de-CH`.")
    introduction: Prose | None = Field(None, description="Shown first, as plain text.")
    consent: Prose | None = Field(None, description="What a participant must agree to.")
    facts: list[Id] | None = Field(
        None, max_length=MAX_FEATURES, description="The schema's facts to ask for. By default, all."
    )
    statement: bool = Field(False, description='Whether to close with "How did you decide?"')
    ratings: bool = Field(True, description="Whether to close with the four ratings.")


class Plan(Questionnaire):
    """What a participant is asked."""

    condition: Condition = Field(
        "reason", description="A choice only, with feature comparisons, or with a reason too."
    )

    @staticmethod
    def of(asked: Questionnaire, **more: Condition) -> "Plan":
        """The fields of a larger body that make a plan."""
        return Plan(**asked.model_dump(include=set(Plan.model_fields)), **more)

    def steps(self) -> list[Step]:
        """In the order in which a participant meets them."""
        steps: list[Step] = ["consent"] if self.consent else []
        steps += range(1, self.questions + 1)
        steps += ["statement"] if self.statement else []
        return [*steps, "survey"] if self.ratings else steps


class Completion(Body):
    """What those who finish a panel's study are given."""

    completion_code: Id | None = None
    completion_url: WebAddress | None = Field(None, description="`{id}` becomes their id.")


class Preview(Plan, Completion):
    """A study to look through."""


class PanelSettings(Questionnaire, Completion):
    """A study with one link for all the participants whom a panel sends."""

    name: PersonName
    conditions: list[Condition] = Field(
        ["reason"], min_length=1, max_length=3, description="They are assigned evenly."
    )
    id_parameter: ParameterName = Field(
        "PROLIFIC_PID",
        description="The part of the link's query in which the panel puts a participant's id.",
    )
    cap: Cap
    idle_minutes: IdleMinutes = 30
    open: bool = Field(True, description="Whether newcomers are let in.")


class Panel(PanelSettings):
    """A panel's link, which is a path on this service, and how far its study has come."""

    link: str
    url: str = Field(description="Give it to the panel, which must add the id to its query.")
    joined: dict[Condition, int] = Field(description="Those who hold a place.")
    finished: int = Field(description="Of those who hold a place.")
    lapsed: int
    revoked: int
    declined: int


class Survey(Body):
    """Agreement from 1 to 7 with four statements, after Table 1 of Peng et al. (2024)."""

    challenge: Rating = Field(description="Deciding was hard.")
    accuracy: Rating = Field(description="The answers got the preference across.")
    ease: Rating = Field(description="Answering took little effort.")
    frustration: Rating = Field(description="Answering was annoying.")


class Person(BaseModel):
    """Someone who has answered or has a link. `link` is a path, and null once revoked."""

    person: str
    answers: int = Field(description="Choices and statements.")
    unparsed: int = Field(description="Answers whose reason still waits for the parser.")
    seconds: float | None
    link: str | None
    status: Status | None = Field(description="Of their link, if they were given one.")
    finished: bool
    plan: Plan | None
    consented: str | None = Field(description="When they agreed, in UTC.")
    facts: Option | None = Field(description="What they said of themselves in the study.")
    survey: Survey | None
    batch: str | None
    panel: str | None
    panel_id: str | None


class Counts(BaseModel):
    """What the store holds."""

    people: int
    answered: int = Field(description="People with at least one answer.")
    answers: int
    unparsed: int


class BatchProgress(BaseModel):
    """How far the people of a batch of links have come."""

    batch: str
    links: int = Field(description="Those that are not revoked.")
    revoked: int = Field(description="People who took part, and whose link was then revoked.")
    started: int
    finished: int
    declined: int
