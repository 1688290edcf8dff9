"""A trained parser on disk: one safetensors file, whose header holds the vocabularies."""

import json
from pathlib import Path

import safetensors.torch
import torch
from pydantic import BaseModel, Field
from safetensors import SafetensorError, safe_open

from pragpref.core.errors import InputError, explain
from pragpref.files.resources import DATA
from pragpref.files.writing import writing
from pragpref.maps.parser.model import Model

PACKAGED = DATA / "maps" / "parser.safetensors"
_FORMAT = 1


class _Header(BaseModel):
    format: int = _FORMAT
    words: list[str] = Field(max_length=200_000)
    tokens: list[str] = Field(max_length=50_000)
    width: int = Field(ge=2, le=1_024)
    seen: list[int] = []


def save_model(model: Model, path: Path) -> None:
    header = _Header(
        words=list(model.words),
        tokens=list(model.tokens),
        width=model.network.width,
        seen=sorted(model.seen),
    )
    weights = {name: each.to(torch.float16) for name, each in model.state_dict().items()}
    with writing(path, _is_superseded) as draft:
        draft.write_bytes(safetensors.torch.save(weights, {"parser": header.model_dump_json()}))


def _is_superseded(old: Path, new: Path) -> bool:
    """Whether the old file is a parser, and was trained on no question that the new one wasn't."""
    try:
        return load_model(old).seen <= load_model(new).seen
    except InputError:
        return False


def load_model(path: Path = PACKAGED) -> Model:
    """Raises InputError if the file is missing, damaged or of a newer format."""
    if not path.is_file():
        raise InputError("no such file; `pragpref maps train` makes a parser", source=path)
    try:
        with safe_open(path, "pt") as file:
            record = json.loads((file.metadata() or {})["parser"])
        if record["format"] > _FORMAT:
            raise ValueError(f"format {record['format']} needs a newer pragpref")
        header = _Header.model_validate(record)
        model = Model(header.words, header.tokens, header.width)
        model.load_state_dict(safetensors.torch.load_file(path))
    except ValueError as error:
        raise InputError(f"cannot use this parser: {explain(error)}", source=path) from None
    except (SafetensorError, KeyError, TypeError, RuntimeError):
        raise InputError(
            "this is not a parser of map questions, or is damaged", source=path
        ) from None
    model.seen = set(header.seen)
    return model
