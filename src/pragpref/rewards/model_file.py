"""The JSON form of a reward model."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator
from pydantic_core import from_json, to_json

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain
from pragpref.core.schema import Schema, Span
from pragpref.files.tables.output import atomic_path
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.gaussian import Covariance
from pragpref.rewards.bayes.learner import Learner
from pragpref.rewards.bayes.population import Population
from pragpref.rewards.bayes.readings import Trust
from pragpref.rewards.bayes.trust import ReasonCheck
from pragpref.rewards.bayes.wording import Worded, Wording
from pragpref.rewards.design import Design
from pragpref.rewards.format1.population import Format1Population
from pragpref.rewards.people import Covariate
from pragpref.rewards.settings import FitSettings

if TYPE_CHECKING:
    from pragpref.rewards.format1.learner import Format1Learner

FORMAT = 2
_KEPT = (
    *("id", "chosen", "ranking", "worst", "feature_choices", "mask", "mentions", "source"),
    *("weight", "facts", "shift"),
)


class Stored(NamedTuple):
    """The fields of a `RewardModel`."""

    settings: FitSettings
    encoding: Design
    learner: "Learner | Format1Learner | None"
    answers: dict[str, list[Choice]]
    vectors: dict[str, Array]
    check: ReasonCheck | None


class _Bayes(BaseModel):
    """All that `bayes` learns of people in general."""

    design: dict[str, Any]
    covariates: list[Covariate]
    population: Population
    trust: Trust
    wording: Wording | None = None
    check: ReasonCheck | None = None


class _File(BaseModel):
    """Answers are kept, without their reasons' full text, so that a loaded model can be updated."""

    model_config = ConfigDict(validate_by_name=True)

    format: int = FORMAT
    settings: FitSettings
    domain: Schema = Field(alias="schema")
    scaling: dict[str, Span]
    population: Format1Population | None = None
    bayes: _Bayes | None = None
    weights: dict[str, list[FiniteFloat]]
    answers: dict[str, list[dict[str, Any]]]

    @model_validator(mode="after")
    def _check(self) -> Self:
        numbers = {feature.name for feature in self.domain.features if feature.type == "number"}
        if set(self.scaling) != numbers or any(low >= high for low, high in self.scaling.values()):
            raise ValueError("`scaling` needs a range, from low to high, for each number")
        key = "population" if self.format == 1 else "bayes"
        if (getattr(self, key) is None) == (self.settings.method == "bayes"):
            raise ValueError(f"a model has a `{key}` exactly when its method is bayes")
        design = self.design
        shared = [self.population.mean, self.population.variance] if self.population else []
        if self.bayes:
            shared = [design.centre, design.scale]
            _check_learned(self.bayes, design)
        if any(len(vector) != len(design.terms) for vector in (*shared, *self.weights.values())):
            raise ValueError(f"every list of weights needs {len(design.terms)} numbers")
        if list(self.answers) != list(self.weights):
            raise ValueError("`weights` and `answers` must list the same people")
        return self

    @property
    def design(self) -> Design:
        learned = self.bayes.design if self.bayes else {}
        return Design.model_validate(learned | {"domain": self.domain, "scaling": self.scaling})


def _check_learned(bayes: _Bayes, design: Design) -> None:
    terms, population = len(design.terms), bayes.population

    def is_sound(covariance: Covariance) -> bool:
        columns = covariance.columns
        return (
            columns == sorted(set(population.covariance.columns) & set(range(terms)))
            and covariance.diagonal.shape == (terms,)
            and covariance.block.size == len(columns) ** 2
            and covariance.diagonal.min() > 0
            and bool((np.linalg.eigvalsh(covariance.block) > 0).all())
        )

    if not (
        population.effects.shape == (1 + len(bayes.covariates), terms)
        and is_sound(population.covariance)
        and is_sound(population.uncertainty)
        and 0 <= population.log_scale_variance <= 10
        and 0 <= population.log_consistency_variance <= 10
        and min([*design.scale, *(each.scale for each in bayes.covariates)], default=0) > 0
        and all(
            name in design.scaling and low < high for name, (low, high) in design.observed.items()
        )
        and (bayes.wording is None or bayes.wording.fits(design))
    ):
        raise ValueError(f"`bayes` does not describe a population over {terms} terms")


