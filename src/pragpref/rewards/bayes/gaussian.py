"""Gaussians whose covariance is full on some columns and diagonal on the rest."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pragpref.rewards.arrays import Array


class Normal(NamedTuple):
    """Independent normal distributions, element by element."""

    mean: Array
    variance: Array


class Sites(NamedTuple):
    """Gaussian stand-ins for likelihood terms: exp(shift * u - precision * u**2 / 2)."""

    precision: Array
    shift: Array


@dataclass(frozen=True, eq=False)
class Covariance:
    """One matrix, or one per person along a first axis.

    Attributes:
        diagonal: [..., terms]: the variances of the terms outside the block. The others are unread.
        block: [..., columns, columns]: the covariance among `columns`.
        columns: The terms that may be correlated.
    """

    diagonal: Array
    block: Array
    columns: list[int]

    def __post_init__(self) -> None:
        if self.block.shape == (0,):  # JSON does not keep the shape of an empty matrix.
            object.__setattr__(self, "block", np.zeros((0, 0)))

    @classmethod
    def independent(cls, variances: Array, columns: list[int]) -> Self:
        return cls(variances, np.diag(variances[columns]), columns)

    @property
    def variances(self) -> Array:
        variances = self.diagonal.copy()
        variances[..., self.columns] = self.block.diagonal(axis1=-2, axis2=-1)
        return variances

    def times(self, rows: Array) -> Array:
        """The product of [..., rows, terms] with the matrix."""
        if len(self.columns) == rows.shape[-1]:
            return rows @ self.block
        product = rows * self.diagonal[..., None, :]
        product[..., self.columns] = rows[..., self.columns] @ self.block
        return product

    def apply(self, vectors: Array) -> Array:
        """The product with one vector per person."""
        return self.times(vectors[:, None])[:, 0]

    def scaled(self, factor: float) -> Self:
        return type(self)(self.diagonal * factor, self.block * factor, self.columns)

    def sample(self, normals: Array) -> Array:
        """Turn standard normal [draws, terms] into [..., draws, terms] with this covariance."""
        block = self.block * (1 + 1e-10 * np.eye(len(self.columns)))
        root = type(self)(np.sqrt(self.diagonal), np.linalg.cholesky(block).mT, self.columns)
        return root.times(normals)

    def conditioned(self, precision: Array) -> Self:
        """The covariances once each person's [people, terms] is added to the precision."""
        inner = np.eye(len(self.columns)) + self.block * precision[:, None, self.columns]
        block = np.linalg.solve(inner, np.broadcast_to(self.block, inner.shape))
        diagonal = self.diagonal / (1 + self.diagonal * precision)
        return type(self)(diagonal, (block + block.mT) / 2, self.columns)


class Prior(NamedTuple):
    """What is believed of some people's weights, apart from their picks.

    `precision` is what readings of single weights have added to that of the population.
    """

    mean: Array
    covariance: Covariance
    precision: Array | None = None

    def conditioned(self, sites: Sites) -> "Prior":
        """The prior times a site on each weight."""
        covariance = self.covariance.conditioned(sites.precision)
        mean = self.mean + covariance.apply(sites.shift - sites.precision * self.mean)
        return Prior(mean, covariance, sites.precision)


def moderation(variance: Array) -> Array:
    """MacKay's factor k, for which E[sigmoid(u)] is close to sigmoid(k E[u])."""
    return 1 / np.sqrt(1 + math.pi / 8 * variance)
