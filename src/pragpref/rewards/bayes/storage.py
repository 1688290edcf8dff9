"""What a model file holds of `bayes`, and the migrations from its earlier versions."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from pragpref.rewards.bayes.gaussian import Covariance
from pragpref.rewards.bayes.population import Population
from pragpref.rewards.bayes.readings import Trust
from pragpref.rewards.bayes.wording import Wording
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.people import Covariate

VERSION = 2
_Positive = Annotated[FiniteFloat, Field(gt=0)]


class State(BaseModel):
    """All that `bayes` learns of people in general."""

    version: int = VERSION
    design: dict[str, Any]
    covariates: list[Covariate]
    population: Population
    trust: Trust
    wording: Wording | None = None


class _Version1(BaseModel):
    """Independent normal weights, in units that `sharpness` turns into log-odds."""

    mean: list[FiniteFloat]
    variance: list[_Positive]
    sharpness: _Positive
    sharpness_doubt: FiniteFloat  # the variance of its log
    word_trust: float
    silence_trust: float


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """Its columns were neither centred nor scaled, and its mean was taken to be exact."""
    if "population" not in state:
        raise ValueError("a model whose method is bayes has a `population`")
    old = _Version1.model_validate(state["population"])
    terms, variances = len(old.mean), np.array(old.variance) * old.sharpness**2
    return {
        "design": {"centre": [0.0] * terms, "scale": [1.0] * terms},
        "covariates": [],
        "population": {
            "effects": [[mean * old.sharpness for mean in old.mean]],
            "covariance": {"diagonal": variances.tolist(), "block": [], "columns": []},
            "uncertainty": {"diagonal": (1e-9 * variances).tolist(), "block": [], "columns": []},
            "log_scale_variance": old.sharpness_doubt,
        },
        "trust": dict.fromkeys(("directions", "unchosen", "bare"), old.word_trust)
        | {"silence": old.silence_trust},
    }


_MIGRATIONS: list[Callable[[dict[str, Any]], dict[str, Any]]] = [_from_version_1]


def read_state(state: dict[str, Any], encoding: Encoding) -> tuple[Design, State]:
    """The design and the rest of a stored state of any version.

    Raises:
        ValueError: It is unusable.
    """
    if (version := state.get("version", 0)) not in range(1, VERSION + 1):
        raise ValueError(f"its learner's version, {version}, needs a newer pragpref")
    for migrate in _MIGRATIONS[int(version) - 1 :]:
        state = migrate(state)
    found = State.model_validate(state)
    given = {"domain": encoding.domain, "scaling": encoding.scaling}
    design = Design.model_validate(found.design | given)
    _check_learned(found, design)
    return design, found


def _check_learned(bayes: State, design: Design) -> None:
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
        and len(design.centre) == len(design.scale) == terms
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
        raise ValueError(f"`learner` does not describe a population over {terms} terms")
