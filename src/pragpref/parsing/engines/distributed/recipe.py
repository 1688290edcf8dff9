"""What a worker needs to build the driver's parser, on a machine that has none of its files."""

import os
import tempfile
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree
from typing import Any, Self

from pydantic import SecretStr

from pragpref.core.schema import Schema
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.parser import Corrections, Parser


@dataclass(frozen=True)
class Secrets:
    """The settings and variables that may hold a key. A variable that is None must be unset."""

    settings: dict[str, Any]
    variables: dict[str, str | None]

    @classmethod
    def of(cls, parser: Parser) -> Self:
        given, portable = parser.settings.model_dump(), parser.settings.portable()
        withheld = {
            name: value
            for name, value in given.items()
            if isinstance(value, SecretStr)
            or (name in parser.settings.model_fields_set and name not in portable)
        }
        return cls(withheld, parser.settings.variables())

    def __bool__(self) -> bool:
        return bool(self.settings or self.variables)

    def __repr__(self) -> str:
        return "Secrets(...)"


@dataclass(frozen=True)
class Recipe:
    """A parser without its secrets, so that Ray may store it.

    Attributes:
        settings: Defaults included, so that a worker's own `PRAGPREF_` variables change nothing.
        files: For each setting that names a file or folder, its contents by relative path.
    """

    schema: Schema
    corrections: Corrections
    settings: dict[str, Any]
    files: dict[str, dict[Path, bytes]]

    @classmethod
    def of(cls, parser: Parser, secrets: Secrets) -> Self:
        given = parser.settings.model_dump(exclude=set(secrets.settings))
        given["cache_dir"] = ParseCache(parser.settings.cache_dir).folder.resolve()
        files = {name: _contents(path) for name, path in parser.settings.paths().items()}
        return cls(parser.schema, dict(parser.corrections), given, files)

    def build(self, secrets: Secrets) -> Parser:
        """The parser, with its files in a temporary folder. It sets this process's variables."""
        settings = self.settings | secrets.settings
        set_variables(secrets.variables)
        folder = Path(tempfile.mkdtemp(prefix="pragpref-")) if self.files else Path()
        for name, contents in self.files.items():
            for relative, content in contents.items():
                (path := folder / name / relative).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                settings[name] = str(folder / name / relative.parts[0])
        parser = Parser(self.schema, corrections=self.corrections, **settings)
        if self.files:
            weakref.finalize(parser, rmtree, folder, ignore_errors=True)
        return parser


def set_variables(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _contents(path: Path) -> dict[Path, bytes]:
    path = path.resolve()
    files = [each for each in (path, *path.rglob("*")) if each.is_file()]
    return {each.relative_to(path.parent): each.read_bytes() for each in files}
