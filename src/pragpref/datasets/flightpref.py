"""FlightPref (Lin, Fried, Klein and Dragan, 2022): people describe a known reward over flights."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter, ValidationError

from pragpref.core.choice import Option
from pragpref.core.errors import InputError, explain
from pragpref.core.schema import Schema
from pragpref.datasets.downloads import data_file
from pragpref.files.schemas import load_schema

Split = Literal["train", "dev", "eval"]
_DEV_EVERY = 5
_FEATURES = 8


@dataclass(frozen=True)
class Round:
    """Three flights, the best of them, and what was said. The id is `game.round`, from 0.

    `counts` says whether Lin et al. score the round: it has an utterance and, where the file
    records it, the listener chose rightly.
    """

    id: str
    utterance: str | None
    options: list[Option]
    chosen: int
    counts: bool


@dataclass(frozen=True)
class Game:
    """One speaker's rounds, under true `weights` in the order of the flights schema."""

    index: int
    weights: tuple[float, ...]
    rounds: list[Round]


_Vector = Annotated[list[FiniteFloat], Field(min_length=_FEATURES, max_length=_FEATURES)]


class _StoredRound(BaseModel):
    utterance: str | None = None
    options: list[_Vector] = Field(min_length=3, max_length=3)
    optimal_index: int = Field(ge=0, lt=3)
    final_correct: bool | None = True


class _StoredGame(BaseModel):
    reward_function: _Vector
    rounds: list[_StoredRound]


@cache
def flights_schema() -> Schema:
    return load_schema("flights")


def as_option(vector: Sequence[float]) -> Option:
    """A flight from its eight numbers."""
    return {
        feature.name: bool(value) if feature.type == "boolean" else float(value)
        for feature, value in zip(flights_schema().features, vector, strict=True)
    }


def load_games(split: Split, data_dir: Path | None = None) -> list[Game]:
    """The games of a split. `dev` is every fifth game of train.json, and `train` the others."""
    path = data_file(f"flightpref/{'eval' if split == 'eval' else 'train'}.json", data_dir)
    try:
        stored = TypeAdapter(list[_StoredGame]).validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(f"not FlightPref games: {explain(error)}", source=path) from None
    return [
        Game(
            index,
            tuple(game.reward_function),
            [_shuffled(f"{index}.{number}", round_) for number, round_ in enumerate(game.rounds)],
        )
        for index, game in enumerate(stored)
        if split == "eval" or (index % _DEV_EVERY == 0) == (split == "dev")
    ]


def _shuffled(round_id: str, stored: _StoredRound) -> Round:
    # train.json always lists the best flight first, and nothing should learn that.
    order = random.Random(round_id).sample(range(3), 3)
    utterance = stored.utterance if (stored.utterance or "").strip() else None
    return Round(
        id=round_id,
        utterance=utterance,
        options=[as_option(stored.options[position]) for position in order],
        chosen=order.index(stored.optimal_index),
        counts=bool(utterance and stored.final_correct),
    )


def load_eval_sets(data_dir: Path | None = None) -> NDArray[np.float64]:
    """The held-out flights, as an array of [sets, 3 flights, 8 features]."""
    path = data_file("flightpref/eval_sets.npy", data_dir)
    try:
        with path.open("rb") as file:
            sets = np.lib.format.read_array(file, allow_pickle=False).astype(np.float64)
    except ValueError as error:
        raise InputError(f"not an array of flights: {error}", source=path) from None
    if sets.shape[1:] != (3, _FEATURES):
        raise InputError(f"expected sets of 3 flights by 8 features, not {sets.shape}", source=path)
    return sets
