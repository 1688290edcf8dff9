"""What a model file holds of `bayes`, and the migrations from its earlier versions."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.evidence import REGRESSORS
from pragpref.rewards.bayes.model import Model
from pragpref.rewards.bayes.population import Population
from pragpref.rewards.bayes.regression import Regression
from pragpref.rewards.bayes.wording import Wording
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.people import Covariate
from pragpref.rewards.terms import Terms

VERSION = 3
_Positive = Annotated[FiniteFloat, Field(gt=0)]


class _State(BaseModel):
    """A `Model`, less the schema and scaling that the file has elsewhere."""

    version: int = VERSION
    design: dict[str, Any]
    covariates: list[Covariate]
    population: Population
    regression: Regression
    wording: Wording | None = None
    picks: NonNegativeInt | None = None


class _Version1(BaseModel, defer_build=True):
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
            "uncertainty": {"diagonal": [0.0] * terms, "block": [], "columns": []},
            "log_scale_variance": old.sharpness_doubt,
        },
        "trust": dict.fromkeys(("directions", "unchosen", "bare"), old.word_trust)
        | {"silence": old.silence_trust},
    }


class _Covariance2(BaseModel, defer_build=True):
    """A matrix that is `block` among the terms `columns`, and diagonal on the rest."""

    diagonal: Array
    block: Array
    columns: list[NonNegativeInt]

    def factored(self) -> tuple[Array, Array]:
        """The d and L for which the matrix is diag(d) + L Lᵀ."""
        size, diagonal = len(self.columns), self.diagonal.copy()
        if diagonal.ndim != 1 or max(self.columns, default=-1) >= len(diagonal):
            raise ValueError("a covariance's `columns` do not fit its `diagonal`")
        block, loadings = self.block.reshape(size, size), np.zeros((len(diagonal), size))
        diagonal[self.columns] = floor = np.linalg.eigvalsh(block).min(initial=np.inf) / 2
        loadings[self.columns] = np.linalg.cholesky(block - np.diag([floor] * size))
        return diagonal, loadings


class _Population2(BaseModel, defer_build=True):
    effects: Array
    covariance: _Covariance2
    uncertainty: _Covariance2
    log_scale_variance: float


class _Version2(BaseModel, defer_build=True):
    """Normal weights, and a trust in each kind of evidence in words."""

    population: _Population2
    trust: dict[str, FiniteFloat]


def _from_version_2(state: dict[str, Any]) -> dict[str, Any]:
    """Attention does not vary, and each trust becomes a factor on its shipped coefficients."""
    old = _Version2.model_validate(state)
    variances, loadings = old.population.covariance.factored()
    uncertainty, shared = old.population.uncertainty.factored()
    if variances.min(initial=1) <= 0:
        raise ValueError("a variance is not above 0")
    trusts = {"emphasis": "silence", "pick": "bare", "options": "unchosen"}
    coefficients = {
        name: shipped * old.trust.get(trusts.get(family, "directions"), 0)
        for name, (_, family, shipped) in REGRESSORS.items()
    } | {"wording": old.trust.get("wording", 0), "wording_apart": 1.0}
    population = Population(
        effects=old.population.effects,
        deviation=np.sqrt(variances),
        attention=0 * variances,
        loadings=loadings,
        uncertainty=uncertainty + np.square(shared).sum(axis=1),
        log_scale_variance=old.population.log_scale_variance,
        careless=np.zeros(2),
    )
    return state | {"version": 3, "population": population, "regression": Regression(coefficients)}


_MIGRATIONS: list[Callable[[dict[str, Any]], dict[str, Any]]] = [_from_version_1, _from_version_2]


def write_state(model: Model) -> dict[str, Any]:
    """The model as JSON values."""
    design = model.terms.design.model_dump(exclude={"domain", "scaling"})
    learned = {name: getattr(model, name) for name in list(_State.model_fields)[2:]}
    return _State.model_construct(design=design, **learned).model_dump(
        mode="json", exclude_none=True
    )


def read_state(state: dict[str, Any], encoding: Encoding) -> Model:
    """The model in a stored state of any version.

    Raises:
        ValueError: It is unusable.
    """
    if (version := state.get("version", 0)) not in range(1, VERSION + 1):
        raise ValueError(f"its learner's version, {version}, needs a newer pragpref")
    for migrate in _MIGRATIONS[int(version) - 1 :]:
        state = migrate(state)
    found = _State.model_validate(state)
    given = {"domain": encoding.domain, "scaling": encoding.scaling}
    design = Design.model_validate(found.design | given)
    if not _is_sound(found, design):
        raise ValueError(f"`learner` does not describe a population over {len(design.terms)} terms")
    learned = found.covariates, found.population, found.regression, found.wording, found.picks
    return Model(Terms(design), *learned)


def _is_sound(state: _State, design: Design) -> bool:
    terms, population, regression = len(design.terms), state.population, state.regression
    sizes = population.deviation, population.attention, population.uncertainty
    vectors = (*sizes, *regression.centres.values(), *map(np.array, (design.centre, design.scale)))
    return (
        population.effects.shape == (1 + len(state.covariates), terms)
        and population.loadings.shape[:-1] == (terms,)
        and all(each.shape == (terms,) for each in vectors)
        and population.careless.shape == (2,)
        and min(each.min() for each in (*sizes, population.careless)) >= 0
        and population.careless.sum() < 1
        and 0 <= population.log_scale_variance <= 10
        and {*regression.coefficients, *regression.centres} <= REGRESSORS.keys()
        and bool(np.isfinite(regression.vector).all())
        and min([*design.scale, *(each.scale for each in state.covariates)]) > 0
        and all(
            name in design.scaling and low < high for name, (low, high) in design.observed.items()
        )
        and (state.wording is None or state.wording.fits(design))
    )
