"""What a person says once about all their choices."""

from collections.abc import Hashable, Iterable, Sequence

from pragpref.core.choice import Choice

# One text a person is no coincidence once this many of their tasks lack a text of their own.
_FEWEST_OTHER_TASKS = 6
_MOST_PEOPLE = 0.95
_FEWEST_PEOPLE, _FEWEST_TASKS_EACH = 5, 4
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


def as_statements(choices: Sequence[Choice]) -> list[Choice] | None:
    """The choices and then a statement for each person, if their reasons are really that.

    Rows that hold their options can say so themselves, so only the plainest case is taken: several
    people, each with many tasks and one text in words of their own.
    """
    said: dict[tuple[str | None, str | None], Choice] = {}
    for choice in choices:
        if not choice.options or choice.source:
            return None
        if choice.reason:
            said.setdefault((choice.person, choice.reason), choice)
    own_words = len({text for _, text in said}) >= max(_FEWEST_PEOPLE, 0.8 * len(said))
    if not own_words or len(choices) < _FEWEST_TASKS_EACH * len(said):
        return None
    if not are_statements((choice.person, choice.reason) for choice in choices):
        return None
    kept = (*_WORDS, "person", "weight", "facts")
    return [choice.model_copy(update=_WORDS) for choice in choices] + [
        Choice(id="statement", **{key: getattr(each, key) for key in kept})
        for each in said.values()
    ]
