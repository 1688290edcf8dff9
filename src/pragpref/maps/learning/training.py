"""Training the semantic parser further, and saving it only if it has gained and lost nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, get_args

from scipy.stats import binomtest

from pragpref.core.errors import InputError
from pragpref.feedback.estimators import Estimate, bounds
from pragpref.feedback.optimize import HELD_OUT_ONE_IN, Objective, is_held_out, maximise
from pragpref.feedback.settings import ChoiceObjective
from pragpref.files.options import ReadOptions
from pragpref.files.tables.rows import Source
from pragpref.maps.answers import same_answer
from pragpref.maps.asking import Map
from pragpref.maps.language.tokens import END, is_valid, tokens_of, value_of
from pragpref.maps.learning import objectives
from pragpref.maps.learning.feedback_rows import Case, Kind, read_cases
from pragpref.maps.learning.log import MapEntry
from pragpref.maps.learning.retention import Retention
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.parser.offline import OfflineReader, reading_of
from pragpref.maps.parser.reading import Reading, Unanswerable
from pragpref.maps.parser.storage import PACKAGED, load_model, save_model
from pragpref.maps.settings import MapTrainSettings, TickObjective
from pragpref.maps.words.masking import Masked, comparable
from pragpref.maps.words.spans import UNKNOWN, WORD
from pragpref.maps.words.text import folded_words, squashed
from pragpref.parsing.decisions import digest

_OBJECTIVES = {"pairs": ("likelihood",), "answers": get_args(ChoiceObjective)}
_OBJECTIVES["log"] = get_args(TickObjective)
# A one-sided sign test on the held-out questions must reach this level, which takes 5 gains.
_SIGNIFICANCE = 0.05
_FEWEST_GAINS = math.ceil(-math.log2(_SIGNIFICANCE))
_BEAM = 16
_REHEARSAL_WEIGHT = 1.0


@dataclass(frozen=True)
class MapTraining:
    """What training did. `before` and `after` are shares of the held-out questions that are right.

    A parse that a log leaves open counts half. `estimate` gives the new parser's 95% bounds.
    `objection` says why the new parser is not to be trusted, and is None if it is.
    """

    objective: str
    examples: int
    held_out: int
    before: float
    after: float
    estimate: Estimate
    saved: bool
    objection: str | None = None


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
        output: The parser's file. It is replaced only by a parser that is significantly
            better on the held-out questions, and still answers a fixed set of questions as before.
        settings: The objective and its steps, where the defaults don't fit.
        force: Save the new parser whatever the evidence.
        options: How to read the rows, where the defaults don't fit.

    Returns:
        The scores before and after, and whether the parser was saved.

    Raises:
        InputError: A row is not valid, there are too few, or the objective doesn't fit the kind.
    """
    output, settings = Path(output), settings or MapTrainSettings()
    name = settings.objective_among(_OBJECTIVES[kind])
    old = load_model(output if output.exists() else PACKAGED)
    cases = read_cases(feedback, kind, options)
    taught, held_out = _split(cases, old.seen, 1 if force else _FEWEST_GAINS)
    start, objective = _start_and_objective(atlas, old, taught, kind, name, settings.margin)
    retention = Retention(old, settings.seed)
    objective = objectives.with_rehearsal(objective, retention.rehearsal, _REHEARSAL_WEIGHT)
    new = maximise(start, len(taught), objective, settings, objectives.BATCH_SIZE)
    new, forgotten = retention.restrained(start, new)
    new.seen |= {digest(text) for text, _ in taught}
    texts, golds = zip(*held_out, strict=True)
    readings = (OfflineReader(model, atlas.names).read(texts) for model in (old, new))
    verdicts = [list(map(partial(_verdict, atlas, kind), each, golds)) for each in readings]
    scores = [[0.5 if v is None else float(v) for v in each] for each in verdicts]
    objection = _weak_evidence(*scores) or forgotten
    if saved := force or not objection:
        save_model(new, output)
    estimate = bounds(verdicts[1], len(held_out), len(held_out) - verdicts[1].count(None))
    before, after = map(mean, scores)
    return MapTraining(name, len(taught), len(held_out), before, after, estimate, saved, objection)


