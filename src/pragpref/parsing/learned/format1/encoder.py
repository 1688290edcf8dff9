"""The frozen sentence encoder, which a process loads once."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor
from torch.nn.functional import normalize
from transformers.utils.logging import disable_progress_bar

from pragpref.core.errors import RunStopped
from pragpref.parsing.learned.format1 import ENCODER

WIDTH = 384
_IN_USE = threading.Lock()  # Its tokenizer cannot serve two threads at once.


def embed(phrases: Sequence[str]) -> Tensor:
    """A unit vector for each phrase."""
    return torch.stack([whole for whole, _ in embed_with_tokens(phrases)])


def embed_with_tokens(phrases: Sequence[str]) -> list[tuple[Tensor, Tensor]]:
    """Each phrase's unit vector, and one for each of its tokens in context."""
    with _IN_USE:
        outputs: Any = _model().encode(list(phrases), output_value=None, show_progress_bar=False)
    return [
        (
            output["sentence_embedding"].clone(),
            normalize(output["token_embeddings"][output["attention_mask"].bool()], dim=-1),
        )
        for output in outputs
    ]


@cache
def _model() -> SentenceTransformer:
    disable_progress_bar()
    try:
        return SentenceTransformer(ENCODER, device="cpu")
    except OSError as error:
        raise RunStopped(
            f"cannot load {ENCODER}, which is downloaded from Hugging Face on first use: {error}"
        ) from None
