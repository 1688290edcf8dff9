"""The JSON form of a reward model, and the migrations from its earlier formats."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, model_validator
from pydantic_core import from_json, to_json

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain
from pragpref.core.garbage import without_gc
from pragpref.core.ratings import Rater
from pragpref.core.schema import Schema, Span
from pragpref.files.writing import marked, writing
from pragpref.rewards.arrays import Array
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.learner import Learner
from pragpref.rewards.learners import learner_class
from pragpref.rewards.reason_check import ReasonCheck
from pragpref.rewards.settings import FitSettings

FORMAT = 3
_IS_MODEL = marked(rb'\A\s*\{\s*"format":\s*\d+,\s*"settings":\s*\{\s*"method"')
# An answer's other fields are stored only if a learner added them. A reason's full text is not.
_STORED = {
    *("id", "chosen", "ranking", "worst", "feature_choices", "mask", "mentions", "source"),
    *("weight", "facts"),
}
_DROPPED = Choice.model_fields.keys() - _STORED


class Stored(NamedTuple):
    """The fields of a `RewardModel`."""

    learner: Learner
    answers: dict[str, list[Choice]]
    vectors: dict[str, Array]
    careless: dict[str, float]
    unconverged: frozenset[str]
    check: ReasonCheck | None
    rater: Rater | None


class _File(BaseModel, defer_build=True):
    """Answers are kept so that intervals can be worked out, and a loaded model updated."""

    settings: FitSettings
    domain: Schema = Field(alias="schema")
    scaling: dict[str, Span]
    learner: dict[str, Any]
    weights: dict[str, list[FiniteFloat]]
    careless: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    unconverged: frozenset[str] = frozenset()
    check: ReasonCheck | None = None
    rater: Rater | None = None
    answers: dict[str, list[dict[str, Any]]]

    @model_validator(mode="after")
    def _check(self) -> Self:
        numbers = {feature.name for feature in self.domain.features if feature.type == "number"}
        if set(self.scaling) != numbers or any(low >= high for low, high in self.scaling.values()):
            raise ValueError("`scaling` needs a range, from low to high, for each number")
        if list(self.answers) != list(self.weights):
            raise ValueError("`weights` and `answers` must list the same people")
        if self.rater and (
            {*self.rater.measured, *self.rater.rated} - set(self.domain.names)
            or len(self.rater.heads) not in (0, len(self.rater.rated))
        ):
            raise ValueError("`rater` does not fit the schema's features")
        return self


def _from_format_1(content: dict[str, Any]) -> None:
    """Format 2 has under `bayes` what was the `population`. The learner migrates its inside."""
    if population := content.pop("population", None):
        content["bayes"] = {"version": 1, "population": population}


def _from_format_2(content: dict[str, Any]) -> None:
    """Format 3 has any learner's state under `learner`, with a version of its own."""
    bayes = content.pop("bayes", None)
    content["learner"] = {"version": 2} | bayes if isinstance(bayes, dict) else {"version": 1}
    content["check"] = content["learner"].pop("check", None)


_MIGRATIONS: list[Callable[[dict[str, Any]], None]] = [_from_format_1, _from_format_2]


@without_gc()
def write_model(model: Stored, path: str | Path) -> None:
    """Write the latest format. Only its owner may read the file, which holds people's answers."""
    design = model.learner.design
    content = {
        "format": FORMAT,
        "settings": model.learner.settings,
        "schema": design.domain,
        "scaling": design.scaling,
        "columns": design.columns,
        "learner": model.learner.state(),
        "weights": {person: vector.tolist() for person, vector in model.vectors.items()},
        "careless": model.careless,
        "unconverged": sorted(model.unconverged),
        "check": model.check,
        "rater": model.rater and model.rater.model_dump(),
        "answers": {person: _packed(own, design.domain) for person, own in model.answers.items()},
    }
    with writing(path, _IS_MODEL, private=True) as draft:
        draft.write_bytes(to_json(content, exclude_none=True) + b"\n")


@without_gc()
def read_model(path: str | Path) -> Stored:
    """The model in a file of any format, or an InputError that says what is wrong."""
    try:
        file = _File.model_validate(_migrated(from_json(Path(path).read_text("utf-8-sig"))))
        encoding = Encoding(domain=file.domain, scaling=file.scaling)
        kind = learner_class(file.settings.method)
        learner = kind.from_state(file.learner, encoding, file.settings)
        terms = len(learner.design.terms)
        if any(len(vector) != terms for vector in file.weights.values()):
            raise ValueError(f"every list of weights needs {terms} numbers")
        answers = _unpacked(file, learner)
    except ValueError as error:
        raise InputError(f"not a usable model: {explain(error)}", source=path) from None
    vectors = {person: np.array(vector) for person, vector in file.weights.items()}
    return Stored(
        learner, answers, vectors, file.careless, file.unconverged, file.check, file.rater
    )


def _migrated(content: Any) -> dict[str, Any]:
    number = content.get("format") if isinstance(content, dict) else None
    if not isinstance(number, int) or number < 1:
        raise ValueError("it has no `format` number")
    if number > FORMAT:
        raise ValueError(f"its format, {number}, needs a newer pragpref")
    for migrate in _MIGRATIONS[number - 1 :]:
        migrate(content)
    return dict(content)


def _unpacked(file: _File, learner: Learner) -> dict[str, list[Choice]]:
    design, names = learner.design, file.domain.names

    def unpack(answer: dict[str, Any], person: str) -> Choice:
        options = [dict(zip(names, values, strict=True)) for values in answer["options"]]
        return learner.read_answer(answer | {"options": options, "person": person or None})

    try:
        people = {name: [unpack(each, name) for each in own] for name, own in file.answers.items()}
        choices = [choice for answers in people.values() for choice in answers]
        step = 1 + 100_000 // design.width
        for start in range(0, len(choices), step):
            design.encode([each for one in choices[start : start + step] for each in one.options])
    except (KeyError, TypeError) as error:
        raise ValueError(f"`answers` do not fit the schema ({error})") from None
    named = {mention.feature for choice in choices for mention in choice.mentions or ()}
    named |= {name for choice in choices for name in choice.feature_choices or ()}
    if named - set(names) or any(len(choice.mask or names) != len(names) for choice in choices):
        raise ValueError("`answers` name features that the schema lacks")
    return people


def _packed(answers: Sequence[Choice], schema: Schema) -> Iterator[dict[str, Any]]:
    """Answers whose options are lists in the schema's order, a fraction of their usual size.

    They are packed as they are written, so that they are never all in memory twice.
    """
    names = schema.names
    values = itemgetter(*names) if names[1:] else lambda option: [option[names[0]]]
    for choice in answers:
        given = vars(choice).items()
        answer = {key: value for key, value in given if value is not None and key not in _DROPPED}
        answer["options"] = list(map(values, choice.options))
        yield answer if choice.options else answer | {"reason": ""}  # A statement must have one.
