"""The taggers' weights as one safetensors file.

Each name starts with a key of ENCODERS. Then comes a weight of the head, or one of the encoder as
its own file names it. A tuned matrix is close to the pretrained one, so it is stored as its change,
in 8 bits, with a `.step` for each row. Other weights are stored whole.
"""

import re
from dataclasses import replace
from functools import lru_cache

import safetensors.torch
import torch
from torch import Tensor

from pragpref.parsing.encoder import ENGLISH, MULTILINGUAL, Encoder
from pragpref.parsing.learned.tag_head import TagHead

ENCODERS = {"english": ENGLISH, "multilingual": MULTILINGUAL}

# Format 2 counted its tuned layers from 0, and had names of its own for their parts.
_FORMAT_2_FIRST_LAYERS = {"english": 3, "multilingual": 8}
_FORMAT_2_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second_norm": "output.LayerNorm",
}


@lru_cache(maxsize=4)
def load_tagger(file: bytes, language: str) -> tuple[Encoder, TagHead]:
    """The tuned encoder and the frozen head for a key of ENCODERS."""
    stored = {
        name.removeprefix(f"{language}."): weights.float()
        for name, weights in safetensors.torch.load(file).items()
        if name.startswith(language)
    }
    changes = {}
    with safetensors.safe_open(ENCODERS[language].weights_file(), "pt") as pretrained:
        for name, weights in stored.items():
            if name.startswith("encoder.") and not name.endswith(".step"):
                step = stored.get(f"{name}.step")
                change = weights - pretrained.get_tensor(name) if step is None else weights * step
                changes[name] = change.numpy()
    head = TagHead().requires_grad_(False)
    for name, weights in head.named_parameters():
        weights.zero_()
        if name in stored:
            weights[tuple(map(slice, stored[name].shape))] = stored[name]
    return replace(ENCODERS[language], quantized=True, changes=changes), head


def with_tagger(file: bytes, language: str, weights: dict[str, Tensor]) -> bytes:
    """The file, with these weights of an encoder and a head for one language."""
    stored = safetensors.torch.load(file)
    with safetensors.safe_open(ENCODERS[language].weights_file(), "pt") as pretrained:
        for name, tuned in weights.items():
            if name.startswith("encoder.") and tuned.ndim == 2:
                change = tuned - pretrained.get_tensor(name)
                step = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
                stored[f"{language}.{name}.step"] = step
                stored[f"{language}.{name}"] = (change / step).round().to(torch.int8)
            else:
                stored[f"{language}.{name}"] = tuned.half()
    return safetensors.torch.save(stored)


def from_format_2(file: bytes) -> bytes:
    """The same weights under today's names."""

    def today(found: re.Match[str]) -> str:
        language, layer, part = found.groups()
        number = _FORMAT_2_FIRST_LAYERS[language] + int(layer)
        return f"{language}.encoder.layer.{number}.{_FORMAT_2_PARTS[part]}"

    stored = safetensors.torch.load(file)
    old = re.compile(r"(\w+)\.upper\.(\d)\.(\w+)")
    return safetensors.torch.save({old.sub(today, name): each for name, each in stored.items()})
