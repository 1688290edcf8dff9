"""What the store keeps about a person, besides their choices, and about a panel."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StringConstraints

from pragpref.service.settings import MAX_QUESTIONS, MAX_SHOWN_OPTIONS

Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
# A person's name must fit in one segment of a path.
PersonName = Annotated[Id, StringConstraints(pattern=r"^[^\s./\x00-\x1f][^/\x00-\x1f]*$")]
Seconds = Annotated[float, Field(ge=0, le=1e9, description="The time taken to answer.")]
Condition = Literal["choice", "features", "reason"]
Selection = Literal["random", "chosen"]
Pick = StrictInt | Literal["tie"]
Chosen = StrictInt | Literal["tie", "none"]
Cap = Annotated[int, Field(ge=1, le=1_000_000, description="The most participants.")]
Rating = Annotated[int, Field(ge=1, le=7, strict=True)]


class Body(BaseModel):
    """A request's body. A misspelt field is refused, since ignoring it would lose an answer."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Questions(Body):
    """What is asked, whatever the condition."""

    questions: int = Field(10, ge=1, le=MAX_QUESTIONS)
    selection: Selection = Field(
        "random", description="`chosen` picks each question by its expected information gain."
    )
    prompt: str = Field("Which would you choose?", min_length=1, max_length=500)
    options: int = Field(2, ge=2, le=MAX_SHOWN_OPTIONS, description="How many in each question.")
    none: bool = Field(False, description='Whether "none of these" is offered.')


class Plan(Questions):
    """What a participant is asked."""

    condition: Condition = Field(
        "reason", description="A choice only, with feature comparisons, or with a reason too."
    )


class PanelSettings(Questions):
    """A study with one link for all the participants whom a panel sends."""

    name: PersonName
    conditions: list[Condition] = Field(
        ["reason"], min_length=1, max_length=3, description="They are assigned evenly."
    )
    id_parameter: str = Field(
        "PROLIFIC_PID",
        pattern=r"^[A-Za-z0-9_.-]{1,100}$",
        description="The part of the link's query in which the panel puts a participant's id.",
    )
    cap: Cap
    completion_code: Id | None = Field(None, description="Shown to those who finish.")
    completion_url: str | None = Field(
        None,
        pattern=r"^https?://\S+$",
        max_length=2_000,
        description="Offered to those who finish, with their id in place of `{id}`.",
    )
    open: bool = Field(True, description="Whether newcomers are let in.")

    def plan(self, condition: Condition) -> Plan:
        return Plan(condition=condition, **self.model_dump(include=set(Questions.model_fields)))


class Panel(PanelSettings):
    """A panel's link, which is a path on this service, and how far its study has come."""

    link: str
    joined: dict[Condition, int]
    finished: int


class Survey(Body):
    """Agreement from 1 to 7 with four statements, after Table 1 of Peng et al. (2024)."""

    challenge: Rating = Field(description="It was hard to decide between the options.")
    accuracy: Rating = Field(description="My answers got across which option I thought best.")
    ease: Rating = Field(description="Saying what I like took little effort.")
    frustration: Rating = Field(description="Answering these questions got on my nerves.")


class Person(BaseModel):
    """Someone who has answered or has a link. `link` is a path, and null once revoked."""

    person: str
    answers: int
    unparsed: int = Field(description="Answers whose reason still waits for the parser.")
    seconds: float | None
    link: str | None
    plan: Plan | None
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
    started: int
    finished: int