def _split(cases: list[Case], seen: set[int], fewest: int) -> tuple[list[Case], list[Case]]:
    """A held-out question counts once, with its latest feedback."""
    taught = [case for case in cases if not is_held_out(case[0], seen)]
    held_out = {squashed(case[0]): case for case in cases if is_held_out(case[0], seen)}
    if len(held_out) < fewest or not taught:
        more = max(fewest - len(held_out), 1) * HELD_OUT_ONE_IN
        raise InputError(
            f"{len(cases)} questions are too few to tell whether training helps: {len(held_out)} "
            f"would be held out, and {fewest} must be. Tick or add about {more} more, "
            "above all questions that the parser gets wrong"
        )
    return taught, list(held_out.values())


def _weak_evidence(before: list[float], after: list[float]) -> str | None:
    gains = sum(new > old for old, new in zip(before, after, strict=True))
    losses = sum(new < old for old, new in zip(before, after, strict=True))
    if gains and binomtest(gains, gains + losses, alternative="greater").pvalue < _SIGNIFICANCE:
        return None
    more = max(_FEWEST_GAINS + 2 * losses - gains, 1) * HELD_OUT_ONE_IN
    return (
        f"It is better on {gains} held-out questions and worse on {losses}, which could be chance. "
        f"That takes about {more} more questions that the parser gets wrong."
    )


def _start_and_objective(
    atlas: Map, old: Model, cases: list[Case], kind: Kind, name: str, margin: float
) -> tuple[Model, Objective[Model]]:
    """The parser to start from, which knows the feedback's new words, and what to maximise."""
    if kind == "answers":
        start = old.grown(_words_behind_answers(atlas, old, cases), [])
        reader = OfflineReader(start, atlas.names)
        questions = [reader.mask(text) for text, _ in cases]

        def judge(at: int, tokens: tuple[str, ...]) -> bool:
            return bool(_verdict(atlas, kind, reading_of(questions[at], tokens), cases[at][1]))

        return start, objectives.response_based(questions, judge, name, margin)

    def examples_for(model: Model) -> list[Example]:
        reader = OfflineReader(model, atlas.names)
        pairs = ((reader.mask(t), c.tokens if kind == "log" else c) for t, c in cases)
        return [Example(each, _first_part(each, tokens)) for each, tokens in pairs]

    words = sorted({word for each in examples_for(old) for word in _new_words(*each)})
    examples = examples_for(old.grown(words, []))
    start = old.grown(words, sorted({token for each in examples for token in each.tokens}))
    if kind == "pairs":
        return start, objectives.likelihood(examples)
    ticks = [[tick for _, tick in entry.statement_ticks] for _, entry in cases]
    return start, objectives.counterfactual(examples, ticks, name)


def _first_part(question: Masked, tokens: Sequence[str]) -> list[str]:
    """The tokens for the network to learn, without those of the question's further parts."""
    further = [token for part in question.further for token in part]
    first = [*tokens[: -len(further) - 1], END]
    is_appended = list(tokens[len(first) - 1 : -1]) == further and is_valid(first)
    return question.abstracted(first if is_appended else tokens)


def _words_behind_answers(atlas: Map, old: Model, cases: list[Case]) -> list[str]:
    """The unknown words of the questions that can be answered rightly once they are known."""
    reader = OfflineReader(old, atlas.names)
    unknown = [_new_words(reader.mask(text), ()) for text, _ in cases]
    trial = old.grown(sorted({word for words in unknown for word in words}), [])
    reader = OfflineReader(trial, atlas.names)
    found: set[str] = set()
    for words, (text, golds) in zip(unknown, cases, strict=True):
        if not found.issuperset(words):
            question = reader.mask(text)
            readings = (reading_of(question, h.tokens) for h in trial.search([question], _BEAM)[0])
            if any(_verdict(atlas, "answers", each, golds) for each in readings):
                found.update(words)
    return sorted(found)


def _new_words(question: Masked, tokens: Sequence[str]) -> list[str]:
    """The unknown words that are not a name in the query."""
    used = set(map(value_of, tokens))
    spans = (span for placeholder, span in question.spans.items() if placeholder not in used)
    return [word for s in spans if s.type in (WORD, UNKNOWN) for word in folded_words(s.text)]


def _verdict(atlas: Map, kind: Kind, reading: Reading | Unanswerable, gold: Any) -> bool | None:
    """Whether a reading is right. None if a log's ticks leave that open."""
    if kind == "answers":
        answer = atlas.answer("", reading).answer
        return any(same_answer(answer, each) for each in gold)
    tokens = reading.filled if isinstance(reading, Reading) else tokens_of(None)
    if kind == "log":
        return MapEntry.verdict(gold, tokens)
    return comparable(tokens) == comparable(gold)
