"""Training a parser, checking it on held-out texts, and saving it unless it got worse."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_TEXT_CHARACTERS
from pragpref.feedback.counterfactual import LogTrainer
from pragpref.feedback.log import FeedbackLog
from pragpref.feedback.optimize import is_held_out
from pragpref.feedback.response import ChoiceTrainer
from pragpref.feedback.settings import TrainSettings
from pragpref.feedback.supervised import LabelTrainer
from pragpref.feedback.ticks import judged_entries
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.parsing.decisions import digest
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.learned.storage import holds_parser
from pragpref.parsing.tools.scoring import Labelled

logger = logging.getLogger(__name__)

Feedback = FeedbackLog | Sequence[Labelled] | Sequence[Choice]
Trainer = LabelTrainer | LogTrainer | ChoiceTrainer


@dataclass(frozen=True)
class Training:
    """What training did. `before` and `after` are the `measure` on the held-out examples.

    `before` is of the parser that was in the folder, or else of the start. Both are None when
    nothing could be held out.
    """

    objective: str
    examples: int
    held_out: int
    measure: str
    before: float | None
    after: float | None
    saved: bool


def train_parser(
    schema: SchemaSource,
    feedback: Feedback | str | Path,
    folder: str | Path,
    settings: TrainSettings | None = None,
    *,
    start: str | Path | None = None,
    force: bool = False,
) -> Training:
    """Train the learned parser on a log or its path, on labelled rows or on choices.

    Args:
        schema: The features that the parser is for.
        feedback: What to learn from. One text in five is held out.
        folder: Where to save the parser.
        settings: The objective and its steps, where the defaults don't fit.
        start: A parser to go on from. Else it is the folder's, or the untrained one.
        force: Save even a parser that is worse on the held-out texts, or could not be checked.

    Returns:
        The scores before and after, and whether the parser was saved.

    Raises:
        InputError: There is nothing to train on, the objective does not fit the feedback, or the
            parser to go on from is of format 1.
    """
    schema, folder, settings = load_schema(schema), Path(folder), settings or TrainSettings()
    if folder.is_file():
        raise InputError("a parser is saved in a folder, but this is a file", source=folder)
    given = (
        judged_entries(feedback, schema)
        if isinstance(feedback, FeedbackLog | str | Path)
        else feedback
    )
    trainer, examples = _usable(given)
    objective = settings.objective_among(trainer.objectives)
    replaces = holds_parser(folder)
    incumbent = Learned(schema, folder) if replaces else None
    parser = incumbent if incumbent and not start else Learned(schema, start)
    incumbent = incumbent or parser
    if not parser.taggers:
        cause = "a parser of format 1 can be used but not trained further; train into a new folder"
        raise InputError(cause, source=start or folder)

    seen = parser.seen | incumbent.seen
    training = [each for each in examples if not is_held_out(_text(each), seen)]
    held_out = [each for each in examples if is_held_out(_text(each), seen)]
    if not training:
        training, held_out = held_out, []
    trained = parser.with_network(trainer(parser, training).learn(settings))
    trained.seen = parser.seen | {digest(_text(each)) for each in training}
    before = after = None
    if held_out:
        # A choice is the answer that its reason is judged by, so it is no context.
        texts = [_text(each) if isinstance(each, Choice) else each.query for each in held_out]
        before, after = (
            trainer.score(held_out, p.read(texts), schema) for p in (incumbent, trained)
        )
    saved = force or (not replaces if before is None or after is None else after >= before)
    if saved:
        trained.save(folder)
    return Training(objective, len(training), len(held_out), trainer.measure, before, after, saved)


def _usable(examples: Sequence[Any]) -> tuple[type[Trainer], list[Any]]:
    """The examples that can teach something, and the trainer that takes their kind."""
    usable = [
        each
        for each in examples
        if _text(each).strip()
        and len(_text(each)) <= MAX_TEXT_CHARACTERS
        and (not isinstance(each, Choice) or isinstance(each.chosen, int))
    ]
    if skipped := len(examples) - len(usable):
        logger.warning("Skipped %d rows: no text, too long a text, or no chosen option.", skipped)
    if not usable:
        raise InputError("there is nothing to train on: no text has a label or a choice")
    trainers: dict[type, type[Trainer]] = {Labelled: LabelTrainer, Choice: ChoiceTrainer}
    return trainers.get(type(usable[0]), LogTrainer), usable


def _text(example: Any) -> str:
    return (example.reason or "") if isinstance(example, Choice) else example.text
