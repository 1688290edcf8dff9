"""An LLM as the rater: one question for each distinct text."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, Field, model_validator

from pragpref.core.schema import Schema, fold
from pragpref.files.resources import PROMPTS
from pragpref.parsing.llm.prompt import Prompt, Question
from pragpref.parsing.llm.task import Task
from pragpref.rating.votes import Corpus


class Rating(BaseModel):
    feature: str
    rating: int = Field(ge=0, le=10)


class Ratings(BaseModel):
    """One text's rating on each feature."""

    ratings: list[Rating]


def rating_task(schema: Schema, names: Sequence[str]) -> Task[Ratings]:
    """The task whose answers rate these features, in this order."""
    places = {fold(name): place for place, name in enumerate(names)}

    class TextRatings(Ratings):
        @model_validator(mode="after")
        def _one_for_each(self) -> Self:
            if sorted(fold(each.feature) for each in self.ratings) != sorted(places):
                raise ValueError(f"give exactly one rating for each of: {', '.join(names)}")
            self.ratings.sort(key=lambda each: places[fold(each.feature)])
            return self

    features = [schema.by_name[name] for name in names]
    return Task(
        "ratings", Prompt(PROMPTS / "rate.j2", schema=schema, features=features), TextRatings
    )


def questions_for(corpus: Corpus, task: Task[Ratings]) -> list[Question]:
    return [
        task.prompt.question(text, {"prompt": prompt} if prompt else None)
        for prompt, text in zip(corpus.prompts, corpus.texts, strict=True)
    ]
