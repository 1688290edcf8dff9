"""From remarks to mentions."""

from collections.abc import Iterator

from pragpref.core.parse import Mention, Stance
from pragpref.core.schema import Schema
from pragpref.parsing.lexicon.remarks import Remark
from pragpref.parsing.lexicon.terms import Term

_STANCES: dict[int, Stance] = {1: "more", -1: "less", 0: "matters"}
_DEFINITE = frozenset({"the", "its", "their", "that", "this"})


def mentions_of(remarks: list[Remark], text: str, schema: Schema) -> list[Mention]:
    mentions: list[Mention] = []
    groups = None
    for remark in remarks:
        features = _merged([term for term in remark.topics if term.role == "feature"])
        for term in features:
            # The words of opinion belong to the quote of the feature next to them.
            start, end = term.start, term.end
            if remark.cues and term is features[0]:
                start = min(start, remark.cues[0].start)
            if remark.cues and term is features[-1]:
                end = max(end, remark.cues[-1].end)
            mentions.append(_mention(term, remark, text[start:end]))
        if remark.topics and not features:
            groups = groups or _Groups(remarks, schema)
            mentions += groups.mentions(remark, text)
    return _distinct(mentions) if len(mentions) > 1 else mentions


def _merged(features: list[Term]) -> list[Term]:
    """Make one term of neighbours that name one thing: "cheap price", "red colour"."""
    merged = features[:1]
    for term in features[1:]:
        last = merged[-1]
        if last.topic is term.topic and not (last.pointed and term.pointed):
            merged[-1] = term if term.pointed else last
            merged[-1].start, merged[-1].end = last.start, term.end
        else:
            merged.append(term)
    return merged


def _mention(term: Term, remark: Remark, quote: str) -> Mention:
    sense = term.senses[0]
    stance = _stance(term, remark)
    amount = term.amount if sense.topic.feature.type == "number" else None
    return Mention(
        feature=sense.topic.feature.name,
        stance=stance,
        strength="normal" if stance == "indifferent" else remark.attitude.strength,
        quote=quote,
        value=sense.value,
        amount=amount.in_units_of(sense.topic) if amount else None,
    )


def _stance(term: Term, remark: Remark) -> Stance:
    sense, attitude = term.senses[0], remark.attitude
    topic, kind = sense.topic, attitude.kind
    number = topic.feature.type == "number"
    if (
        kind == "indifference"
        or (kind == "tolerance" and (number or not (term.pointed or topic.group)))
        or (kind == "needless" and not number)
    ):
        return "indifferent"
    if kind == "concession" and not (term.amount and term.amount.bound):
        return "matters"
    if term.amount and number:
        return _STANCES[term.amount.direction(topic) * attitude.sign]
    if term.direction or sense.value or topic.feature.type == "boolean":
        return _STANCES[(term.direction or 1) * attitude.sign]
    if attitude.sign > 0 and not term.middling and _follows(term, "any", remark):
        return "indifferent"
    if term.middling or not number:
        return "matters"
    return _STANCES[_bare_number_direction(term, remark)]


def _follows(term: Term, role: str, remark: Remark) -> bool:
    """Whether the remark's first feature is this one, with a word of that role just before it."""
    if term.start != remark.topics[0].start:
        return False
    before = [each for each in remark.terms if each.end <= term.start]
    return bool(before) and before[-1].role == role


def _bare_number_direction(term: Term, remark: Remark) -> int:
    """The direction for a number that is named with no "more" or "less"."""
    better, attitude = term.topic.better, remark.attitude
    if remark.links & {"rival", "other"}:
        return 0
    if attitude.kind in ("plain", "importance"):
        return min(attitude.sign, 0)
    # "A bad battery" and "the battery is bad" ask for a better one, "stairs are bad" for fewer.
    of_quality = better > 0 or term.after in _DEFINITE or _follows(term, "judge", remark)
    if better < 0 or (of_quality and attitude.kind == "judgement"):
        return better or 1
    return attitude.sign


class _Groups:
    """Reads "any brand" or "the others are bad" as said of each member that is not named."""

    def __init__(self, remarks: list[Remark], schema: Schema) -> None:
        topics = [term.topic for each in remarks for term in each.topics if term.role == "feature"]
        named = {topic.feature.name for topic in topics}
        self._spoken = list(dict.fromkeys(topic.group for topic in topics if topic.group))
        self._unnamed = {
            group: [member for member in members if member not in named]
            for group, members in schema.exclusive.items()
        }

    def mentions(self, remark: Remark, text: str) -> Iterator[Mention]:
        groups = [term.cue.kind for term in remark.topics if term.role == "group"] or self._spoken
        if groups and (stance := self._stance(remark, groups[0])):
            quote = text[remark.terms[0].start : remark.terms[-1].end]
            strength = "normal" if stance == "indifferent" else remark.attitude.strength
            for member in self._unnamed.pop(groups[0], ()):
                yield Mention(feature=member, stance=stance, strength=strength, quote=quote)

    def _stance(self, remark: Remark, group: str) -> Stance | None:
        kind, sign, _ = remark.attitude
        if kind in ("indifference", "tolerance") or (remark.has("any") and sign > 0):
            return "indifferent"
        if kind == "importance":
            return None if group in self._spoken else "matters"
        every = any(term.role in ("others", "all", "any") for term in remark.terms)
        # A word at the end, as in "other days", shows that the group is not what is meant.
        meant = every and remark.terms[-1].role != "word"
        return _STANCES[sign] if meant and remark.settled else None


def _distinct(mentions: list[Mention]) -> list[Mention]:
    """Drop repeats, and a bare naming of a feature that the text also gives a direction."""
    first: dict[tuple[object, ...], Mention] = {}
    for mention in mentions:
        first.setdefault((mention.feature, mention.stance, mention.value, mention.amount), mention)
    directed = {mention.feature for mention in mentions if mention.stance in ("more", "less")}
    return [
        mention
        for mention in first.values()
        if mention.feature not in directed
        or mention.stance in ("more", "less")
        or mention.value
        or mention.amount is not None
    ]
