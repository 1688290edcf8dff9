"""Validators for what is in the schema's own spelling already, as most values are.

They do in one call of pydantic's compiled core what Python would do value by value. They accept
only what needs no change, and give no messages: the rest is read, or refused, by `OptionReader` and
`ChoiceMaker`.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pydantic_core import SchemaValidator, ValidationError
from pydantic_core import core_schema as core

from pragpref.core.choice import Choice, Option
from pragpref.core.limits import MAX_OPTIONS, MAX_RANGES
from pragpref.core.schema import Feature, Schema
from pragpref.files.tables.numbers import LARGEST

# A record with any other field is not clean.
FIELDS = ("options", "id", "person", "chosen", "reason", "weight", "facts", "labels")
_VISIBLE = r"[^\s\x00-\x1f]"


def bounds(feature: Feature) -> tuple[float, float]:
    """What a number must lie between for a fit to take it."""
    if not feature.range:
        return -LARGEST, LARGEST
    low, high = feature.range
    reach = MAX_RANGES * (high - low)
    return max(low - reach, -LARGEST), min(low + reach, LARGEST)


def _value(feature: Feature) -> core.CoreSchema:
    if feature.type == "number":
        least, most = bounds(feature)
        return core.float_schema(strict=True, gt=least, lt=most, allow_inf_nan=False)
    return core.literal_schema(list(feature.values)) if feature.values else core.bool_schema()


def _object(features: Iterable[Feature], **settings: Any) -> core.CoreSchema:
    fields = {each.name: core.typed_dict_field(_value(each)) for each in features}
    return core.typed_dict_schema(fields, **settings)


def option_validator(schema: Schema) -> Callable[[Any], Option]:
    """A function that gives an option without its other keys, or raises a ValidationError."""
    return SchemaValidator(_object(schema.features)).validate_python


def choice_validator(schema: Schema) -> Callable[[Mapping[str, Any] | str], Choice | None]:
    """A function of a record, or of its JSON, that gives its choice if it is clean."""
    digits = core.chain_schema(
        [core.int_schema(strict=True), core.str_schema(coerce_numbers_to_str=True)]
    )
    trimmed = core.str_schema(strict=True, pattern=rf"^{_VISIBLE}(.*{_VISIBLE})?$")
    name = core.union_schema([trimmed, digits], mode="left_to_right")
    option = _object(schema.features, extra_behavior="forbid")
    picks = [core.int_schema(strict=True, ge=0), core.literal_schema(["tie", "none"])]
    optional: dict[str, core.CoreSchema] = {
        "id": name,
        "person": name,
        "chosen": core.union_schema([*picks], mode="left_to_right"),
        "reason": core.str_schema(strict=True, pattern=rf"^[^\r]*{_VISIBLE}[^\r]*$"),
        "weight": core.float_schema(strict=True, ge=0, lt=LARGEST, allow_inf_nan=False),
        "facts": _object(schema.facts, total=False, extra_behavior="forbid"),
        "labels": core.list_schema(trimmed, strict=True),
    }
    kinds: dict[str, core.CoreSchema] = {
        key: core.with_default_schema(
            core.nullable_schema(optional.get(key, core.none_schema())), default=None
        )
        for key in Choice.model_fields
    }
    kinds["options"] = core.list_schema(option, min_length=2, max_length=MAX_OPTIONS, strict=True)
    fields = {key: core.model_field(kind) for key, kind in kinds.items()}
    model = core.model_schema(Choice, core.model_fields_schema(fields, extra_behavior="forbid"))
    validator = SchemaValidator(model)
    from_json, from_python = validator.validate_json, validator.validate_python
    groups = list(schema.exclusive.values())

    def clean_choice(written: Mapping[str, Any] | str) -> Choice | None:
        try:
            choice: Choice = from_json(written) if type(written) is str else from_python(written)
        except ValidationError:
            return None
        options, chosen, labels = choice.options, choice.chosen, choice.labels
        if type(chosen) is int and chosen >= len(options):
            return None
        if choice.facts == {} or (labels is not None and len(labels) != len(options)):
            return None
        for group in groups:
            if any(sum(map(each.__getitem__, group)) != 1 for each in options):  # type: ignore[arg-type]
                return None
        return choice

    return clean_choice
