"""What all the reviews of one text come to, and what that does to any parse of it."""

import math
from collections.abc import Sequence

from pydantic import BaseModel

from pragpref.core.choice import Choice
from pragpref.core.parse import Mention, mask_of
from pragpref.core.schema import Schema
from pragpref.feedback.statements import gist


class Verdict(BaseModel):
    """The latest word on each feature of a text.

    Attributes:
        fixes: By feature, the mentions that a correction gave.
        rejected: By feature, the mentions of a statement that was ticked wrong and not corrected.
        mentions: The whole of the parse that was last corrected, or None if none was.
    """

    fixes: dict[str, list[Mention]] = {}
    rejected: dict[str, list[Mention]] = {}
    mentions: list[Mention] | None = None

    def corrected(self, mentions: Sequence[Mention]) -> list[Mention]:
        """The mentions, with those of each corrected feature replaced."""
        kept = [each for each in mentions if each.feature not in self.fixes]
        fixed = [quoted(each, mentions) for fix in self.fixes.values() for each in fix]
        return sorted(kept + fixed, key=_place) if fixed else kept

    def applied(self, mentions: Sequence[Mention]) -> list[Mention]:
        """The mentions as they count: corrected, and with no rejected statement.

        A rejected silence becomes `matters`, since silence is evidence too.
        """
        mentions = self.corrected(mentions)
        for name, wrong in self.rejected.items():
            if gist(mentions, name) == gist(wrong, name):
                mentions = [each for each in mentions if each.feature != name]
                mentions += [] if wrong else [Mention(feature=name, stance="matters")]
        return mentions

    def counted(self, choice: Choice, schema: Schema) -> Choice:
        """The choice as a fit should take it, with this applied to its mentions and mask."""
        if choice.mentions is None and choice.mask is None:
            return choice
        given = choice.mentions or []
        # A feature that only the mask has is a statement too, which can be rejected.
        masked = [
            Mention(feature=name, stance="matters")
            for name, bit in zip(schema.names, choice.mask or (), strict=False)
            if bit and name in self.rejected and not gist(given, name)
        ]
        before = [*given, *masked]
        after = self.applied(before)
        changed = {*self.fixes, *(n for n in self.rejected if gist(after, n) != gist(before, n))}
        if not changed:
            return choice
        mentions = [each for each in after if each not in masked or each.feature in changed]
        mask: Sequence[int] | None = choice.mask and [
            new if name in changed else old
            for name, old, new in zip(
                schema.names, choice.mask, mask_of(mentions, schema), strict=True
            )
        ]
        return choice.model_copy(update={"mentions": mentions, "mask": mask})


def quoted(fix: Mention, earlier: Sequence[Mention]) -> Mention:
    """A correction keeps the words, place and amount of the mention that it corrects.

    One with a quote of its own corrects only a mention of those very words.
    """
    alike = [each for each in earlier if each.feature == fix.feature and each.quote]
    alike = [each for each in alike if fix.quote in ("", each.quote)]
    if not alike or fix.start is not None:
        return fix
    source = next((each for each in alike if each.value == fix.value), alike[0])
    kept = {"quote": source.quote, "start": source.start, "end": source.end}
    amount = source.amount if fix.amount is None else fix.amount
    return fix.model_copy(update=kept | {"amount": amount})


def _place(mention: Mention) -> float:
    """For the order of the text. A mention whose place is unknown comes last."""
    return math.inf if mention.start is None else mention.start
