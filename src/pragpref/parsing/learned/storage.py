"""A trained parser on disk: `parser.json`, and the safetensors files that it names."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import safetensors.torch
import torch
from filelock import FileLock
from pydantic import BaseModel, Field
from safetensors import SafetensorError

from pragpref.core.errors import InputError, explain
from pragpref.core.schema import Schema
from pragpref.files.resources import DATA
from pragpref.files.tables.output import atomic_path
from pragpref.parsing.learned import ENCODER, format1, needing_extra
from pragpref.parsing.learned.evidence import Signals
from pragpref.parsing.learned.network import Network
from pragpref.parsing.learned.signals import TaggedSignals
from pragpref.parsing.learned.stances import StanceLayer
from pragpref.parsing.learned.taggers import unpack

TAGGERS = DATA / "learned" / "taggers.safetensors"
CALIBRATION = DATA / "learned" / "calibration.safetensors"
_ENCODERS = {1: format1.ENCODER, 2: ENCODER}
_MANIFEST = "parser.json"

_FileName = Annotated[str, Field(pattern=r"^weights-[0-9a-f]{16}\.safetensors$")]


class _Manifest(BaseModel):
    format: Literal[1, 2]
    encoder: str
    schema_name: str
    features: list[str]
    weights: _FileName
    taggers: _FileName | None = None


@dataclass
class Parts:
    """What a parser is made of.

    `taggers` is the file of the taggers behind `signals`, which format 1 has none of. It is saved
    too, so that the parser reads the same under a release that packages others. `seen` holds the
    `digest` of each text that it was trained on.
    """

    signals: Signals
    network: Network
    taggers: bytes | None
    seen: set[int] = field(default_factory=set)


def holds_parser(folder: Path) -> bool:
    return (folder / _MANIFEST).is_file()


def untrained(schema: Schema) -> Parts:
    """The parser with the packaged weights, which suit any schema."""
    parts = _blank(schema, TAGGERS.read_bytes())
    parts.network.shared.load_state_dict(safetensors.torch.load(CALIBRATION.read_bytes()))
    return parts


def save(parts: Parts, schema: Schema, folder: Path) -> None:
    """Replace the folder's parser at one stroke: new weights count once the manifest names them."""
    texts = torch.tensor(sorted(parts.seen), dtype=torch.int64)
    weights = safetensors.torch.save({**parts.network.state_dict(), "seen": texts})
    files = {_name_of(stored): stored for stored in filter(None, [weights, parts.taggers])}
    version: Literal[1, 2] = 2 if parts.taggers else 1
    manifest = _Manifest(
        format=version,
        encoder=_ENCODERS[version],
        schema_name=schema.name,
        features=_features(schema),
        **dict(zip(["weights", "taggers"], files, strict=False)),
    )
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        record = manifest.model_dump_json(indent=1, exclude_none=True) + "\n"
        for name, stored in (files | {_MANIFEST: record.encode()}).items():
            with atomic_path(folder / name) as draft:
                draft.write_bytes(stored)
        for path in folder.glob(f"weights-{'[0-9a-f]' * 16}.safetensors"):
            if path.name not in files:
                path.unlink()


def load(schema: Schema, folder: Path) -> Parts:
    """The parser that is saved in a folder.

    Raises:
        InputError: There is none, it is damaged, or it is for other features.
    """
    if not holds_parser(folder):
        cause = f"no trained parser here ({_MANIFEST} is missing); `feedback train` makes one"
        raise InputError(cause, source=folder)
    try:
        manifest = _read_manifest(folder / _MANIFEST, schema)
        tensors = safetensors.torch.load(_read(folder / manifest.weights))
        parts = _blank(schema, _read(folder / manifest.taggers) if manifest.taggers else None)
        parts.seen = set(tensors.pop("seen").tolist())
        parts.network.load_state_dict(tensors)
    except ValueError as error:
        raise InputError(f"cannot use this parser: {explain(error)}", source=folder) from None
    except (OSError, KeyError, RuntimeError, SafetensorError) as error:
        raise InputError(f"cannot read this parser: {error}", source=folder) from None
    return parts


def _blank(schema: Schema, taggers: bytes | None) -> Parts:
    features = len(schema.features)
    if taggers:
        return Parts(TaggedSignals(schema, unpack(taggers)), StanceLayer(features), taggers)
    with needing_extra():  # Its encoder's library takes seconds to import.
        from pragpref.parsing.learned.format1.network import ClauseNetwork
        from pragpref.parsing.learned.format1.signals import ClauseSignals

    return Parts(ClauseSignals(schema), ClauseNetwork(features), None)


def _read(path: Path) -> bytes:
    stored = path.read_bytes()
    if _name_of(stored) != path.name:
        raise ValueError(f"{path.name} is damaged")
    return stored


def _read_manifest(path: Path, schema: Schema) -> _Manifest:
    record = json.loads(path.read_bytes())
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > max(_ENCODERS):
        raise ValueError(f"format {version} needs a newer pragpref")
    manifest = _Manifest.model_validate(record)
    if manifest.encoder != _ENCODERS[manifest.format]:
        raise ValueError(
            f"it was trained over {manifest.encoder}, not {_ENCODERS[manifest.format]}"
        )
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
