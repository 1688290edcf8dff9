"""Pretrained sentence encoders, which turn texts into vectors.

Importing this module is cheap. An encoder is downloaded and loaded when it first reads a text.
"""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pragpref.core.errors import RunStopped, needing_extra

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from pragpref.parsing.encoder_graph import Bert

Vectors = NDArray[np.float32]

WIDTH = 384
_WINDOW = 96  # Tokens. The models were trained on short texts, so a longer one is read in parts.
_TEXTS_AT_ONCE = 256  # Token vectors take far more memory than their means.
_SENTENCE_ENDS = frozenset(".!?;。！？；\n")


class Tokens(NamedTuple):
    """A text's tokens. Each window adds a marker at both ends, whose span is (-1, -1)."""

    vectors: Vectors  # [tokens, WIDTH]
    spans: NDArray[np.int64]  # [tokens, 2]: the start and end of each, in characters.


@dataclass(frozen=True, eq=False)
class Encoder:
    """A MiniLM model from Hugging Face. Threads may share it.

    A text's vectors never depend on the other texts of a call. Make a variant with
    `dataclasses.replace`, as in `replace(ENGLISH, quantized=True)`, and keep it: each loads anew.

    Attributes:
        name: The model's repository.
        revision: Its commit. Tuned weights are stored as changes to it, so it must never move.
        layers: How many of its layers are run.
        quantized: Whether to multiply in 8 bits. That is twice as fast, and the vectors have a
            cosine of 0.99 with the exact ones.
        changes: What tuning has added to the weights, by their names in the model's file.
    """

    name: str
    revision: str
    layers: int
    quantized: bool = False
    changes: dict[str, Vectors] = field(default_factory=dict, repr=False)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text, [texts, WIDTH]: the mean over all its tokens, however many.

        Raises:
            PragprefError: The `learned` extra is not installed, or the model can't be downloaded.
        """
        means = np.empty((len(texts), WIDTH), np.float32)
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            for row, tokens in enumerate(self.tokens(texts[first : first + _TEXTS_AT_ONCE]), first):
                means[row] = tokens.vectors.mean(0)
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        return means

    def tokens(self, texts: Sequence[str]) -> list[Tokens]:
        """Each text's token vectors. A long text is read whole, in windows."""
        if not texts:
            return []
        model, tokenizer = self._model, _tokenizer(self.name, self.revision)

        def read(text: str) -> Tokens:
            ids, spans = zip(*_windows(tokenizer, text), strict=True)
            return Tokens(np.concatenate([model.run(each) for each in ids]), np.concatenate(spans))

        # A window is too small to share among threads, so each thread reads texts of its own.
        with ThreadPoolExecutor(_threads()) as pool:
            return list(pool.map(read, texts))

    def weights_file(self) -> str:
        """The path of the pretrained weights, which are in the safetensors format."""
        return download(self.name, self.revision, "model.safetensors")

    @cached_property
    def _model(self) -> "Bert":
        with needing_extra("the sentence encoder", "learned"):
            from pragpref.parsing.encoder_graph import Bert

        return Bert(self.weights_file(), self.layers, self.changes, quantized=self.quantized)


ENGLISH = Encoder(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", layers=6
)
# It reads some fifty languages, at half the speed.
MULTILINGUAL = Encoder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    layers=12,
)


def _windows(
    tokenizer: "Tokenizer", text: str
) -> Iterator[tuple[list[int], list[tuple[int, int]]]]:
    """The ids and spans of each window's tokens. Even an empty text has one window."""
    encoding = tokenizer.encode(text)
    (opening, *ids, closing), spans = encoding.ids, encoding.offsets[1:-1]
    first = 0
    while True:
        last = min(first + _WINDOW, len(ids))
        if last < len(ids):
            cuts = range(last, first + _WINDOW // 4, -1)
            last = next((c for c in cuts if text[spans[c - 1][1] - 1] in _SENTENCE_ENDS), last)
        yield [opening, *ids[first:last], closing], [(-1, -1), *spans[first:last], (-1, -1)]
        if (first := last) == len(ids):
            return


def download(name: str, revision: str, file: str) -> str:
    """The path of a model's JSON or safetensors file, which comes from Hugging Face on first use.

    Raises:
        RunStopped: It can't be downloaded whole. No part of it is kept.
    """
    with needing_extra("the sentence encoder", "learned"):
        import huggingface_hub as hub
        from safetensors import safe_open

    if isinstance(path := hub.try_to_load_from_cache(name, file, revision=revision), str):
        return path
    path, level = None, hub.logging.get_verbosity()
    hub.logging.set_verbosity_error()  # It would log every retry.
    try:
        path = hub.hf_hub_download(name, file, revision=revision)
        if file.endswith(".json"):
            json.loads(Path(path).read_bytes())
        else:
            safe_open(path, "numpy")
    except Exception as error:  # The hub passes on whatever its HTTP library raises.
        if path:
            Path(path).resolve().unlink()
            Path(path).unlink(missing_ok=True)
        cause = f"{file} arrived damaged" if path else str(error).partition("\n")[0].rstrip(".")
        raise RunStopped(
            f"cannot download {name} from Hugging Face: {cause}. Run the same command again."
        ) from None
    finally:
        hub.logging.set_verbosity(level)
    return path


@cache
def _tokenizer(name: str, revision: str) -> "Tokenizer":
    with needing_extra("the sentence encoder", "learned"):
        from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(download(name, revision, "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # A "</s>" in a user's text is only text.
    return tokenizer


def _threads() -> int:
    """As many as the other numerical libraries use."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(wanted), 1) if wanted.isdecimal() else os.cpu_count() or 1
