"""What a parse may not leave out, since its answer would then be to another question."""

import re
from collections.abc import Sequence

from pragpref.maps.language.tokens import value_of
from pragpref.maps.words.amounts import DISTANCE
from pragpref.maps.words.lexicon import KIND, QUALITY
from pragpref.maps.words.masking import Masked, is_placeholder
from pragpref.maps.words.spans import AREA, NAME, UNKNOWN

_NEGATIONS = {"not", "without", "except", "excluding", "non", "no", "t"}
_NEGATIONS |= {"nicht", "ohne", "ausser", "ausserhalb", "kein", "keine", "keinen"}
_NEGATED_TYPES = {QUALITY: 3, KIND: 1, AREA: 2}  # And how many words later.
# These match the parser's words, joined by spaces.
_MODIFIED = re.compile(r"\b(?:an?|any|the|many|nearest|closest|viele|zum|vom) (@WORD\d) (@KIND\d)")
_CONTAINING = re.compile(
    r"(@KIND\d) (?:that |which |die )?(?:with|have|has|mit|haben|hat) (?:an? |ein\w* )?(@KIND\d)"
)
_ELSEWHERE = re.compile(r"\b(?:in|on|near|am|auf|beim?) (?:an? |the |de[mr] )?(@WORD\d)$")
_OWNED = re.compile(r"(@KEY\d) (?:of|for|von|vom|des) (?!the |all )")
_PLACED = re.compile(r"\b(?:in|near|and|or|und|oder|bei) (?:the )?(@(?:AREA|NAME)\d)")


def omission(question: Masked, tokens: Sequence[str]) -> str | None:
    """Why this parse must be refused, if it must."""
    text, spans = " ".join(question.words), question.spans
    if _is_negated(question) or f"outside @{AREA}" in text:
        return "The map can be asked what places have and where they are, but not what they lack."
    used = {value_of(token) for token in tokens if is_placeholder(token)}
    unused = {name: span for name, span in spans.items() if name not in used}
    strange = [name for name, span in unused.items() if span.type == UNKNOWN]
    strange += [word for word, kind in _MODIFIED.findall(text) if word in unused and kind in used]
    if not any(spans[name].type in (AREA, NAME) for name in used if name in spans):
        strange += [word for word in _ELSEWHERE.findall(text) if word in unused]
    if strange:
        return f"“{spans[strange[0]].text}” is neither a name on this map nor a kind of place."
    if any(f"tag:{key}" in tokens for key in _OWNED.findall(text)):
        return "It is not clear which place is meant. Give its name as the map has it."
    for outer, inner in _CONTAINING.findall(text):
        if used & {outer, inner} and not ("around" in tokens and used >= {outer, inner}):
            return (
                f"The map doesn't link “{spans[inner].text}” to “{spans[outer].text}”. "
                "Ask what is near one such place, by its name."
            )
    limits = [name for name, span in unused.items() if span.type in (QUALITY, DISTANCE)]
    # In "I'm in Vaduz, what is nearest to the castle?" the town narrows nothing.
    first = min((spans[name].first for name in used if name in spans), default=0)
    limits += [name for name in _PLACED.findall(text) if name in unused]
    if limit := next((spans[name].text for name in limits if spans[name].first >= first), None):
        return f"It is not clear what “{limit}” has to do with the rest. Try a simpler question."
    return None


def _is_negated(question: Masked) -> bool:
    """The language has no negation, and dropping one would give the opposite answer."""
    words = question.words
    for at, word in enumerate(words):
        if word in _NEGATIONS and {"far", "weit", "there", "of"}.isdisjoint(words[at : at + 2]):
            following = map(question.spans.get, words[at + 1 :])
            if any(
                s and gap <= _NEGATED_TYPES.get(s.type, 0) for gap, s in enumerate(following, 1)
            ):
                return True
    return False
