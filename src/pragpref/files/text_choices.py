"""Choices whose options are texts, such as two answers to a prompt.

Each layout is reshaped to nested rows, for `read_choices`. A choice keeps its texts in
`option_extra`. Its `options` have stand-ins for the values that rating fills in.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, filterfalse, islice, takewhile
from typing import Any, NamedTuple

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain, listed, shown
from pragpref.core.limits import MAX_OPTION_CHARACTERS
from pragpref.core.schema import Feature, Schema, fold
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.answers import AnswerReader, option_nouns
from pragpref.files.surveys.choices import read_choices
from pragpref.files.tables.cells import as_boolean, as_text, is_blank
from pragpref.files.tables.columns import find_column, find_roles, words_of
from pragpref.files.tables.jsons import load_json
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.tables.table import Row, Table

_PROMPTS = ("prompt", "instruction", "question", "query", "context", "input", "post", "article")
_LISTS = ("options", "responses", "summaries", "completions", "candidates")
_ANSWERS = ("overall_preference", "better_response_id", "label", "vote", "verdict")
_REASONS = ("explanation", "rationale", "justification", "reasoning", "preference_elaboration")
_RATERS = ("rater", "annotator", "worker", "judge", "labeler", "labeller")
_NOUN = "response|text|answer|completion|output|summary|argument|conversation"
_SIDE = "[a-i0-9]|chosen|rejected"
_OF_A_SIDE = re.compile(
    rf"(?P<side>{_SIDE})_(?P<name>.+)|(?P<name2>.+?)(?:_|(?=\d))(?P<side2>{_SIDE})"
)
_WINNER_FLAG = re.compile(r"winner_(?:[a-z]+_)?(a|b|tie)")
_LABELS = [("chosen", "rejected"), "abcdefghi", "0123456789", "123456789"]
_NO_FEATURES = Schema(features=(Feature(name="nothing rated", type="number"),))
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
# A number that points the other way in fewer of the votes than this is a score of the vote itself.
_GIVEAWAY = 0.02
_ROWS_SEEN = 20
_SHORTEST_PROSE = 4  # Words. Shorter cells may be the names of options.
_TURN_END = re.compile(r"(?s).*(?:\n\s*|Assistant:\s*)")


class TextLayout(NamedTuple):
    """Where a table's options are.

    Attributes:
        sides: By each option's label, the columns of its `text` and of any numbers.
        nested: The column that lists the options, where there are no sides.
    """

    sides: dict[str, dict[str, str]]
    nested: str | None = None

    @property
    def winner_first(self) -> bool:
        """Whether the columns are `chosen` and `rejected`. Such a file doesn't say in which order
        the rater saw the options, so "A" in a reason could be either."""
        return "chosen" in self.sides

    @property
    def text_names(self) -> list[str]:
        """What the texts are called, without their side."""
        found = (_OF_A_SIDE.fullmatch(words_of(side["text"])) for side in self.sides.values())
        return ["text", *(each["name"] or each["name2"] for each in found if each)]


def texts_of(choice: Choice) -> list[str]:
    return [extra["text"] for extra in choice.option_extra or ()]


def find_layout(table: Table) -> TextLayout | None:
    """The layout, if the table's options are texts. It uses up no row."""
    head = list(islice(table.rows, _ROWS_SEEN))
    table.rows = chain(head, table.rows)
    rows = [row.values for row in head]
    for column in _LISTS:
        if nested := [each for row in rows for each in _as_list(row.get(column))]:
            if all(isinstance(o, str) or "text" in _as_mapping(o) for o in nested):
                if any(map(_is_prose, nested)):
                    return TextLayout({}, column)
            elif column == "options":
                return None
    columns = list(dict.fromkeys(column for row in rows for column in row))
    by_side: dict[str, dict[str, str]] = {side: {} for labels in _LABELS for side in labels}
    for column in filterfalse(lambda each: _WINNER_FLAG.fullmatch(words_of(each)), columns):
        if words_of(column) in ("chosen", "rejected"):
            by_side[words_of(column)]["text"] = column
        elif found := _OF_A_SIDE.fullmatch(words_of(column)):
            name = found["name"] or found["name2"]
            own = by_side[found["side"] or found["side2"]]
            own.setdefault("text" if re.fullmatch(_NOUN, name) else name, column)
    prompted = any(find_column(name, columns) for name in _PROMPTS[:2])
    for labels in _LABELS:
        sides = {s: by_side[s] for s in takewhile(lambda side: "text" in by_side[side], labels)}
        cells = [row.get(side["text"]) for row in rows for side in sides.values()]
        if len(sides) > 1 and any(
            _is_prose(c) or (prompted and isinstance(c, str | list)) for c in cells
        ):
            return TextLayout(sides)
    return None


