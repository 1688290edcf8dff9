"""A translation model's n-best lists. They are slow to make, so they are kept in the cache."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import torch
from pydantic import BaseModel, ValidationError

from pragpref.files.resources import Folders
from pragpref.files.writing import always, writing
from pragpref.parsing.encoder import download

TRANSLATOR = "google/flan-t5-small"
_INSTRUCTION = "translate German to English: "
_FILES = (
    "config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json",
    "model.safetensors",
)  # fmt: skip
_BEAM = 10
_BATCH = 8
_LONGEST = 32


class Candidate(NamedTuple):
    """`score` is the model's mean log-probability of a token."""

    text: str
    score: float


class _Stored(BaseModel):
    format: Literal[1] = 1
    lists: dict[str, list[Candidate]] = {}


def translate(sources: Sequence[str], model: str = TRANSLATOR) -> list[list[Candidate]]:
    """Each German text's likeliest translations, the best first.

    Raises:
        RunStopped: The model is not on this machine, and cannot be downloaded.
    """
    name = hashlib.sha256(f"{model} {_INSTRUCTION} {_BEAM}".encode()).hexdigest()[:24]
    path = Folders().cache_dir / "maps" / f"translations-{name}.json"
    stored = _read(path)
    if missing := sorted(set(sources) - stored.lists.keys(), key=lambda text: (len(text), text)):
        path.parent.mkdir(parents=True, exist_ok=True)
        tokenizer, network = _load(model)
        for first in range(0, len(missing), _BATCH):
            batch = missing[first : first + _BATCH]
            stored.lists |= zip(batch, _search(batch, tokenizer, network), strict=True)
            with writing(path, always) as draft:
                draft.write_text(stored.model_dump_json(), encoding="utf-8")
    return [stored.lists[source] for source in sources]


def _read(path: Path) -> _Stored:
    try:
        return _Stored.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return _Stored()


def _load(model: str) -> tuple[Any, Any]:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    # transformers would download these itself, but with pages of output if that fails.
    folder = [Path(download(model, "main", file)).parent for file in _FILES][-1]
    return AutoTokenizer.from_pretrained(folder), AutoModelForSeq2SeqLM.from_pretrained(folder)


@torch.inference_mode()
def _search(sources: list[str], tokenizer: Any, network: Any) -> list[list[Candidate]]:
    inputs = tokenizer([_INSTRUCTION + each for each in sources], padding=True, return_tensors="pt")
    found = network.generate(
        **inputs,
        num_beams=_BEAM,
        num_return_sequences=_BEAM,
        max_new_tokens=_LONGEST,
        early_stopping=True,
        output_scores=True,
        return_dict_in_generate=True,
    )
    texts = tokenizer.batch_decode(found.sequences, skip_special_tokens=True)
    flat = list(map(Candidate, texts, found.sequences_scores.tolist()))
    return [flat[first : first + _BEAM] for first in range(0, len(flat), _BEAM)]
