"""Reading schema files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from pragpref.core.errors import InputError, explain
from pragpref.core.schema import Schema
from pragpref.files.resources import DATA

SchemaSource = Schema | Mapping[str, Any] | str | Path


def load_schema(source: SchemaSource) -> Schema:
    """Load a schema from a built-in name, a YAML or JSON file, or a mapping."""
    if isinstance(source, Schema):
        return source
    if isinstance(source, Mapping):
        return Schema.model_validate(source)
    built_in = {path.stem: path for path in (DATA / "schemas").glob("*.yaml")}
    path = built_in.get(str(source), Path(source))
    try:
        return Schema.model_validate(yaml.safe_load(path.read_bytes()))
    except ValueError as error:
        raise InputError(explain(error), source=path) from None