def _as_mapping(cell: Any) -> Mapping[str, Any]:
    return cell if isinstance(cell, Mapping) else {}


def _is_prose(cell: Any) -> bool:
    if isinstance(cell, str):
        return len(cell.split(maxsplit=_SHORTEST_PROSE)) >= _SHORTEST_PROSE
    return bool(_messages(cell)) or "text" in _as_mapping(cell)


class TextChoices(NamedTuple):
    """Choices, and the features that are yet to be rated. None are if the options aren't texts."""

    choices: list[Choice]
    unrated: list[str]
    are_texts: bool = False
    winner_first: bool = False


def read_any_choices(
    source: Source,
    schema: Schema,
    reading: ReadOptions | None = None,
    *,
    keep_extra: bool = False,
    every_row: bool = False,
) -> TextChoices:
    """As `read_choices`, for options that may be texts."""
    reading = reading or ReadOptions()
    table = open_table(source, reading, otherwise="csv", repeats=True)
    layout = find_layout(table)
    # Text columns that the schema names are its own features, such as two slogans.
    if layout and not any(schema.find(name) for name in layout.text_names):
        return read_text_choices(table, layout, schema, reading, every_row=every_row)
    choices = read_choices(table, schema, reading, keep_extra=keep_extra, every_row=every_row)
    return TextChoices(choices, [])


def read_text_choices(
    table: Table,
    layout: TextLayout,
    schema: Schema | None,
    reading: ReadOptions,
    *,
    every_row: bool = False,
) -> TextChoices:
    """Read a table that `find_layout` has recognised. Without a schema, no value is read.

    Raises:
        InputError: A row has no text, one past the limit, or an answer that can't be read, or
            the options lack a feature that is no number.
    """
    schema = schema or _NO_FEATURES
    rows = _nested_rows(table, layout, reading)
    options = [option for row in rows for option in row.values["options"]]
    given = {fold(key) for option in options for key in option}
    unrated = [feature for feature in schema.features if fold(feature.name) not in given]
    if others := [feature.name for feature in unrated if feature.type != "number"]:
        cause = f"the options lack {listed(others)}, and a text can be rated only on numbers"
        raise InputError(cause, source=table.name)
    # With stand-ins for the ratings, every row is checked before any text is paid for.
    stand_ins = {feature.name: (feature.range or [0.0])[0] for feature in unrated}
    for option in options:
        option |= stand_ins
    choices = read_choices(
        replace(table, rows=iter(rows), holds_choices=True),
        schema,
        ReadOptions(decimal=reading.decimal, skip_invalid=reading.skip_invalid),
        keep_extra=True,
        every_row=every_row,
    )
    choices = [c.model_copy(update={"prompt": (c.extra or {}).get("prompt")}) for c in choices]
    return TextChoices(choices, list(stand_ins), True, layout.winner_first)


def given_numbers(choices: Sequence[Choice]) -> list[str]:
    """The numbers that every option has beside its text, but for those that give the vote away."""
    options = [option for choice in choices for option in choice.option_extra or ()]
    picked = [c for c in choices if isinstance(c.chosen, int) and c.option_extra]
    names = []
    for name in options[0] if options else ():
        if name in ("text", "id") or not all(
            _NUMBER.fullmatch(as_text(o.get(name))) for o in options
        ):
            continue
        leads = [
            float(own[choice.chosen][name]) - float(other[name])  # type: ignore[index]
            for choice in picked
            for own in [choice.option_extra or []]
            for other in own
        ]
        above, below = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        if min(above, below) > _GIVEAWAY * (above + below) or 0 < above + below < _ROWS_SEEN:
            names.append(name)
    return names


