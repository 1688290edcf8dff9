"""Participants' languages: the page's words, and how numbers and money are written."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from babel import Locale, UnknownLocaleError
from babel.numbers import format_decimal, get_currency_symbol, is_currency
from pydantic import TypeAdapter

from pragpref.core.errors import InputError, explain, listed, shown
from pragpref.core.schema import fold
from pragpref.core.units import currency_symbol, with_unit

_SHIPPED = Path(__file__).parents[1] / "pages" / "languages"
_MOST_BYTES = 1_000_000
_PLACEHOLDER = re.compile(r"\{\w+\}")
_FIRST_WORD = re.compile(r"[^\s/]*")
_TEXTS = TypeAdapter(dict[str, str])

# A language file as it is stored: its `texts` and its `terms`.
LanguageFile = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Language:
    """The page's `texts` by name, and `terms` for the schema's own words."""

    locale: Locale
    texts: Mapping[str, str]
    terms: Mapping[str, str]

    @property
    def tag(self) -> str:
        return _tag(self.locale)

    def term(self, word: str, otherwise: str | None = None) -> str:
        """A name, value or unit of the schema, as this language's file words it."""
        return self.terms.get(fold(word), otherwise or word)

    def amount(self, number: float, places: int, unit: str | None, *, grouped: bool) -> str:
        """Such as `€1,199.00` in English, and `1.199,00 €` in German."""
        number = round(number, places) or 0  # never -0
        decimals = f".{'0' * places}" if places else ""
        unit = unit and self.term(unit)
        if symbol := self.currency_symbol(unit):
            pattern = self.locale.currency_formats["standard"].pattern.replace(".00", decimals)
            if symbol[-1].isalpha():  # CHF 5, and not CHF5
                pattern = pattern.replace("¤#", "¤\N{NO-BREAK SPACE}#")
            money = format_decimal(number, pattern.replace("¤", f"'{symbol}'"), self.locale)
            return money + _FIRST_WORD.sub("", unit or "", count=1)
        pattern = self.locale.decimal_formats[None].pattern.replace(".###", decimals)
        figures = format_decimal(number, pattern, self.locale, group_separator=grouped)
        if self.locale.language == "en":
            return with_unit(figures, unit)
        return f"{figures} {unit or ''}".rstrip()

    def currency_symbol(self, unit: str | None) -> str | None:
        """For a unit that starts with a currency, such as `CHF` or `EUR pro Monat`."""
        word = _FIRST_WORD.findall(unit or "")[0]
        if is_currency(word):
            return get_currency_symbol(word, self.locale)
        return currency_symbol(word)


class Languages:
    """The languages that ship, and the researcher's own files over them."""

    def __init__(self, own: Mapping[str, LanguageFile] | None = None) -> None:
        self.own = dict(own or {})
        self._found: dict[str, Language] = {}

    @classmethod
    def read(cls, folder: Path) -> "Languages":
        """The files of `--languages`.

        Raises:
            InputError: A file can't be read, or would leave a participant with English words.
        """
        paths = sorted([*folder.glob("[!.]*.yaml"), *folder.glob("[!.]*.yml")])
        if not paths:
            raise InputError("this is no folder of files such as de.yaml", source=folder)
        files = {path: _read(path) for path in paths}
        languages = cls(dict(files.values()))
        for path, (tag, _) in files.items():
            languages._check(tag, path)
        return languages

    @property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(["en", *_shipped(), *self.own]))

    def get(self, tag: str = "en") -> Language:
        """A language by its tag. One with a region, such as `de-CH`, builds on `de`.

        Raises:
            InputError: No file has its words.
        """
        if tag not in self._found:
            if not ((locale := _locale(tag)) and (files := self._files(locale))):
                raise InputError(
                    f"there is no language {shown(tag)}; use one of {', '.join(self.tags)}, "
                    "or add its file with --languages"
                )
            # English stands in for a text that is newer than a remembered file.
            files = [_shipped()["en"], *files]
            self._found[tag] = Language(locale, _merged(files, "texts"), _merged(files, "terms"))
        return self._found[tag]

    def first_of(self, *tags: str | None) -> Language:
        """The first of these that is known, or else English."""
        for tag in filter(None, tags):
            with suppress(InputError):
                return self.get(tag)
        return self.get()

    def _files(self, locale: Locale) -> list[LanguageFile]:
        tags = dict.fromkeys([locale.language, _tag(locale)])
        return [each[tag] for tag in tags for each in (_shipped(), self.own) if tag in each]

    def _check(self, tag: str, path: Path) -> None:
        english = _shipped()["en"]["texts"]
        texts = _merged(self._files(self.get(tag).locale), "texts")
        if unknown := [name for name in texts if name not in english]:
            cause = f"the page has no text {listed(unknown)}; the schema's words go under `terms`"
            raise InputError(cause, source=path)
        if missing := [name for name in english if not texts.get(name)]:
            raise InputError(f"these texts are missing: {', '.join(missing)}", source=path)
        for name, text in texts.items():
            if set(_PLACEHOLDER.findall(text)) != set(_PLACEHOLDER.findall(english[name])):
                cause = f"`{name}` needs the same {{placeholders}} as {shown(english[name])}"
                raise InputError(cause, source=path)


@cache
def _shipped() -> dict[str, LanguageFile]:
    return dict(map(_read, sorted(_SHIPPED.glob("*.yaml"))))


def _read(path: Path) -> tuple[str, LanguageFile]:
    if not (locale := _locale(path.stem)):
        raise InputError("name it for a language, as in de.yaml or pt-BR.yaml", source=path)
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise ValueError(f"a language file holds at most {_MOST_BYTES:,} bytes")
        # This loader keeps every value as text, where others would take `no` for false.
        written: Any = yaml.load(path.read_bytes(), yaml.BaseLoader)
        if not isinstance(written, dict):
            raise ValueError("expected a line such as `continue: Weiter` for each text")
        terms = _TEXTS.validate_python(written.pop("terms", None) or {})
        texts = _TEXTS.validate_python(written)
    except yaml.reader.ReaderError:
        raise InputError("this is not UTF-8 text; save it as UTF-8", source=path) from None
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        cause = explain(error) if isinstance(error, ValueError) else " ".join(str(error).split())
        raise InputError(cause, source=path) from None
    return _tag(locale), {"texts": texts, "terms": {fold(key): terms[key] for key in terms}}


def _merged(files: list[LanguageFile], part: str) -> dict[str, str]:
    return {name: text for file in files for name, text in file[part].items()}


def _locale(tag: str) -> Locale | None:
    with suppress(ValueError, UnknownLocaleError):
        return Locale.parse(tag.replace("-", "_"))
    return None


def _tag(locale: Locale) -> str:
    return str(locale).replace("_", "-")
