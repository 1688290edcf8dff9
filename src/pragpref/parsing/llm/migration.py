"""Giving today's cache keys to the answers that earlier releases paid for.

A key is a digest of the prompt, the settings and the options, and an entry holds none of them. So
an answer can be re-keyed only when its question is asked again, and that happens once.
"""

import json
from collections.abc import Callable, Iterable, Iterator

from pragpref.files.resources import PROMPTS
from pragpref.parsing.llm.cache import KEYED_LIMIT, CacheEntry, Keys, ParseCache
from pragpref.parsing.llm.prompt import Prompt, Question
from pragpref.parsing.llm.settings import LlmSettings

OldKeys = Callable[[Question, int], Iterable[str]]

# These templates are never sent. They are kept, to the byte, since the old keys are made of them.
RELEASED = PROMPTS / "released"


def rekey(cache: ParseCache, key: str, *old_keys: str) -> CacheEntry | None:
    """The answer under the first of `old_keys` that has one, now stored under `key` too.

    The old entry stays: one that was read without context serves its text under any options.
    """
    old = next(filter(None, map(cache.get, old_keys)), None)
    if old is None:
        return None
    entry = old.model_copy(update={"key": key, "old": True})
    if old.schema_name == "maps" and not old.mentions:  # It held the bare query.
        entry.reply = json.dumps({"query": old.reply})
    cache.put(entry)
    return entry


def old_parse_keys(schema: object, identity: object, settings: LlmSettings) -> OldKeys:
    """Where a parse was kept by the second release, and then by the first."""
    first, second = (
        Prompt(settings.prompt or RELEASED / name, schema=schema)
        for name in ("parse-1.j2", "parse-2.j2")
    )
    second_keys = Keys(second, identity, settings)
    # The first had no context, and the token limit was in its keys.
    first_keys = [Keys(first, identity, settings, n) for n in {settings.max_tokens, KEYED_LIMIT}]

    def old_keys(question: Question, sample: int) -> Iterator[str]:
        # Neither release sent the options' labels.
        context = {name: each for name, each in question.context.items() if name != "labels"}
        yield second_keys.of(second.question(question.text, context), sample)
        if not (settings.prompt and context):
            yield from (keys.of(first.question(question.text), sample) for keys in first_keys)

    return old_keys


def old_map_keys(settings: LlmSettings) -> OldKeys:
    """Where a map question's query was kept by the second release."""
    prompt = Prompt(settings.prompt or RELEASED / "maps-2.j2")
    identity = {"name": "maps", "features": [{"name": "query", "type": "boolean"}]}
    keys = Keys(prompt, identity, settings)
    return lambda question, sample: [keys.of(question, sample)]
