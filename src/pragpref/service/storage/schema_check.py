"""Refusing a schema under which the stored options would mean something else."""

import json
import sqlite3

from pragpref.core.schema import Feature, Schema
from pragpref.core.units import with_unit

_HAS_NUMBERS = """
    SELECT options IS NOT NULL OR EXISTS (SELECT 1 FROM answers) OR EXISTS (SELECT 1 FROM questions)
    FROM service
"""


def check_features(db: sqlite3.Connection, schema: Schema) -> None:
    """Record the features in a new database, and compare them with those of an old one.

    Raises:
        ValueError: Their names, order, types or values differ. Wording is free to change.
    """
    features = [[each.name, each.type, sorted(each.values)] for each in schema.features]
    row = db.execute("SELECT features FROM service").fetchone()
    if row is None:
        db.execute("INSERT INTO service (features) VALUES (?)", [json.dumps(features)])
        return
    stored = [[name, kind, sorted(values)] for name, kind, values in json.loads(row[0])]
    if stored != features:
        raise ValueError(
            "this database was made for another schema: the names, order, types or values "
            f"of its features ({', '.join(str(name) for name, *_ in stored)}) differ"
        )


def check_units(db: sqlite3.Connection, schema: Schema) -> None:
    """Record what each number stands for. One that had no unit may be given one.

    Raises:
        ValueError: A stored number would be shown in another unit, or as another amount.
    """
    units = {}
    if db.execute(_HAS_NUMBERS).fetchone()[0]:
        units = json.loads(db.execute("SELECT units FROM service").fetchone()[0])
    for kind, features in (("feature", schema.features), ("fact", schema.facts)):
        for feature in (each for each in features if each.type == "number"):
            name, scale = f"{kind} {feature.name}", _scale(feature)
            unit, earlier_scale = units.get(name, (None, scale))
            if unit and _spelling(unit) != _spelling(feature.unit):
                raise ValueError(
                    f"this database holds the {name} in {unit}, and its numbers would be "
                    f"relabelled {feature.unit or 'with no unit'}; put `unit: {unit}` back"
                )
            if earlier_scale != scale:
                raise ValueError(
                    f"this database holds the {name} on a scale where 0 is shown as "
                    f"{earlier_scale[0]} and 1 as {earlier_scale[1]}; put its `range` and "
                    "`display_range` back"
                )
            units[name] = feature.unit, scale
    db.execute("UPDATE service SET units = ?", [json.dumps(units)])


def _scale(feature: Feature) -> list[str]:
    return [f"{feature.to_display(number):z.10g}" for number in (0, 1)]


def _spelling(unit: str | None) -> str:
    """The same for `EUR`, `euros` and `€`, and for `hour` and `hours`."""
    return with_unit("1", unit).casefold()
