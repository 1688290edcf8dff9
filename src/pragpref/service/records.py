"""What the store keeps about a person, besides their choices."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from pragpref.service.settings import MAX_QUESTIONS

Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
# A person's name must fit in one segment of a path.
PersonName = Annotated[Id, StringConstraints(pattern=r"^[^\s./\x00-\x1f][^/\x00-\x1f]*$")]
Seconds = Annotated[float, Field(ge=0, le=1e9, description="The time taken to answer.")]
Condition = Literal["choice", "features", "reason"]
Selection = Literal["random", "chosen"]
Rating = Annotated[int, Field(ge=1, le=7, strict=True)]


class Body(BaseModel):
    """A request's body. A misspelt field is refused, since ignoring it would lose an answer."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Plan(Body):
    """What a participant is asked."""

    condition: Condition = Field(
        "reason", description="A choice only, with feature comparisons, or with a reason too."
    )
    questions: int = Field(10, ge=1, le=MAX_QUESTIONS)
    selection: Selection = Field(
        "random", description="`chosen` picks each pair by its expected information gain."
    )
    prompt: str = Field("Which would you choose?", min_length=1, max_length=500)


class Survey(Body):
    """Agreement from 1 to 7 with four statements, after Table 1 of Peng et al. (2024)."""

    challenge: Rating = Field(description="It was hard to decide between the options.")
    accuracy: Rating = Field(description="My answers got across which option I thought best.")
    ease: Rating = Field(description="Saying what I like took little effort.")
    frustration: Rating = Field(description="Answering these questions got on my nerves.")


class Person(BaseModel):
    """Someone who has answered or has a link. `link` is a path on this service."""

    person: str
    answers: int
    unparsed: int = Field(description="Answers whose reason still waits for the parser.")
    seconds: float | None
    link: str | None
    plan: Plan | None
    survey: Survey | None
