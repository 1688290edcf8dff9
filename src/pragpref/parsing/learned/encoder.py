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

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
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


def embed_any_language(name: str, texts: Sequence[str]) -> Any:
    """A unit vector for each text, from the encoder of this name."""
    with _IN_USE:
        return _model(name).encode(list(texts), normalize_embeddings=True, show_progress_bar=False)


def vocabulary() -> list[str]:
    """The whole English words that the encoder knows."""
    with _IN_USE:
        pieces = _model().tokenizer.get_vocab()
    return sorted(each for each in pieces if each.isascii() and each.isalpha() and len(each) > 2)


@cache
def _model(name: str = ENCODER) -> SentenceTransformer:
    disable_progress_bar()
    try:
        return SentenceTransformer(name, device="cpu")
    except OSError as error:
        raise RunStopped(
            f"cannot load {name}, which is downloaded from Hugging Face on first use: {error}"
        ) from None