def _nested_rows(table: Table, layout: TextLayout, reading: ReadOptions) -> list[Row]:
    """The rows in the documented form of a choice, with all their other fields."""
    rows = list(table.rows)
    columns = list(dict.fromkeys(column for row in rows for column in row.values))
    taken = {layout.nested, "option_extra"}.union(*(s.values() for s in layout.sides.values()))
    roles = _roles([column for column in columns if column not in taken], reading)
    labels = list(layout.sides)
    flags = {c: flag[1] for c in columns if (flag := _WINNER_FLAG.fullmatch(words_of(c)))}
    taken |= {*roles.values(), *flags}

    def answer_of(values: Mapping[str, Any]) -> str:
        if "chosen" in roles:
            return as_text(values.get(roles["chosen"])).strip()
        return " and ".join(side for c, side in flags.items() if as_boolean(values.get(c)))

    answers = {answer_of(row.values) for row in rows}
    nouns = {"model", *_NOUN.split("|"), *option_nouns(answers, columns)}
    base = reading.chosen_base if labels else reading.chosen_base or 0
    meanings = _number_meanings(answers, labels, table) if base is None else {}
    picks = AnswerReader(base, nouns=nouns)
    nested = []
    for number, values in rows:
        try:
            record = {key: cell for key, cell in values.items() if key not in taken}
            record |= {role: values.get(column) for role, column in roles.items()}
            record["reason"] = _plain(record.get("reason")) or _raters_reasons(record) or None
            if layout.nested != "options" and "source" in record:
                # In our own layout, `source` is the choice that an augmented one was made from.
                record["data_source"] = record.pop("source")
            record |= _with_texts(record.get("prompt"), list(_options(values, layout)))
            offered = labels or [""] * len(record["options"])
            answer = "first" if layout.winner_first else answer_of(values)
            pick = picks.pick("chosen", meanings.get(answer, answer), offered)
            record["chosen"] = "tie" if pick == "none" else pick
            nested.append(Row(number, record))
        except ValueError as error:
            table.refuse(InputError(explain(error), source=table.name, row=number))
    return nested


def _number_meanings(answers: set[str], labels: list[str], table: Table) -> dict[str, str]:
    """The label or tie for each number among the answers, be it a position or a pair's grade."""
    numbers = {answer: float(answer) for answer in answers if _NUMBER.fullmatch(answer)}
    codes = sorted(set(numbers.values()))
    positions = dict[float, str](enumerate(labels, int("0" not in labels)))
    if positions.keys() >= set(codes):
        return {answer: positions[code] for answer, code in numbers.items()}
    scaled = codes[0] < 0 or (codes[0] == 1 and codes[-1] in (5, 7))
    if not scaled or labels not in (["a", "b"], ["1", "2"]):
        raise InputError(
            f"the answers have the codes {listed(map(as_text, codes))}, which could be read in "
            "several ways; write A, B or tie, or grades that are negative for A, or give "
            "--chosen-base",
            source=table.name,
        )
    middle = 0 if codes[0] < 0 else (1 + codes[-1]) / 2
    return {a: "tie" if code == middle else labels[code > middle] for a, code in numbers.items()}


def _roles(columns: list[str], reading: ReadOptions) -> dict[str, str]:
    """The columns of the id, person, answer, reason and prompt."""

    def first(names: Sequence[str]) -> str | None:
        return next(filter(None, (find_column(name, columns) for name in names)), None)

    prompt = first([*_PROMPTS, "info"])
    found = find_roles([column for column in columns if column != prompt], reading)
    roles = {
        "id": found.get("id"),
        "person": found.get("person") or first([r + end for r in _RATERS for end in ("", "_id")]),
        "chosen": found.get("chosen") or first([*_ANSWERS, "preference_strength"]),
        "reason": found.get("reason") or first(_REASONS),
        "prompt": prompt,
    }
    return {role: column for role, column in roles.items() if column}


