"""The baseline to beat: ridge Bradley-Terry, with feature comparisons as extra rows."""

from torch import Tensor

from pragpref.rewards.arrays import Array
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.losses import joint_loss
from pragpref.rewards.paper.methods import minimise
from pragpref.rewards.paper.pairs import Pairs
from pragpref.rewards.people import People


def fit_ridge(groups: People, encoding: Encoding) -> Array:
    """The weights of one logistic regression per group, as [groups, columns]."""
    pairs = Pairs.of(groups, encoding)

    def loss(weights: Tensor) -> Tensor:
        # At a beta of one half, twice the joint loss counts each comparison of either kind once.
        given = pairs.feature_preferences
        halves = joint_loss(*pairs.rewards(weights), pairs.preferences, feature_preferences=given)
        return 2 * halves.sum()

    return minimise(loss, (len(groups), len(encoding.columns)))[0].numpy()
