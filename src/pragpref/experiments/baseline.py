"""The baseline to beat: ridge Bradley-Terry, with feature comparisons as extra rows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pragpref.core.choice import Choice
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.losses import (
    Batch,
    comparison_loss,
    feature_comparisons,
    option_comparisons,
)
from pragpref.rewards.paper.methods import minimise


def fit_ridge(groups: Sequence[Sequence[Choice]], encoding: Encoding) -> NDArray[np.float64]:
    """The weights of one logistic regression per group, as [groups, columns]."""
    width = len(encoding.columns)
    rows = (option_comparisons(group) + feature_comparisons(group) for group in groups)
    batch = Batch.join([Batch.of(comparisons, encoding) for comparisons in rows], width)
    return minimise([lambda w: comparison_loss(w, batch)], (len(groups), width))[0].numpy()
