"""An encoder's upper layers in torch, so that they can be tuned.

They work on tokens laid end to end. Only attention needs padding, which halves the work.
"""

from collections.abc import Sequence

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, layer_norm, linear, scaled_dot_product_attention

from pragpref.parsing.encoder import WIDTH, Encoder

_HEADS, _EPSILON = 12, 1e-12
_DROPOUT = 0.1


class UpperLayers:
    """The layers of an encoder from `first` on. `weights` has them by their names in its file."""

    def __init__(self, encoder: Encoder, first: int) -> None:
        self._layers = [f"encoder.layer.{number}." for number in range(first, encoder.layers)]
        with safe_open(encoder.weights_file(), "pt") as stored:
            self.weights = {
                name: nn.Parameter(
                    stored.get_tensor(name) + torch.as_tensor(encoder.changes.get(name, 0))
                )
                for name in stored.offset_keys()
                if name.startswith(tuple(self._layers))
            }

    def __call__(self, phrases: Sequence[Tensor]) -> Sequence[Tensor]:
        """Each phrase's token vectors, given those from the layers below."""
        lengths = torch.tensor([len(each) for each in phrases])
        steps = torch.arange(int(lengths.max()))
        mask = steps < lengths[:, None]
        padded = (((lengths.cumsum(0) - lengths)[:, None] + steps) * mask).flatten()
        real = mask.flatten().nonzero()[:, 0]
        tokens = torch.cat(list(phrases)).float()
        for layer in self._layers:
            query, key, value = (
                linear(tokens, *self._pair(f"{layer}attention.self.{part}"))
                .index_select(0, padded)
                .view(*mask.shape, _HEADS, -1)
                .transpose(1, 2)
                for part in ("query", "key", "value")
            )
            attended = scaled_dot_product_attention(query, key, value, mask[:, None, None])
            attended = attended.transpose(1, 2).reshape(-1, WIDTH).index_select(0, real)
            tokens = self._output(attended, tokens, f"{layer}attention.output")
            hidden = gelu(linear(tokens, *self._pair(f"{layer}intermediate.dense")))
            tokens = self._output(hidden, tokens, f"{layer}output")
        return tokens.split(lengths.tolist())

    def _output(self, hidden: Tensor, residual: Tensor, name: str) -> Tensor:
        projected = linear(hidden, *self._pair(f"{name}.dense"))
        summed = dropout(projected, _DROPOUT, torch.is_grad_enabled()) + residual
        return layer_norm(summed, [WIDTH], *self._pair(f"{name}.LayerNorm"), _EPSILON)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
