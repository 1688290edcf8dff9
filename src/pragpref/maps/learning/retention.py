"""What a parser knows already: rehearsed while it is trained further, and checked afterwards."""

import copy
import random
from itertools import islice
from tempfile import TemporaryDirectory

import torch

from pragpref.maps.asking import Map
from pragpref.maps.osm.index import DEMO
from pragpref.maps.parser.generator import generate
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.parser.offline import OfflineReader
from pragpref.maps.words.text import data_lines

_REHEARSED = 16  # Of each sort, in each minibatch.
_UNREHEARSED, _UNREHEARSED_SEED = 1_000, 2**63  # Above any seed that a user can give.
_MOST_LOST = 0.02
_SHARES_KEPT = (0.8, 0.6, 0.5, 0.4, 0.3)  # Of the change in the weights.


class Retention:
    """The commonest questions must all keep their parses, and 98% of a fixed generated set.

    The first are rehearsed, so the second, which never are, show what training does elsewhere.
    """

    def __init__(self, old: Model, seed: int) -> None:
        self._texts = data_lines("known.txt")
        with TemporaryDirectory() as folder, Map(DEMO, cache_dir=folder) as town:
            questions = list(map(OfflineReader(old, town.names).mask, self._texts))
        self._common = list(map(Example, questions, old.parses(questions)))
        drawn = list(islice(generate(_UNREHEARSED_SEED), _UNREHEARSED))
        lost = _lost(old, drawn)
        self._unrehearsed = [each for at, each in enumerate(drawn) if at not in lost]
        self._generated = (each for each in generate(seed) if old.can_emit(each.tokens))
        self._rng = random.Random(seed)

    def rehearsal(self) -> list[Example]:
        """A fresh minibatch of what is known."""
        return [*self._rng.sample(self._common, _REHEARSED), *islice(self._generated, _REHEARSED)]

    def restrained(self, start: Model, trained: Model) -> tuple[Model, str | None]:
        """The trained parser, moved back towards its start until it has forgotten nothing.

        If no step back is enough, it is given as it is, with what it has forgotten.
        """
        objection = self._objection(trained)
        for share in _SHARES_KEPT if objection else ():
            between = copy.deepcopy(trained)
            with torch.no_grad():
                for weights, first in zip(between.parameters(), start.parameters(), strict=True):
                    weights.lerp_(first, 1 - share)
            if not self._objection(between):
                return between, None
        return trained, objection

    def _objection(self, new: Model) -> str | None:
        """What the new parser has forgotten, if that is too much."""
        if lost := _lost(new, self._common):
            example = self._texts[lost[0]]
            return f"It now misreads {len(lost)} common questions, such as “{example}”."
        count, total = len(_lost(new, self._unrehearsed)), len(self._unrehearsed)
        if count > _MOST_LOST * total:
            return f"It now misreads {count} of {total} questions that it knew. Try a lower rate."
        return None


def _lost(model: Model, examples: list[Example]) -> list[int]:
    """The positions of the examples that the parser gets wrong."""
    parses = model.parses([each.question for each in examples])
    return [at for at, each in enumerate(examples) if parses[at] != tuple(each.tokens)]
