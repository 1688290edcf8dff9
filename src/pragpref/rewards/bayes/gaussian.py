"""Gaussians kept as a diagonal minus a low-rank part, which stays small for wide schemas."""

import math
from statistics import NormalDist
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_Numbers = TypeVar("_Numbers", float, Tensor, NDArray[np.float64])
_QUANTILES = np.array([NormalDist().inv_cdf((n + 0.5) / 191) for n in range(191)])


class Normal(NamedTuple):
    """Independent normal distributions, element by element."""

    mean: Tensor
    variance: Tensor


class Belief(NamedTuple):
    """One weight vector, with covariance `diag(diagonal) - explained.T @ explained`.

    `scale_doubt` is the variance of the log of a factor on all the weights at once. It widens
    their intervals, and leaves their signs and ratios alone.
    """

    mean: NDArray[np.float64]
    diagonal: NDArray[np.float64]
    explained: NDArray[np.float64]
    scale_doubt: float

    def interval(self, directions: NDArray[np.float64]) -> NDArray[np.float64]:
        """The 5th and 95th percentiles of each row's product with the weights, as [rows, 2]."""
        deviation = np.sqrt(self.variance(directions))
        unscaled = (directions @ self.mean)[:, None] + np.outer(deviation, _QUANTILES)
        draws = unscaled[:, :, None] * np.exp(math.sqrt(self.scale_doubt) * _QUANTILES[5::10])
        return np.quantile(draws, [0.05, 0.95], axis=(1, 2)).T

    def variance(self, directions: NDArray[np.float64]) -> NDArray[np.float64]:
        """The variance of each row's product with the weights."""
        explained = np.square(directions @ self.explained.T).sum(axis=-1)
        return np.maximum(np.square(directions) @ self.diagonal - explained, 0)

    def covariance(self, directions: NDArray[np.float64]) -> NDArray[np.float64]:
        """The covariance matrix of the rows' products with the weights."""
        explained = directions @ self.explained.T
        return (directions * self.diagonal) @ directions.T - explained @ explained.T


def explained_part(diagonal: Tensor, rows: Tensor) -> Tensor:
    """F such that `inverse(diag(1 / diagonal) + rows.T @ rows) = diag(diagonal) - F.T @ F`.

    This is Woodbury's identity, batched. It costs the square of the smaller side of `rows`.
    """
    if rows.shape[-2] > 2 * rows.shape[-1]:
        rows = torch.linalg.qr(rows, mode="r").R
    scaled = rows * diagonal.unsqueeze(-2)
    inner = scaled @ rows.mT
    inner.diagonal(dim1=-2, dim2=-1).add_(1)
    return torch.linalg.solve_triangular(torch.linalg.cholesky(inner), scaled, upper=False)


def moderation(variance: _Numbers) -> _Numbers:
    """MacKay's factor k, for which E[sigmoid(u)] is close to sigmoid(k E[u])."""
    return (1 + math.pi / 8 * variance) ** -0.5
