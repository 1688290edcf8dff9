"""Reading and writing schema files."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from pragpref.core.errors import InputError, explain, shown
from pragpref.core.limits import MAX_NESTING, MAX_SCHEMA_BYTES
from pragpref.core.schema import Schema
from pragpref.files.resources import DATA
from pragpref.files.tables.decoding import BLOCK_BYTES, decode
from pragpref.files.tables.jsons import TOO_DEEP, json_error, load_json

SchemaSource = Schema | Mapping[str, Any] | str | Path
_TOO_BIG = f"a schema is limited to {MAX_SCHEMA_BYTES:,} bytes, with its aliases written out"


class _Loader(yaml.CSafeLoader):
    """Leaves scalars as text for pydantic to type, so that `values: [no, 007]` stays as written."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                cause = f"{shown(key.value)} is given twice"
                raise yaml.MarkedYAMLError(problem=cause, problem_mark=key.start_mark)
            seen.add(key.value)
        mapping = super().construct_mapping(node, deep)
        return {key: value for key, value in mapping.items() if value is not None}


_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("^(~|null|)$"), ["~", "n", ""])
_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("^<<$"), ["<"])


def load_schema(source: SchemaSource) -> Schema:
    """Load a schema.

    Args:
        source: A built-in name, the path of a YAML or JSON file, a mapping, or a `Schema`.

    Returns:
        The checked schema.

    Raises:
        InputError: The file can't be read, is too big, or isn't a valid schema.
    """
    if isinstance(source, Schema):
        return source
    if isinstance(source, Mapping):
        return _validated(source, None)
    built_in = {path.stem: path for path in sorted((DATA / "schemas").glob("*.yaml"))}
    path = built_in.get(str(source), Path(source))
    text = ""
    try:
        with io.BufferedReader(io.FileIO(path), BLOCK_BYTES) as file:
            for line in decode(file, None, str(path)):
                text += line
                if len(text) > MAX_SCHEMA_BYTES:
                    raise InputError(_TOO_BIG, source=path)
    except OSError as error:
        cause = f"{error.strerror}; a schema is a YAML or JSON file, or {' or '.join(built_in)}"
        raise InputError(cause, source=path) from None
    return _validated(_parsed(text, path), path)


def _parsed(text: str, path: Path) -> Any:
    try:
        if path.suffix.lower() == ".json":
            return load_json(text)
        _check_size(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        row = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"this is not valid YAML: {error.problem}", source=path, row=row) from None
    except yaml.YAMLError:
        raise InputError("this is not valid YAML: it has control characters", source=path) from None
    except ValueError as error:
        raise json_error(error, path) from None


def _check_size(text: str) -> None:
    """Measure the document before building it: a few aliases can stand for gigabytes."""
    size = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if getattr(event, "tag", None):
            raise ValueError("a schema has no YAML tags; put a text that starts with ! in quotes")
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, MAX_SCHEMA_BYTES * (event.anchor in dict(opened)))
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = size - start
        if size > MAX_SCHEMA_BYTES:
            raise ValueError(_TOO_BIG)
        if len(opened) > MAX_NESTING:
            raise ValueError(TOO_DEEP)


def _validated(content: Any, path: Path | None) -> Schema:
    if not isinstance(content, Mapping):
        raise InputError("a schema is a mapping with a list of `features`", source=path)
    try:
        schema = Schema.model_validate(content)
    except ValueError as error:
        raise InputError(explain(error), source=path) from None
    if schema.picture is None:
        return schema
    picture = (path.parent if path else Path()) / schema.picture
    return schema.model_copy(update={"picture": str(picture.resolve())})


def dump_schema(schema: Schema) -> str:
    """Write a schema as YAML to edit.

    Args:
        schema: The schema.

    Returns:
        Text that `load_schema` reads back: no defaults, a block per feature, a line per list.
    """
    fields = schema.model_dump(mode="json", exclude_defaults=True)
    content = {"name": schema.name} | fields
    if columns := fields.get("survey", {}).get("columns"):
        columns |= {key: _Line(role) for key, role in columns.items() if isinstance(role, dict)}
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


class _Line(dict[str, str]):
    """A mapping that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        items = [int(x) if isinstance(x, float) and x.is_integer() else x for x in data]
        flat = not any(isinstance(item, dict) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=flat)

    def represent_line(self, data: _Line) -> yaml.MappingNode:
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(_Line, _Dumper.represent_line)
