"""A trained parser on disk: `parser.json`, and the safetensors file that it names."""

import hashlib
import json
from pathlib import Path
from typing import Literal

import safetensors.torch
import torch
from filelock import FileLock
from pydantic import BaseModel, Field
from safetensors import SafetensorError

from pragpref.core.errors import InputError, explain
from pragpref.core.schema import Schema
from pragpref.files.resources import DATA
from pragpref.files.tables.output import atomic_path
from pragpref.parsing.learned.associations import Associator
from pragpref.parsing.learned.encoder import ENCODER
from pragpref.parsing.learned.network import Network

UNTRAINED = DATA / "learned" / "untrained.safetensors"
VOCABULARY = DATA / "learned" / "vocabulary.safetensors"
_FORMAT = 1
_MANIFEST = "parser.json"


class _Manifest(BaseModel):
    format: Literal[1]
    encoder: str
    schema_name: str
    features: list[str]
    weights: str = Field(pattern=r"^weights-[0-9a-f]{16}\.safetensors$")


def holds_parser(folder: Path) -> bool:
    return (folder / _MANIFEST).is_file()


def untrained(profiles: torch.Tensor) -> Network:
    """The network with the packaged weights, which suit any schema, for these features."""
    weights = safetensors.torch.load(UNTRAINED.read_bytes())
    words = safetensors.torch.load(VOCABULARY.read_bytes())["words"]
    network = Network(len(profiles))
    network.associations = Associator(words, weights.pop("projection")).associations(profiles)
    network.shared.load_state_dict(weights)
    return network


def save(network: Network, seen: set[int], schema: Schema, folder: Path) -> None:
    """Replace the folder's parser at one stroke: new weights count once the manifest names them."""
    texts = torch.tensor(sorted(seen), dtype=torch.int64)
    stored = safetensors.torch.save({**network.state_dict(), "seen": texts})
    manifest = _Manifest(
        format=1,
        encoder=ENCODER,
        schema_name=schema.name,
        features=_features(schema),
        weights=_name_of(stored),
    )
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        with atomic_path(folder / manifest.weights) as draft:
            draft.write_bytes(stored)
        with atomic_path(folder / _MANIFEST) as draft:
            draft.write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
        for path in folder.glob(f"weights-{'[0-9a-f]' * 16}.safetensors"):
            if path.name != manifest.weights:
                path.unlink()


def load(schema: Schema, folder: Path) -> tuple[Network, set[int]]:
    """A saved network, and the digests of the texts that it was trained on."""
    if not holds_parser(folder):
        cause = f"no trained parser here ({_MANIFEST} is missing); `feedback train` makes one"
        raise InputError(cause, source=folder)
    try:
        manifest = _read_manifest(folder / _MANIFEST, schema)
        stored = (folder / manifest.weights).read_bytes()
        if _name_of(stored) != manifest.weights:
            raise ValueError(f"{manifest.weights} is damaged")
        tensors = safetensors.torch.load(stored)
        seen = set(tensors.pop("seen").tolist())
        network = Network(len(schema.features))
        network.load_state_dict(tensors)
    except ValueError as error:
        raise InputError(f"cannot use this parser: {explain(error)}", source=folder) from None
    except (OSError, KeyError, RuntimeError, SafetensorError) as error:
        raise InputError(f"cannot read this parser: {error}", source=folder) from None
    return network, seen


def _read_manifest(path: Path, schema: Schema) -> _Manifest:
    record = json.loads(path.read_bytes())
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > _FORMAT:
        raise ValueError(f"format {version} needs a newer pragpref")
    manifest = _Manifest.model_validate(record)
    if manifest.encoder != ENCODER:
        raise ValueError(f"it was trained over {manifest.encoder}, not {ENCODER}")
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
