"""Training the semantic parser further, and saving it only if held-out questions gain."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any, get_args

from pragpref.core.errors import InputError
from pragpref.feedback.ascent import ascend
from pragpref.feedback.estimators import Estimate, bounds
from pragpref.feedback.settings import ChoiceObjective
from pragpref.files.options import ReadOptions
from pragpref.files.tables.rows import Source
from pragpref.maps.answers import same_answer
from pragpref.maps.asking import Map
from pragpref.maps.language.tokens import tokens_of, value_of
from pragpref.maps.learning import objectives
from pragpref.maps.learning.feedback_rows import Case, Kind, read_cases
from pragpref.maps.parser.generator import generate
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.parser.offline import OfflineReader, reading_of
from pragpref.maps.parser.reading import Reading, Unanswerable
from pragpref.maps.parser.storage import PACKAGED, load_model, save_model
from pragpref.maps.settings import MapTrainSettings, TickObjective
from pragpref.maps.words.masking import Masked
from pragpref.maps.words.spans import UNKNOWN, WORD
from pragpref.maps.words.text import folded_words
from pragpref.parsing.decisions import digest

_OBJECTIVES = {"pairs": ("likelihood",), "answers": get_args(ChoiceObjective)}
_OBJECTIVES["log"] = get_args(TickObjective)
_HELD_OUT_ONE_IN = 5
# Generated questions in each minibatch, so that what the feedback doesn't cover is not forgotten.
_REHEARSED = 16
_REHEARSAL_WEIGHT = 0.3


@dataclass(frozen=True)
class MapTraining:
    """What training did. `before` and `after` are shares of the held-out questions that are right.

    A parse that a log leaves open counts half. `estimate` gives the new parser's 95% bounds.
    """

    objective: str
    examples: int
    held_out: int
    before: float
    after: float
    estimate: Estimate
    saved: bool


def train_map_parser(
    atlas: Map,
    feedback: Source,
    kind: Kind,
    output: str | Path,
    settings: MapTrainSettings | None = None,
    *,
    force: bool = False,
    options: ReadOptions | None = None,
) -> MapTraining:
    """Go on training the parser in `output`, or the packaged one if there is none yet.

    Args:
        atlas: The map that the questions are about.
        feedback: Rows of `text` and `query` for "pairs", where no query means that the question
            is to be refused; rows of `text` and `answer` for "answers"; or the path of a "log".
        kind: Which of those it is. One question in five is held out.
        output: The parser's file. It is replaced only by a parser that does better.
        settings: The objective and its steps, where the defaults don't fit.
        force: Save the new parser even if it is no better.
        options: How to read the rows, where the defaults don't fit.

    Returns:
        The scores before and after, and whether the parser was saved.

    Raises:
        InputError: A row is not valid, there are too few, or the objective doesn't fit the kind.
    """
    output, settings = Path(output), settings or MapTrainSettings()
    name = settings.objective or _OBJECTIVES[kind][-1]
    if name not in _OBJECTIVES[kind]:
        raise InputError(f"{name} does not learn from {kind}; use {', '.join(_OBJECTIVES[kind])}")
    old = load_model(output if output.exists() else PACKAGED)
    taught, held_out = _split(read_cases(feedback, kind, options), old.seen)
    start, objective = _start_and_objective(atlas, old, taught, kind, name, settings.margin)
    generated = (each for each in generate(settings.seed) if start.can_emit(each.tokens))
    objective = objectives.with_rehearsal(
        objective, lambda: list(islice(generated, _REHEARSED)), _REHEARSAL_WEIGHT
    )
    new = ascend(start, len(taught), objective, settings, objectives.BATCH_SIZE)
    new.seen |= {digest(text) for text, _ in taught}
    verdicts = [_verdicts(atlas, model, held_out, kind) for model in (old, new)]
    before, after = (mean(0.5 if v is None else float(v) for v in each) for each in verdicts)
    if saved := force or after > before:
        save_model(new, output)
    judged = {text for (text, _), v in zip(held_out, verdicts[1], strict=True) if v is not None}
    estimate = bounds(verdicts[1], len({text for text, _ in held_out}), len(judged))
    return MapTraining(name, len(taught), len(held_out), before, after, estimate, saved)


def _split(cases: list[Case], seen: set[int]) -> tuple[list[Case], list[Case]]:
    """Hold out by the question's digest, so that it stays on its side from one run to the next."""
    held = [digest(text) % _HELD_OUT_ONE_IN == 0 and digest(text) not in seen for text, _ in cases]
    if all(held) or not any(held):
        raise InputError(f"{len(cases)} questions are too few to train on some and check on others")
    taught, held_out = ([c for c, h in zip(cases, held, strict=True) if h == s] for s in (0, 1))
    return taught, held_out


def _start_and_objective(
    atlas: Map, old: Model, cases: list[Case], kind: Kind, name: str, margin: float
) -> tuple[Model, objectives.Objective]:
    """The parser to start from, which knows the feedback's new words, and what to maximise."""
    if kind == "answers":
        questions = [OfflineReader(old, atlas.names).mask(text) for text, _ in cases]

        def judge(at: int, tokens: tuple[str, ...]) -> bool:
            return _gives(atlas, reading_of(questions[at], tokens), cases[at][1])

        return old, objectives.response_based(questions, judge, name, margin)

    def examples_for(model: Model) -> list[Example]:
        reader = OfflineReader(model, atlas.names)
        pairs = ((reader.mask(t), c.tokens if kind == "log" else c) for t, c in cases)
        return [Example(question, question.abstracted(tokens)) for question, tokens in pairs]

    words = sorted({word for each in examples_for(old) for word in _new_words(*each)})
    examples = examples_for(old.grown(words, []))
    start = old.grown(words, sorted({token for each in examples for token in each.tokens}))
    if kind == "pairs":
        return start, objectives.likelihood(examples)
    ticks = ([tick for _, tick in entry.statement_ticks] for _, entry in cases)
    return start, objectives.counterfactual(list(map(objectives.Ticked, examples, ticks)), name)


def _new_words(question: Masked, tokens: Sequence[str]) -> list[str]:
    """The strange words that are not a name in the query."""
    used = set(map(value_of, tokens))
    spans = (span for placeholder, span in question.spans.items() if placeholder not in used)
    return [word for s in spans if s.type in (WORD, UNKNOWN) for word in folded_words(s.text)]


def _verdicts(atlas: Map, model: Model, cases: list[Case], kind: Kind) -> list[bool | None]:
    readings = OfflineReader(model, atlas.names).read([text for text, _ in cases])
    verdicts: list[bool | None] = []
    for reading, (_, gold) in zip(readings, cases, strict=True):
        parse = reading if isinstance(reading, Reading) else None
        if kind == "answers":
            verdicts.append(_gives(atlas, reading, gold))
        elif kind == "log":
            verdicts.append(gold.verdict(parse))
        elif parse:
            verdicts.append(list(parse.tokens) == parse.question.abstracted(gold))
        else:
            verdicts.append(gold == tokens_of(None))
    return verdicts


def _gives(atlas: Map, reading: Reading | Unanswerable, golds: list[Any]) -> bool:
    answer = atlas.answer("", reading).answer
    return any(same_answer(answer, gold) for gold in golds)
