"""One answer as a `Choice`, checked against the schema."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from pragpref.core.choice import Choice, Option, Pick
from pragpref.core.errors import explain, shown
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.parse import Mention
from pragpref.core.schema import Schema
from pragpref.files.surveys.answers import (
    Marks,
    Picked,
    PickReader,
    bare_number,
    is_none,
    mark_of,
    worst_of,
)
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.layouts import Answer
from pragpref.files.tables.cells import as_mask, as_text, is_blank, is_missing
from pragpref.files.tables.columns import is_name

_MENTIONS = TypeAdapter(list[Mention])


class RowError(ValueError):
    """A fault in one option, which in a long table has a row of its own."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(cause)
        self.number = number


class NoChoiceError(ValueError):
    """Only one option was available, so the answer says nothing."""


class Offer(NamedTuple):
    """The options that were on offer. `places` maps their written positions to these."""

    options: list[Option]
    places: dict[int, int | None]
    chosen: Picked
    ranking: list[int] | None
    worst: int | None


def to_choice(answer: Answer, reader: OptionReader, picks: PickReader, name: str | None) -> Choice:
    """The choice, or a ValueError. `name` is its id if it has none."""
    parts = answer.parts
    offer = read_offer(answer, reader, picks)
    reason = as_text(parts.get("reason")).replace("\r\n", "\n")
    comparisons: dict[str, Pick] = {}
    for feature, cell in _comparisons(parts.get("feature_choices"), reader):
        pick = _placed(feature, _pick(feature, cell, answer, picks), offer.places)
        if pick is not None and pick != "none":
            comparisons[feature] = pick
    mask, mentions = _parse(parts, reason, reader.schema)
    return Choice(
        id=answer.text("id") or name,
        person=answer.text("person") or None,
        options=offer.options,
        chosen=offer.chosen,
        ranking=offer.ranking,
        worst=offer.worst,
        reason=reason if reason.strip() else None,
        feature_choices=comparisons or None,
        mask=mask,
        mentions=mentions,
        source=answer.text("source") or None,
        weight=reader.weight(parts.get("weight")),
        facts=reader.facts(parts.get("facts")),
    )


def read_offer(answer: Answer, reader: OptionReader, picks: PickReader) -> Offer:
    """The options and what was said of them, without those not available and the opt-out."""
    if answer.fault:
        raise RowError(*answer.fault)
    if not answer.options and answer.text("reason") and not answer.text("chosen"):
        return Offer([], {}, None, None, None)
    if not isinstance(answer.options, list | tuple):
        raise ValueError(f"`options` must be a list of objects, not {shown(answer.options)}")
    if not 2 <= len(answer.options) <= MAX_OPTIONS:
        raise ValueError(f"a choice has 2 to {MAX_OPTIONS:,} options, not {len(answer.options):,}")
    places = _places(answer, picks)
    options = _options(answer, reader, places)
    parts = answer.parts
    chosen = _placed("chosen", _pick("chosen", parts.get("chosen"), answer, picks), places)
    if len(options) < 2:
        raise NoChoiceError("fewer than two options are available")
    ranking = None if parts.get("ranking") is None else _ranking(answer, picks, places, chosen)
    if ranking and chosen is None:
        chosen = ranking[0]
    if ranking == [chosen] and answer.labels:
        ranking = None
    return Offer(options, places, chosen, ranking, _worst(answer, picks, places))


def is_empty(option: Mapping[str, Any]) -> bool:
    """Whether an option has nothing but blanks and zeros, as a row for "none of these" has."""
    return all(is_missing(c) or bare_number(c) == 0 or is_none(c) for c in option.values())


def _places(answer: Answer, picks: PickReader) -> dict[int, int | None]:
    """The opt-out's place is None, and an option that wasn't offered has none."""
    if not answer.labels:
        return {at: at for at in range(len(answer.options))}
    places: dict[int, int | None] = {}
    available = answer.parts.get("available")
    count = 0
    for at, (label, option) in enumerate(zip(answer.labels, answer.options, strict=True)):
        if available and not (offered := mark_of(available[at])):
            if offered is None:
                raise ValueError(f"available is {shown(available[at])}, neither yes nor no")
        elif picks.codes.get(label or str(at + 1)) == "none":
            if not (is_name(label) or is_empty(option)):
                raise ValueError(
                    f"`survey.answers` has {label or at + 1} for none, but it's an option"
                )
            places[at] = None
        elif is_name(label) and all(map(is_missing, option.values())) and len(answer.labels) > 2:
            places |= {at: None} if is_none(label) else {}
        else:
            places[at], count = count, count + 1
    return places


