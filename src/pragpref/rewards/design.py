"""The terms of a reward: an encoding's columns, then curvatures, interactions and "none"."""

import math
import random
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, FiniteFloat

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import InputError
from pragpref.rewards.arrays import Array
from pragpref.rewards.encoding import Encoding

MAX_TERMS = 5_000
# Centres and scales are only units, for which a sample of this many choices will do.
_MEASURED_CHOICES = 20_000
# The root mean square difference between two draws from 0..1. Numbers are standardised to it,
# which makes them comparable with booleans.
_USUAL_DIFFERENCE = math.sqrt(1 / 6)


class Term(NamedTuple):
    """What one coefficient multiplies: the product of these columns of the encoding."""

    kind: Literal["feature", "curvature", "interaction", "none"]
    columns: tuple[int, ...]


class Design(Encoding):
    """An option's reward is its row times a person's coefficients.

    The first terms are the encoding's columns. The paper's methods have no others.

    Attributes:
        plain: Whether to ignore the schema's shapes and interactions.
        none: Whether "none of these" is on offer. It is then the last term.
        observed: For each number with diminishing returns, its lowest and highest encoded value.
        centre: Each term's mean over the options that were fitted.
        scale: Each term's standard unit, which comes from its differences within tasks.
    """

    plain: bool = True
    none: bool = False
    observed: dict[str, tuple[FiniteFloat, FiniteFloat]] = Field(default_factory=dict)
    centre: list[FiniteFloat] = Field(default_factory=list)
    scale: list[FiniteFloat] = Field(default_factory=list)

    @classmethod
    def measured(cls, encoding: Encoding, choices: Sequence[Choice]) -> Self:
        """The design with all of the schema's terms, centred and scaled by these choices.

        Raises:
            InputError: There are more than 5,000 terms.
        """
        none = any(choice.chosen == "none" for choice in choices)
        design = cls(domain=encoding.domain, scaling=encoding.scaling, plain=False, none=none)
        design._refuse_too_many()
        observed = {}
        for name in (each.name for each in design.domain.features if each.shape == "diminishing"):
            start, end = design.scaling[name]
            values = np.array([each[name] for choice in choices for each in choice.options], float)
            values = (values - start) / (end - start) if choices else np.arange(2.0)
            observed[name] = (values.min(), values.min() + (np.ptp(values) or 1))
        design = design.model_copy(update={"observed": observed})
        if len(choices) > _MEASURED_CHOICES:
            choices = random.Random(0).sample(choices, _MEASURED_CHOICES)
        options = [option for choice in choices for option in choice.options]
        base = encoding.encode(options) if options else np.outer([0, 1], np.ones(design.width))
        base = design._log_transformed(base)
        rows = design._expanded(base, base.mean(axis=0))
        centre = rows.mean(axis=0)
        scale = np.ones(len(centre))
        if choices:
            numeric = [n for n, term in enumerate(design.terms) if design.is_numeric(term)]
            sizes = np.array([len(choice.options) for choice in choices])
            scale[numeric] = _differences(rows[:, numeric] - centre[numeric], sizes, none)
        return design.model_copy(update={"centre": centre.tolist(), "scale": scale.tolist()})

    @property
    def width(self) -> int:
        """How many of the terms are the encoding's own columns."""
        return len(self.columns)

    @cached_property
    def terms(self) -> list[Term]:
        terms = [Term("feature", (column,)) for column in range(self.width)]
        if not self.plain:
            for feature in self.domain.features:
                if feature.shape == "ideal-point":
                    terms.append(Term("curvature", (self.column_of[feature.name, None],) * 2))
            for pair in self._pairs:
                terms += [Term("interaction", both) for both in product(*map(self._own, pair))]
        return terms + [Term("none", ())] * self.none

    def label(self, term: Term) -> str:
        """Such as `price`, `brand: acme`, `price²`, `price × brand: acme` or `none of these`."""
        names = [
            self.domain.by_name[name].label + (f": {value}" if value else "")
            for name, value in (self.columns[column] for column in term.columns)
        ]
        return f"{names[0]}²" if term.kind == "curvature" else " × ".join(names) or "none of these"

    def is_numeric(self, term: Term) -> bool:
        """Whether a number enters the term, so that its size depends on a unit."""
        return any(self.columns[column][0] in self.scaling for column in term.columns)

    def rows(self, options: Sequence[Option]) -> Array:
        """The options as [options, terms].

        Raises:
            InputError: A number is absurdly far outside its range.
        """
        return self._expanded(self._log_transformed(self.encode(options)), np.array(self.centre))

    def none_row(self) -> Array:
        """The row of "none of these": an average option, plus the person's threshold."""
        return np.array([*self.centre[:-1], 1.0])

    def offered(self, options: Sequence[Option]) -> Array:
        """The options' rows, and last that of "none" if it is on offer."""
        rows = self.rows(options)
        return np.vstack([rows, self.none_row()]) if self.none else rows

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return list({frozenset(pair): pair for pair in self.domain.interactions}.values())

    def _own(self, name: str) -> list[int]:
        values = self.domain.by_name[name].values
        return [self.column_of[name, value] for value in values or [None]]

    def _refuse_too_many(self) -> None:
        count = self.width + sum(math.prod(map(len, map(self._own, p))) for p in self._pairs)
        if count > MAX_TERMS:
            raise InputError(
                f"bayes takes at most {MAX_TERMS:,} numbers, booleans, category values and their "
                f"interactions in all, and this schema has {count:,}"
            )

    def _log_transformed(self, base: Array) -> Array:
        """Diminishing returns are a logarithm that meets the number at its observed ends."""
        for name, (low, high) in self.observed.items():
            column, span = self.column_of[name, None], high - low
            start, end = self.scaling[name]
            origin = -start / (end - start)
            if low - origin < span / 100:  # The number reaches zero, which has no logarithm.
                origin = low - span / 10
            ratio = (base[:, column] - origin) / (low - origin)
            # Below what was observed, the curve goes on as its tangent.
            curve = np.log(ratio.clip(min=1)) + (ratio - 1).clip(max=0)
            base[:, column] = low + span * curve / math.log((high - origin) / (low - origin))
        return base

    def _expanded(self, base: Array, centre: Array) -> Array:
        """Products are of centred columns, so a main effect is that at the average option."""
        products = [term.columns for term in self.terms[self.width :] if term.columns]
        if len(self.terms) == self.width:
            return base
        first, second = np.array(products, dtype=np.intp).reshape(-1, 2).T
        extra = (base[:, first] - centre[first]) * (base[:, second] - centre[second])
        return np.hstack([base, extra, np.zeros((len(base), int(self.none)))])


def _differences(centred: Array, sizes: Array, none: bool) -> Array:
    """Each column's typical difference within a task, relative to the usual one."""
    means = np.add.reduceat(centred, sizes.cumsum() - sizes) / (sizes + none)[:, None]
    squares = np.square(centred - np.repeat(means, sizes, axis=0)).sum(axis=0)
    squares += none * np.square(means).sum(axis=0)
    within = np.sqrt(2 * squares / (sizes + none - 1).sum())
    # A number that never differs within a task falls back on its spread, and then on its range.
    spread = np.sqrt(2) * centred.std(axis=0)
    spread[spread < 1e-13] = _USUAL_DIFFERENCE
    return np.where(within > 1e-12 * spread + 1e-14, within, spread) / _USUAL_DIFFERENCE
