"""The `learned` backend."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.backend import Backend, BackendSettings
from pragpref.parsing.decisions import digest
from pragpref.parsing.learned import ENCODER, needing_extra

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class LearnedSettings(BackendSettings):
    model: str | None = Field(None, description="Or the folder of a trained `learned` parser.")

    def paths(self) -> dict[str, Path]:
        return {"model": Path(self.model)} if self.model else {}


class LearnedBackend(Backend):
    """Reads with a small network over sentence encoders, which are downloaded on first use."""

    Settings = LearnedSettings
    encoder = ENCODER

    def __init__(self, schema: Schema, settings: LearnedSettings) -> None:
        super().__init__(schema, settings)
        with needing_extra():
            from pragpref.parsing.learned.reader import Learned

        self._reader = Learned(schema, settings.model)

    def read(self, queries: Sequence[Query]) -> list[Parse]:
        return self._reader.read(queries)

    def sample(self, queries: Sequence[Query]) -> list[Parse]:
        return self._reader.sample(queries)

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        from pragpref.parsing.encoder import MULTILINGUAL

        return MULTILINGUAL.embed(texts)

    def was_trained_on(self, text: str) -> bool:
        return digest(text) in self._reader.seen
