"""What all the reviews of one text come to, and what that does to any parse of it."""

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
        return kept + [quoted(each, mentions) for fix in self.fixes.values() for each in fix]

    def counted(self, choice: Choice, schema: Schema) -> Choice:
        """The choice as a fit should take it: corrected, and with no rejected statement.

        A rejected silence becomes `matters`, since silence is evidence too.
        """
        if choice.mentions is None and choice.mask is None:
            return choice
        mentions, changed = self.corrected(choice.mentions or []), set(self.fixes)
        masked = {name for name, bit in zip(schema.names, choice.mask or (), strict=False) if bit}
        for name, wrong in self.rejected.items():
            said = gist(mentions, name)
            if (said or ({("matters", None)} if name in masked else set())) == gist(wrong, name):
                changed.add(name)
                mentions = [each for each in mentions if each.feature != name]
                mentions += [] if wrong else [Mention(feature=name, stance="matters")]
        if not changed:
            return choice
        mask: Sequence[int] | None = choice.mask and [
            new if name in changed else old
            for name, old, new in zip(
                schema.names, choice.mask, mask_of(mentions, schema), strict=True
            )
        ]
        return choice.model_copy(update={"mentions": mentions, "mask": mask})


def quoted(fix: Mention, earlier: Sequence[Mention]) -> Mention:
    """A correction with no quote of its own keeps the words and amount of what it corrects."""
    alike = [each for each in earlier if each.feature == fix.feature and each.quote]
    if fix.quote or not alike:
        return fix
    source = next((each for each in alike if each.value == fix.value), alike[0])
    amount = source.amount if fix.amount is None else fix.amount
    return fix.model_copy(update={"quote": source.quote, "amount": amount})
