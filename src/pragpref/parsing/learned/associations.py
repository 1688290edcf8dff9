"""What people say about a feature without naming it, guessed from the feature's vector alone."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

ASSOCIATIONS = 2
_NEIGHBOURS = 100


class Associator(NamedTuple):
    """Packaged knowledge that is not about any one domain."""

    words: Tensor  # [words, WIDTH / 8]: the signs of a general vocabulary's vectors, as bits.
    projection: Tensor  # [WIDTH, WIDTH]: from a feature to the mean of the reasons given for it.

    def associations(self, profiles: Tensor) -> Tensor:
        """[ASSOCIATIONS, features, WIDTH]: each feature's nearest words, and its likely reasons."""
        words = torch.from_numpy(np.unpackbits(self.words.numpy(), axis=1)) * 2.0 - 1
        nearest = normalize(words[(profiles @ words.T).topk(_NEIGHBOURS).indices].sum(1), dim=-1)
        # Words that are near all the features tell none apart. The 1 leaves a lone feature some.
        distinct = nearest - nearest.sum(0) / (len(nearest) + 1)
        return normalize(torch.stack([distinct, profiles @ self.projection.float()]), dim=-1)
