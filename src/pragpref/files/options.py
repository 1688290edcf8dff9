"""How to read a file, where the defaults don't fit."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from pragpref.core.errors import shown

Format = Literal["jsonl", "json", "csv", "tsv", "xlsx", "parquet", "spss", "stata", "lines"]


class ReadOptions(BaseModel):
    """Each field is also a flag of the commands that read rows: `id_column` is `--id-column`."""

    model_config = ConfigDict(title="Input", frozen=True, extra="forbid")

    input_format: Format | None = Field(
        None, description="The input's format, where its extension doesn't tell."
    )
    encoding: str | None = Field(
        None, description="The text encoding, where it isn't detected rightly."
    )
    sheet: str | None = Field(None, description="The name of the sheet to read from a workbook.")
    header_row: int | None = Field(None, ge=1, description="The row that has the column names.")
    id_column: str | None = Field(None, description="The column of ids.")
    text_column: str | None = Field(None, description="The column of texts or reasons.")
    person_column: str | None = Field(None, description="The column that says who answered.")
    chosen_column: str | None = Field(None, description="The column that says what was chosen.")
    rename: list[str] = Field(
        [], description="Read a column under another name, as 'Cost 1=a_price'. Repeatable."
    )
    chosen_base: int | None = Field(
        None, ge=0, le=1, description="The number of the first option in the input: 0 or 1."
    )
    answer_codes: str | None = Field(
        None, description="What each code of an answer means, as '0=a,1=tie,2=b'."
    )
    design: str | None = Field(
        None, description="The file with each task's options, where the answers lack them."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, description="The decimal mark, which settles numbers such as 1,200."
    )
    skip_invalid: bool = Field(
        False, description="Leave out broken rows and bad choices, with a warning."
    )

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError(f"{shown(encoding)} is unknown; try a name such as cp1250") from None
        return encoding

    @field_validator("rename")
    @classmethod
    def _old_and_new(cls, renames: list[str]) -> list[str]:
        for rename in renames:
            old, _, new = rename.rpartition("=")
            if not (old.strip() and new.strip()):
                raise ValueError(f"write OLD=NEW, not {shown(rename)}")
        return renames

    @field_validator("answer_codes")
    @classmethod
    def _codes_and_meanings(cls, codes: str | None) -> str | None:
        if codes and not re.fullmatch(r"([^=,]+=[^=,]+(,|$))+", codes):
            raise ValueError(f"write CODE=MEANING, with commas between them, not {shown(codes)}")
        return codes

    @property
    def meanings(self) -> dict[str, str]:
        """`answer_codes`, as `Survey.answers` has them."""
        pairs = (pair.partition("=") for pair in (self.answer_codes or "").split(",") if pair)
        return {code.strip(): meaning.strip().lower() for code, _, meaning in pairs}

    @property
    def renames(self) -> dict[str, str]:
        pairs = (rename.rpartition("=") for rename in self.rename)
        return {old.strip(): new.strip() for old, _, new in pairs}

    @property
    def role_columns(self) -> dict[str, str]:
        """The columns that the user named, by what they hold."""
        named = {
            "id": self.id_column,
            "reason": self.text_column,
            "person": self.person_column,
            "chosen": self.chosen_column,
        }
        return {role: column for role, column in named.items() if column}
