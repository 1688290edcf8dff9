"""What a person says once about all their choices."""

from collections.abc import Hashable, Iterable, Sequence

from pragpref.core.choice import Choice

# One text a person is no coincidence once this many of their tasks lack a text of their own.
_FEWEST_OTHER_TASKS = 6
_MOST_PEOPLE = 0.95
_WORDS = {"reason": None, "mask": None, "mentions": None}


def are_statements(tasks: Iterable[tuple[Hashable, str | None]]) -> bool:
    """Whether people have one text each: with all their tasks, or only the first or the last.

    `tasks` has each task's person and text, in order.
    """
    texts: dict[Hashable, list[str | None]] = {}
    for person, text in tasks:
        texts.setdefault(person, []).append(text or None)
    spoken = [own for own in texts.values() if len(own) > 1 and any(own)]
    once = [own for own in spoken if len(set(own)) == 1 or not (any(own[1:]) and any(own[:-1]))]
    return (
        len(once) >= _MOST_PEOPLE * len(spoken)
        and len({own[0] or own[-1] for own in once}) > 1
        and sum(len(own) - 1 for own in once) >= _FEWEST_OTHER_TASKS
    )


def with_statements(choices: Sequence[Choice]) -> list[Choice]:
    """The choices without their reasons, and then a statement for each text that a person gave."""
    said: dict[tuple[str | None, str], Choice] = {}
    for choice in choices:
        if choice.reason:
            kept = {key: getattr(choice, key) for key in (*_WORDS, "person", "weight", "facts")}
            said.setdefault((choice.person, choice.reason), Choice(id="statement", **kept))
    return [*(c.model_copy(update=_WORDS) for c in choices if c.options), *said.values()]
