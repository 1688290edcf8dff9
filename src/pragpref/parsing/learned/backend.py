"""The `learned` backend."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from pragpref.core.errors import needing_extra
from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.backend import Backend, BackendSettings
from pragpref.parsing.decisions import digest


class LearnedSettings(BackendSettings):
    model: str | None = Field(None, description="Or the folder of a trained `learned` parser.")

    def paths(self) -> dict[str, Path]:
        return {"model": Path(self.model)} if self.model else {}


class LearnedBackend(Backend):
    """Reads with a small network over sentence encoders, which are downloaded on first use."""

    Settings = LearnedSettings

    def __init__(self, schema: Schema, settings: LearnedSettings) -> None:
        super().__init__(schema, settings)
        from pragpref.parsing.encoder import MULTILINGUAL

        with needing_extra("the learned backend", "learned"):
            from pragpref.parsing.learned.reader import Learned

        self.encoder = MULTILINGUAL
        self._reader = Learned(schema, settings.model)

    def read(self, queries: Sequence[Query]) -> list[Parse]:
        return self._reader.read(queries)

    def sample(self, queries: Sequence[Query]) -> list[Parse]:
        return self._reader.sample(queries)

    def was_trained_on(self, text: str) -> bool:
        return digest(text) in self._reader.seen