def _raters_reasons(record: Mapping[str, Any]) -> str:
    """The reasons of a row that lists a record for each of its raters."""
    raters = (_as_mapping(each) for cell in record.values() if type(cell) is list for each in cell)
    return "\n".join(_plain(own[name]) for own in raters for name in _REASONS if own.get(name))


def _options(values: Mapping[str, Any], layout: TextLayout) -> Iterator[dict[str, Any]]:
    """Each option's fields. Its `text` may still be a list of messages."""
    for side in layout.sides.values():
        fields = {name: values.get(column) for name, column in side.items()}
        yield fields | dict(_as_mapping(fields["text"]))
    if layout.nested:
        options = values.get(layout.nested) or []
        if options and not _as_list(options):
            raise ValueError(f"`{layout.nested}` must be a list, not {shown(options)}")
        options = _as_list(options)
        extras = values.get("option_extra") or [{}] * len(options)
        for option, extra in zip(options, extras, strict=True):
            yield {**extra, **option} if isinstance(option, Mapping) else {"text": option}


def _with_texts(prompt: Any, options: list[dict[str, Any]]) -> dict[str, Any]:
    """A row's `prompt` and `options`, as plain texts."""
    asked, texts = _split_prompt(prompt, [option.get("text") for option in options])
    if (longest := max(map(len, [asked, *texts]))) > MAX_OPTION_CHARACTERS:
        raise ValueError(
            f"a text has {longest:,} characters; the limit is {MAX_OPTION_CHARACTERS:,}"
        )
    if any(is_blank(option.get("text")) for option in options):
        raise ValueError("an option has no text")
    own = [option | {"text": text} for option, text in zip(options, texts, strict=True)]
    return {"prompt": asked or None, "options": own}


def _split_prompt(prompt: Any, options: list[Any]) -> tuple[str, list[str]]:
    """The prompt and each option's own text, where options may repeat the conversation so far."""
    if isinstance(prompt, Mapping):  # A post or an article, with facts about it.
        prompt = max(map(_plain, prompt.values()), key=len, default="")
    if _turns(prompt) and all(map(_turns, options)):
        return _turns(prompt), list(map(_turns, options))
    turns = [_messages(option) for option in options]
    asked = "\n\n".join(_messages(prompt)) or _plain(prompt)
    if turns and all(turns):
        shared = _shared_start(turns)
        earlier = "\n\n".join(turns[0][:shared])
        return earlier or asked, ["\n\n".join(own[shared:]) for own in turns]
    texts = list(map(_plain, options))
    if not asked and (found := texts and _TURN_END.match(texts[0][: _shared_start(texts)])):
        return found[0].strip(), [text[found.end() :] for text in texts]
    return asked, texts


def _shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """How many items they all start with, short of the last of any."""
    columns = zip(*(each[:-1] for each in sequences), strict=False)
    return sum(1 for _ in takewhile(lambda items: len(set(items)) == 1, columns))


def _as_list(cell: Any) -> list[Any]:
    if isinstance(cell, str) and cell.startswith(("[{", '["', "[null")):  # A table holds JSON.
        with suppress(ValueError):
            cell = load_json(cell)
    return cell if isinstance(cell, list) else []


def _turns(cell: Any) -> str:
    """One speaker's turns as a text, or "" if the cell is no list of texts."""
    turns = list(filter(None, _as_list(cell)))
    return _plain("\n\n".join(turns)) if all(isinstance(each, str) for each in turns) else ""


def _messages(cell: Any) -> list[str]:
    """The contents of a conversation's messages, or none if the cell is no conversation."""
    cell = _as_list(cell)
    if not all("content" in _as_mapping(each) for each in cell):
        return []
    contents = (message["content"] for message in cell)
    return [
        "\n".join(_plain(_as_mapping(part).get("text")) for part in each)
        if isinstance(each, list)
        else _plain(each)
        for each in contents
    ]


def _plain(cell: Any) -> str:
    return as_text(cell).replace("\r\n", "\n").replace("\xa0", " ").strip()
