"""Having an LLM name the features, from a sample of the reasons and the commonest terms."""

from collections.abc import Sequence
from contextlib import closing
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from pragpref.core.errors import RunStopped
from pragpref.core.schema import Feature, fold
from pragpref.discovery.terms import Term
from pragpref.files.resources import PROMPTS
from pragpref.parsing.llm.call import Llm
from pragpref.parsing.llm.errors import RowFailed
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.task import Task
from pragpref.parsing.usage import Usage

_SAMPLE_CHARACTERS = 20_000
_TERMS_SHOWN = 150
_REPLY_TOKENS_EACH = 150

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class ProposedFeature(BaseModel):
    name: Phrase
    description: str
    words: list[Phrase]
    better: Literal["more", "less"] | None = None


class ProposedFeatures(BaseModel):
    """The features that the reasons cite."""

    features: list[ProposedFeature]


def proposed_features(
    reasons: Sequence[str],
    terms: Sequence[Term],
    known: Sequence[str],
    top: int,
    settings: LlmSettings,
    usage: Usage,
) -> list[Feature]:
    """Ask once. Raises RunStopped if there is no valid answer."""
    step = -(-sum(map(len, reasons)) // _SAMPLE_CHARACTERS)
    sample = "\n".join(" ".join(reason.split()) for reason in reasons[::step])
    frequent = {term.text: len(term.reasons) for term in terms[:_TERMS_SHOWN]}
    task = Task("discovery", Prompt(PROMPTS / "discover.j2", top=top), ProposedFeatures)
    question = task.prompt.question(
        sample[:_SAMPLE_CHARACTERS], {"frequent": frequent, "known": known}
    )
    if "max_tokens" not in settings.model_fields_set:
        room = max(settings.max_tokens, _REPLY_TOKENS_EACH * top)
        settings = settings.model_copy(update={"max_tokens": room})
    with closing(Llm(task, settings, usage)) as llm:
        (answer,) = llm.ask([question])
    if isinstance(answer, RowFailed):
        raise RunStopped(f"the LLM named no features: {answer}")
    return [
        Feature(
            name=fold(each.name),
            type="number",
            description=each.description or None,
            synonyms=tuple(each.words),
            better=each.better,
        )
        for each in answer.features
    ]
