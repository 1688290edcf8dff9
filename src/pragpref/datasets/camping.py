"""CaSiNo (Chawla et al. 2021, CC BY 4.0): campers rank food, water and firewood, and say why."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import InputError, explain
from pragpref.core.schema import Feature, Schema
from pragpref.datasets.downloads import data_file
from pragpref.files.resources import Folders
from pragpref.files.surveys.choices import read_choices
from pragpref.rewards.people import by_person

ITEMS = ("food", "water", "firewood")
CAMPING = Schema(
    name="camping",
    features=tuple(
        Feature(
            name=item, type="number", description=f"extra packages of {item} for a camping trip"
        )
        for item in ITEMS
    ),
)
_PEOPLE = 1_460
_Priority = Literal["High", "Medium", "Low"]
_PRIORITIES: tuple[_Priority, ...] = ("High", "Medium", "Low")


class Camper(NamedTuple):
    """The items, best first, and one text with the reasons for all three in a random order."""

    name: str
    ranking: Sequence[str]
    reason: str

    def choice(self, items: Sequence[str], reason: str | None = None) -> Choice:
        """What they would pick among these items."""
        options: list[Option] = [{name: float(name == item) for name in ITEMS} for item in items]
        best = items.index(min(items, key=self.ranking.index))
        return Choice(person=self.name, options=options, chosen=best, reason=reason)


class _Participant(BaseModel):
    value2issue: dict[_Priority, Literal["Food", "Water", "Firewood"]]
    value2reason: dict[_Priority, str]


class _Dialogue(BaseModel):
    participant_info: dict[str, _Participant]


def load_campers(data_dir: Path | None = None) -> list[Camper]:
    """The first 1,460 people of CaSiNo's `valid` and `train` files, which `data fetch` gets.

    If the data folder has `reasons/camping.jsonl`, the people come from there instead. It holds two
    choices each: the best of the three items with the reasons, and the better of the other two.

    Raises:
        InputError: The files are missing or have another shape.
    """
    converted = (data_dir or Folders().data_dir) / "reasons" / "camping.jsonl"
    if converted.is_file():
        people = by_person(read_choices(converted, CAMPING))
        return [_from_choices(name, own, converted) for name, own in people.items()]
    campers: list[Camper] = []
    for split in ("valid", "train"):
        path = data_file(f"casino/casino_{split}.json", data_dir)
        try:
            for dialogue in TypeAdapter(list[_Dialogue]).validate_json(path.read_bytes()):
                for each in dialogue.participant_info.values():
                    campers.append(_from_participant(f"c{len(campers)}", each))
        except (ValidationError, KeyError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else explain(error)
            raise InputError(f"not a CaSiNo file: {cause}", source=path) from None
    return campers[:_PEOPLE]


def _from_participant(name: str, participant: _Participant) -> Camper:
    reasons = [participant.value2reason[level].strip() for level in _PRIORITIES]
    random.Random(name).shuffle(reasons)
    return Camper(
        name,
        [participant.value2issue[level].lower() for level in _PRIORITIES],
        " ".join(each if each.endswith((".", "!", "?")) else f"{each}." for each in reasons),
    )


def _from_choices(name: str, choices: Sequence[Choice], source: Path) -> Camper:
    picks = [each.options[each.chosen] for each in choices if isinstance(each.chosen, int)]
    ranking = list(dict.fromkeys([item for pick in picks for item in ITEMS if pick[item]]))
    if len(ranking) != 2:
        raise InputError(f"{name} needs a first and a second choice", source=source)
    return Camper(name, [*ranking, *(set(ITEMS) - set(ranking))], choices[0].reason or "")