def write_model(model: Stored, path: str | Path) -> None:
    """Write format 2, unless the model's learner came from format 1."""
    design, learner = model.encoding, model.learner
    head: dict[str, Any] = {"settings": model.settings, "domain": design.domain}
    if isinstance(learner, Learner):
        head["bayes"] = _Bayes.model_construct(
            design=design.model_dump(exclude={"domain", "scaling"}),
            check=model.check,
            **{
                key: getattr(learner, key)
                for key in ("covariates", "population", "trust", "wording")
            },
        )
    elif learner:
        head |= {"format": 1, "population": learner.population}
    content = _File.model_construct(scaling=design.scaling, **head).model_dump(by_alias=True)
    content = {key: value for key, value in content.items() if value is not None}
    content["columns"] = design.columns
    content["weights"] = {person: vector.tolist() for person, vector in model.vectors.items()}
    # Packed as they are written, so that they are never all in memory twice.
    content["answers"] = {
        person: (_pack(choice, design.domain) for choice in own)
        for person, own in model.answers.items()
    }
    with atomic_path(path) as temporary:
        temporary.write_bytes(to_json(content, exclude_none=True) + b"\n")


def read_model(path: str | Path) -> Stored:
    """The model in a file of any format, or an InputError that says what is wrong."""
    try:
        content = from_json(Path(path).read_bytes().removeprefix(b"\xef\xbb\xbf"))
        if not isinstance(content, dict) or not isinstance(content.get("format"), int):
            raise ValueError("it has no `format` number")
        if content["format"] > FORMAT:
            raise ValueError(f"its format, {content['format']}, needs a newer pragpref")
        file = _File.model_validate(content)
        design, bayes = file.design, file.bayes
        answers = _unpacked(file, design)
    except ValueError as error:
        raise InputError(f"not a usable model: {explain(error)}", source=path) from None
    learner: Learner | Format1Learner | None = None
    if bayes:
        learned = bayes.covariates, bayes.population, bayes.trust, bayes.wording
        learner = Learner(design, file.settings, *learned)
    elif file.population:
        from pragpref.rewards.format1 import learner as old  # Only it needs torch.

        learner = old.Format1Learner(design, file.settings, file.population)
    vectors = {person: np.array(vector) for person, vector in file.weights.items()}
    return Stored(file.settings, design, learner, answers, vectors, bayes.check if bayes else None)


def _unpacked(file: _File, design: Design) -> dict[str, list[Choice]]:
    shifted = len(file.bayes.wording.columns) if file.bayes and file.bayes.wording else None
    try:
        people = {
            person: [_unpack(answer, person, file.domain, shifted) for answer in answers]
            for person, answers in file.answers.items()
        }
        choices = [choice for answers in people.values() for choice in answers]
        step = 1 + 100_000 // design.width
        for start in range(0, len(choices), step):
            design.encode([each for one in choices[start : start + step] for each in one.options])
    except (KeyError, TypeError) as error:
        raise ValueError(f"`answers` do not fit the schema ({error})") from None
    return people


def _pack(choice: Choice, schema: Schema) -> dict[str, Any]:
    """An answer whose options are lists in the schema's order, a fraction of their usual size."""
    given = vars(choice)
    answer = {key: value for key in _KEPT if (value := given.get(key)) is not None}
    answer["options"] = [[option[name] for name in schema.names] for option in choice.options]
    return answer


def _unpack(answer: dict[str, Any], person: str, schema: Schema, shifted: int | None) -> Choice:
    options = [dict(zip(schema.names, values, strict=True)) for values in answer["options"]]
    kind = Worded if "shift" in answer else Choice
    choice = kind.model_validate(answer | {"options": options, "person": person or None})
    named = {mention.feature for mention in choice.mentions or ()} | {
        *(choice.feature_choices or ())
    }
    if named - schema.by_name.keys() or len(choice.mask or schema.names) != len(schema.names):
        raise ValueError("`answers` name features that the schema lacks")
    if isinstance(choice, Worded) and len(choice.shift) != shifted:
        raise ValueError("an answer's `shift` does not fit the model's `wording`")
    return choice
