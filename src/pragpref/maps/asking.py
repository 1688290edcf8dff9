"""`Map`: questions in, answers out."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Self

from pragpref.core.errors import InputError
from pragpref.maps.answers import Answer, summary_of
from pragpref.maps.grounding import Grounder
from pragpref.maps.language.terms import Term, parse_query, term
from pragpref.maps.language.tokens import tokens_of
from pragpref.maps.osm.executor import Result, TooManyParts, execute
from pragpref.maps.osm.index import MapIndex
from pragpref.maps.parser.offline import OfflineReader
from pragpref.maps.parser.reading import Reader, Reading, Unanswerable
from pragpref.maps.parser.storage import PACKAGED, load_model
from pragpref.maps.statements import statements
from pragpref.maps.words.names import Names

MAX_QUESTION_CHARACTERS = 300
_BATCH = 256


class Map:
    """An OpenStreetMap extract that answers questions in English or German. Threads may share it.

    Args:
        extract: An `.osm.pbf`, `.osm`, `.osm.bz2` or `.osm.gz` file, or "demo" for a made-up town.
            It is indexed at first use.
        parser: A parser that `train_map_parser` saved, in place of the packaged one.
        on_progress: Called with the number of objects read, while the index is built.
        **settings: `cache_dir`; and to have an LLM parse, `backend`, `model` and the rest, as for
            `pragpref.Parser`.

    Attributes:
        index: The extract's objects. Hold `lock` to use it from several threads.

    Raises:
        InputError: The extract or the parser is missing, damaged or too large, or a setting is bad.
    """

    def __init__(
        self,
        extract: str | Path,
        parser: str | Path | None = None,
        on_progress: Callable[[int], None] = lambda done: None,
        **settings: Any,
    ) -> None:
        cache_dir = settings.get("cache_dir")
        asks_llm = bool(settings.keys() - {"cache_dir"})
        if asks_llm and parser:
            raise InputError("give either a trained parser or an LLM's settings, not both")
        self.reader: Reader
        if asks_llm:
            from pragpref.maps.parser.llm import LlmReader

            self.reader = LlmReader(settings)
        else:
            model = load_model(Path(parser or PACKAGED))
        self.index = MapIndex(extract, cache_dir and Path(cache_dir), on_progress)
        self.names = Names(self.index)
        if not asks_llm:
            self.reader = OfflineReader(model, self.names)
        self.lock = threading.Lock()

    def ask(self, question: str) -> Answer:
        """Answer a question. One that cannot be answered gives a failed answer, and no error.

        Raises:
            RunStopped: An LLM's provider can answer nothing.
        """
        return next(self.ask_many([question]))

    def ask_many(self, questions: Iterable[str]) -> Iterator[Answer]:
        """As `ask`, for each question in order."""
        stream = iter(questions)
        while batch := list(islice(stream, _BATCH)):
            refusals = list(map(text_refusal, batch))
            fit = [text for text, refusal in zip(batch, refusals, strict=True) if not refusal]
            readings = iter(self.reader.read(fit))
            for text, refusal in zip(batch, refusals, strict=True):
                yield self.answer(text, refusal or next(readings))

    def answer(self, text: str, reading: Reading | Unanswerable) -> Answer:
        """Ground a parser's reading of a question, and run it."""
        if isinstance(reading, Unanswerable):
            return Answer(text, "failed", str(reading))
        parsed = Answer(text, "failed", "", query=str(reading.query), reading=reading)
        with self.lock:
            try:
                query = Grounder(text, reading, self.index, self.names).query()
                query, result = self._located_if_nameless(query, execute(query, self.index))
            except (Unanswerable, TooManyParts) as cause:
                return replace(parsed, summary=str(cause), choices=getattr(cause, "choices", ()))
            summary = summary_of(result, self.index)
        understood = tuple(each.text for each in statements(tokens_of(query)))
        answer = Answer(text, "ok", summary, result.answer, str(query), understood, reading.ignored)
        return replace(answer, reading=reading, result=result)

    def run(self, query: str) -> Any:
        """The answer to a query in the query language, which is run exactly as it stands.

        Raises:
            InputError: The query is not valid.
        """
        with self.lock:
            return execute(parse_query(query), self.index).answer

    def close(self) -> None:
        self.reader.close()
        self.index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _located_if_nameless(self, query: Term, result: Result) -> tuple[Term, Result]:
        """Names would hide places that have none. If all lack one, or the nearest does, as with
        cash machines and toilets, the answer is where they are.
        """
        asked = result.parts[0].asked
        if asked.strings != ["name"] or any(part.asked != asked for part in result.parts):
            return query, result
        nearest = [part.found.ids[:1] for part in result.parts if part.found.metres is not None]
        is_hidden = any(len(part.found.ids) and not part.value for part in result.parts) or any(
            "name" not in place.tags for ids in nearest for place in self.index.places(ids)
        )
        if is_hidden:
            query = query.replaced(asked, term("latlong", *asked.terms))
            return query, execute(query, self.index)
        return query, result


def text_refusal(question: str) -> Unanswerable | None:
    """Why a text is not even given to a parser."""
    if len(question) > MAX_QUESTION_CHARACTERS:
        return Unanswerable(f"A question holds at most {MAX_QUESTION_CHARACTERS} characters.")
    return None if any(map(str.isalnum, question)) else Unanswerable("The question is empty.")
