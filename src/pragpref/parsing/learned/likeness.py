"""How like each feature a text is, to the encoder as it was pretrained.

Tuning wears away some of what an encoder knew of domains that the training lacked. Here the text
also follows the domain's name, which tells a job's "ladder" from a roofer's.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from pragpref.core.schema import Feature, Schema
from pragpref.parsing.learned.encoder import Encoder
from pragpref.parsing.learned.wording import label_of, meaning_of

_MEASURES = ("like", "distinctly like", "likest token")
LIKENESS = (*_MEASURES, *(f"{name}, over rivals" for name in _MEASURES))
# A feature's vector is the mean over several phrasings, which is steadier than any one.
_PHRASINGS = (
    "{label}",
    "{meaning}",
    "{label}: {meaning}",
    "{domain} {label}",
    "{domain} {label}: {meaning}",
    "{domain} with high {label}",
    "{domain} with low {label}",
    "I care about {label}, {meaning}",
)
_RIDGE = 0.2
# Similarities differ by tenths. This puts them on the scale of the signals that are 0 or 1.
_GAIN = 5.0


class Likeness:
    def __init__(self, schema: Schema, encoder: Encoder) -> None:
        self._encoder, self._domain = encoder, schema.name.replace("_", " ")
        phrased = encoder.embed([each for f in schema.features for each in self._phrased(f)])
        features = normalize(phrased.unflatten(0, (-1, len(_PHRASINGS))).sum(1), dim=-1)
        basis = torch.cat([features, encoder.embed([self._domain])])
        # What all the features share says which domain a text is about, not which feature.
        self._contrasts = normalize(features - basis.mean(0), dim=-1)
        # A ridge regression on all the features at once gives two alike ones no credit twice.
        overlap = basis @ basis.T + _RIDGE * torch.eye(len(basis))
        self._distinctions = normalize(torch.linalg.solve(overlap, basis)[:-1], dim=-1)

    def of(self, texts: Sequence[str]) -> Iterator[Tensor]:
        """For each text, [LIKENESS, features]."""
        in_domain = [f"{self._domain}: {text}" for text in texts]
        for tokens, _ in self._encoder.encode(in_domain, self._encoder.upper):
            whole = normalize(tokens.mean(0), dim=0)
            by_token = (normalize(tokens, dim=-1) @ self._contrasts.T).amax(0)
            measures = torch.stack([self._contrasts @ whole, self._distinctions @ whole, by_token])
            yield _GAIN * torch.cat([measures, _over_rivals(measures)])

    def _phrased(self, feature: Feature) -> list[str]:
        label = label_of(feature)
        words = {"domain": self._domain, "label": label, "meaning": meaning_of(feature) or label}
        return [each.format_map(words) for each in _PHRASINGS]


def _over_rivals(values: Tensor) -> Tensor:
    """Each value's lead over the greatest other in its row. One that has no rival has no lead."""
    padded = values if values.shape[1] > 1 else pad(values, (0, 1), "replicate")
    first, second = padded.topk(2).values.split(1, dim=-1)
    return values - torch.where(values == first, second, first)
