"""People who chose between homes, or social events, and then wrote an account of how they chose.

They are from Adam Morris's `adammmorris/ma_choice2`, which states no licence, so `data fetch` does
not get them. A file has a row per choice, and the account in the column `why`.
"""

from pathlib import Path

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.discovery.draft import draft_schema
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import read_choices


def load_accounts(path: Path) -> tuple[Schema, list[Choice]]:
    """A file's choices and statements, under the schema beside it, or else an unedited draft."""
    written = path.with_suffix(".yaml")
    schema = load_schema(written) if written.is_file() else draft_schema(path)
    return schema, read_choices(path, schema)
