"""The JSON form of a reward model."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator
from pydantic_core import from_json, to_json

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain
from pragpref.core.schema import Schema, Span
from pragpref.files.tables.output import atomic_path
from pragpref.rewards.bayes.posterior import Population
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.settings import FitSettings

FORMAT = 1
_KEPT = ("id", "chosen", "feature_choices", "mask", "mentions", "source")


class ModelFile(BaseModel):
    """Answers are kept, without their reasons' full text, so that a loaded model can be updated."""

    model_config = ConfigDict(validate_by_name=True)

    format: int = FORMAT
    settings: FitSettings
    domain: Schema = Field(alias="schema")
    scaling: dict[str, Span]
    population: Population | None = None
    weights: dict[str, list[FiniteFloat]]
    answers: dict[str, list[dict[str, Any]]]

    @model_validator(mode="after")
    def _check(self) -> Self:
        numbers = {feature.name for feature in self.domain.features if feature.type == "number"}
        if set(self.scaling) != numbers or any(low >= high for low, high in self.scaling.values()):
            raise ValueError("`scaling` needs a range, from low to high, for each number")
        if (self.population is None) == (self.settings.method == "bayes"):
            raise ValueError("a model has a `population` exactly when its method is bayes")
        shared = [self.population.mean, self.population.variance] if self.population else []
        columns = len(self.encoding.columns)
        if any(len(vector) != columns for vector in (*shared, *self.weights.values())):
            raise ValueError(f"every list of weights needs {columns} numbers")
        if list(self.answers) != list(self.weights):
            raise ValueError("`weights` and `answers` must list the same people")
        return self

    @property
    def encoding(self) -> Encoding:
        return Encoding(domain=self.domain, scaling=self.scaling)

    def write(self, path: str | Path) -> None:
        content = self.model_dump(by_alias=True, exclude={"weights", "answers"})
        content["columns"] = self.encoding.columns
        content |= {"weights": self.weights, "answers": self.answers}
        with atomic_path(path) as temporary:
            temporary.write_bytes(to_json(content, exclude_none=True) + b"\n")

    @classmethod
    def read(cls, path: str | Path) -> tuple[Self, dict[str, list[Choice]]]:
        """The file and each person's answers, or an InputError that says what is wrong."""
        try:
            content = from_json(Path(path).read_bytes().removeprefix(b"\xef\xbb\xbf"))
            if not isinstance(content, dict) or not isinstance(content.get("format"), int):
                raise ValueError("it has no `format` number")
            if content["format"] > FORMAT:
                raise ValueError(f"its format, {content['format']}, needs a newer pragpref")
            stored = cls.model_validate(content)
            return stored, stored._unpacked()
        except ValueError as error:
            raise InputError(f"not a usable model: {explain(error)}", source=path) from None

    def _unpacked(self) -> dict[str, list[Choice]]:
        try:
            people = {
                person: [_unpack(answer, person, self.domain) for answer in answers]
                for person, answers in self.answers.items()
            }
            encoding = self.encoding
            for answers in people.values():
                encoding.encode([option for choice in answers for option in choice.options])
        except (KeyError, TypeError) as error:
            raise ValueError(f"`answers` do not fit the schema ({error})") from None
        return people


def pack(choice: Choice, schema: Schema) -> dict[str, Any]:
    """An answer whose options are lists in the schema's order, a fraction of their usual size."""
    answer = {key: value for key in _KEPT if (value := getattr(choice, key)) is not None}
    answer["options"] = [[option[name] for name in schema.names] for option in choice.options]
    return answer


def _unpack(answer: dict[str, Any], person: str, schema: Schema) -> Choice:
    options = [dict(zip(schema.names, values, strict=True)) for values in answer["options"]]
    choice = Choice.model_validate(answer | {"options": options, "person": person or None})
    named = {mention.feature for mention in choice.mentions or ()} | {
        *(choice.feature_choices or ())
    }
    if named - schema.by_name.keys() or len(choice.mask or schema.names) != len(schema.names):
        raise ValueError("`answers` name features that the schema lacks")
    return choice