def _options(
    answer: Answer, reader: OptionReader, places: Mapping[int, int | None]
) -> list[Option]:
    exclusive = not answer.text("source")
    options = []
    for at, place in places.items():
        try:
            if place is not None:
                options.append(reader.read(answer.filled(at), exclusive=exclusive))
        except ValueError as error:
            if answer.numbers:
                raise RowError(answer.numbers[at], str(error)) from None
            where = f"option {answer.labels[at].upper()}" if answer.labels else f"options[{at}]"
            raise ValueError(f"{where}: {error}") from None
    return options


def _pick(what: str, cell: Any, answer: Answer, picks: PickReader) -> Picked:
    try:
        return picks.pick(cell, len(answer.options), answer.labels or ())
    except ValueError as error:
        raise ValueError(f"{what}: {error}") from None


def _placed(what: str, pick: Picked, places: Mapping[int, int | None]) -> Picked:
    if not isinstance(pick, int):
        return pick
    if pick not in places:
        raise ValueError(f"{what}: that option was not available; check the answers' codes")
    place = places[pick]
    return "none" if place is None else place


def _ranking(
    answer: Answer, picks: PickReader, places: Mapping[int, int | None], chosen: Picked
) -> list[int] | None:
    cell = answer.parts["ranking"]
    try:
        ranked = picks.ranking(cell, len(answer.options), answer.labels or ())
    except ValueError as error:
        raise ValueError(f"ranking: {error}") from None
    placed = [_placed("ranking", at, places) for at in ranked]
    if "none" in placed:
        raise ValueError("ranking: the opt-out has a rank; list it as an option in the schema")
    ranking = [place for place in placed if isinstance(place, int)]
    # Columns for the second and the third place carry on from the answer.
    goes_on = answer.labels and not isinstance(cell, Marks) and chosen not in ranking
    return (
        [chosen, *ranking] if ranking and goes_on and isinstance(chosen, int) else ranking
    ) or None


def _worst(answer: Answer, picks: PickReader, places: Mapping[int, int | None]) -> int | None:
    cell, chosen = answer.parts.get("worst"), answer.parts.get("chosen")
    pick: Picked = None
    if isinstance(cell, Marks):
        pick = worst_of(cell, own_column=True)
    elif cell is not None:
        pick = _pick("worst", cell, answer, picks)
    elif isinstance(chosen, Marks):
        pick = worst_of(chosen, own_column=False)
    place = _placed("worst", pick, places)
    return place if isinstance(place, int) else None


def _comparisons(cell: Any, reader: OptionReader) -> Iterator[tuple[str, Any]]:
    if is_missing(cell):
        return
    if not isinstance(cell, Mapping):
        raise ValueError(f"`feature_choices` must be an object, not {shown(cell)}")
    for key, pick in cell.items():
        name = reader.name_of(str(key))
        if name is None or name not in reader.schema.by_name:
            raise ValueError(f"`feature_choices` names {shown(key)}, which is not a feature")
        yield name, pick


def _parse(
    parts: Mapping[str, Any], reason: str, schema: Schema
) -> tuple[Any, list[Mention] | None]:
    """The given mask and mentions. A parse that failed, or had no text to read, gives neither."""
    mask, mentions = parts.get("mask"), parts.get("mentions")
    mask = None if is_blank(mask) else as_mask(mask, schema)
    status = parts.get("status")
    if (status == "failed" and mask is None) or (
        status == "ok" and not (reason.strip() or mentions or any(mask or ()))
    ):
        return None, None
    if is_blank(mentions):
        return mask, None
    try:
        return mask, [mention.checked(schema) for mention in _MENTIONS.validate_python(mentions)]
    except ValueError as error:
        raise ValueError(f"mentions: {explain(error)}") from None
