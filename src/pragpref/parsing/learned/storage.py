"""A trained parser on disk: `parser.json`, and the safetensors files that it names."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import safetensors.torch
import torch
from filelock import FileLock
from pydantic import BaseModel, Field
from safetensors import SafetensorError
from torch import Tensor
from torch.nn.functional import pad

from pragpref.core.errors import InputError, explain
from pragpref.core.schema import Schema
from pragpref.files.resources import DATA
from pragpref.files.writing import always, writing
from pragpref.parsing.encoder import ENGLISH, MULTILINGUAL
from pragpref.parsing.learned.evidence import Gatherer
from pragpref.parsing.learned.format1 import ClausePooling, ClauseScorer
from pragpref.parsing.learned.network import Network
from pragpref.parsing.learned.predictors import Predictors
from pragpref.parsing.learned.stance_layer import PREDICTORS, StanceLayer
from pragpref.parsing.learned.tagger_file import from_format_2

TAGGERS = DATA / "learned" / "taggers.safetensors"
CALIBRATION = DATA / "learned" / "calibration.safetensors"
FORMAT: Literal[3] = 3
_MANIFEST = "parser.json"

_FileName = Annotated[str, Field(pattern=r"^weights-[0-9a-f]{16}\.safetensors$")]


class _Manifest(BaseModel):
    format: Literal[1, 2, 3]
    encoder: str
    schema_name: str
    features: list[str]
    weights: _FileName
    taggers: _FileName | None = None


class Parts(NamedTuple):
    """What a parser is made of.

    `taggers` is the file of the taggers, which format 1 has none of. It is saved too, since the
    weights fit no others. `seen` holds the `digest` of each text that it was trained on.
    """

    gatherer: Gatherer
    network: Network
    taggers: bytes | None
    seen: set[int]


def holds_parser(folder: Path) -> bool:
    return (folder / _MANIFEST).is_file()


def untrained(schema: Schema) -> Parts:
    """The parser with the packaged weights, which suit any schema."""
    taggers, layer = TAGGERS.read_bytes(), StanceLayer(len(schema.features))
    layer.shared.load_state_dict(safetensors.torch.load(CALIBRATION.read_bytes()))
    return Parts(Predictors(schema, taggers), layer, taggers, set())


def save(parts: Parts, schema: Schema, folder: Path) -> None:
    """Replace the folder's parser at one stroke: new weights count once the manifest names them."""
    assert parts.taggers  # Format 1 is never trained.
    texts = torch.tensor(sorted(parts.seen), dtype=torch.int64)
    weights = safetensors.torch.save({**parts.network.state_dict(), "seen": texts})
    manifest = _Manifest(
        format=FORMAT,
        encoder=MULTILINGUAL.name,
        schema_name=schema.name,
        features=_features(schema),
        weights=_name_of(weights),
        taggers=_name_of(parts.taggers),
    )
    files = {
        manifest.weights: weights,
        _name_of(parts.taggers): parts.taggers,
        _MANIFEST: (manifest.model_dump_json(indent=1) + "\n").encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        earlier = _read_manifest(folder, schema) if holds_parser(folder) else manifest
        for name, stored in files.items():
            with writing(folder / name, always) as draft:
                draft.write_bytes(stored)
        for name in filter(None, {earlier.weights, earlier.taggers} - files.keys()):
            (folder / name).unlink(missing_ok=True)


def load(schema: Schema, folder: Path) -> Parts:
    """The parser that is saved in a folder.

    Raises:
        InputError: There is none, it is damaged, or it is for other features.
    """
    if not holds_parser(folder):
        cause = f"no trained parser here ({_MANIFEST} is missing); `feedback train` makes one"
        raise InputError(cause, source=folder)
    try:
        manifest = _read_manifest(folder, schema)
        weights = safetensors.torch.load(_read(folder / manifest.weights))
        seen = set(weights.pop("seen").tolist())
        if not manifest.taggers:
            return Parts(ClauseScorer(schema, weights), ClausePooling(), None, seen)
        taggers, layer = _read(folder / manifest.taggers), StanceLayer(len(schema.features))
        if manifest.format == 2:
            taggers, weights = from_format_2(taggers), _from_format_2(weights)
        # Predictors are only ever added at the end, and a weight of 0 leaves one unused.
        known = weights["shared.predictors"]
        weights["shared.predictors"] = pad(known, (0, 0, 0, len(PREDICTORS) - len(known)))
        layer.load_state_dict(weights)
    except ValueError as error:
        raise InputError(f"cannot use this parser: {explain(error)}", source=folder) from None
    except (OSError, KeyError, RuntimeError, SafetensorError) as error:
        raise InputError(f"cannot read this parser: {error}", source=folder) from None
    return Parts(Predictors(schema, taggers), layer, taggers, seen)


def _from_format_2(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Rows 20 to 26 weighed a second pass of the encoder, which is gone. New weights start at 0."""
    old = weights.pop("shared.signals")
    return weights | {
        "shared.predictors": torch.cat([old[:20], old[27:]]),
        "own_words": torch.zeros(weights["own"].shape[:2]),
        "threshold": torch.tensor(0.5),
    }


def _read(path: Path) -> bytes:
    stored = path.read_bytes()
    if _name_of(stored) != path.name:
        raise ValueError(f"{path.name} is damaged")
    return stored


def _read_manifest(folder: Path, schema: Schema) -> _Manifest:
    record = json.loads((folder / _MANIFEST).read_bytes())
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise ValueError(f"format {version} needs a newer pragpref")
    manifest = _Manifest.model_validate(record)
    encoder = ENGLISH if manifest.format == 1 else MULTILINGUAL
    if manifest.encoder != encoder.name:
        raise ValueError(f"it was trained over {manifest.encoder}, not {encoder.name}")
    if (manifest.format == 1) != (manifest.taggers is None):
        raise ValueError(f"{_MANIFEST} is damaged")
    if manifest.features != _features(schema):
        raise ValueError(
            f"it was trained for the schema {manifest.schema_name}, whose features are, in order: "
            + ", ".join(manifest.features)
        )
    return manifest


def _features(schema: Schema) -> list[str]:
    return [f"{feature.name} ({feature.type})" for feature in schema.features]


def _name_of(stored: bytes) -> str:
    return f"weights-{hashlib.sha256(stored).hexdigest()[:16]}.safetensors"
