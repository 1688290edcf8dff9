"""From remarks to mentions."""

from collections.abc import Iterator

from pragpref.core.parse import Mention, Stance
from pragpref.core.schema import Schema
from pragpref.parsing.backends.lexicon.remarks import Attitude, Remark
from pragpref.parsing.backends.lexicon.vocabulary import Term

_STANCES: dict[int, Stance] = {1: "more", -1: "less", 0: "matters"}
_DEFINITE = frozenset({"the", "its", "their", "that", "this"})


def mentions_of(remarks: list[Remark], text: str, schema: Schema) -> list[Mention]:
    named = {
        term.senses[0].topic.feature.name: term.senses[0].topic.group
        for remark in remarks
        for term in remark.topics
        if term.role == "feature"
    }
    mentions: list[Mention] = []
    for remark in remarks:
        features = _merged([term for term in remark.topics if term.role == "feature"])
        for term in features:
            start = remark.cues[0].start if remark.cues and term is features[0] else term.start
            end = remark.cues[-1].end if remark.cues and term is features[-1] else term.end
            mentions.append(_mention(term, remark, text[min(start, term.start) : max(end, term.end)]))
        if remark.topics and not features:
            mentions += _group_mentions(remark, text, schema, named)
    return _distinct(mentions) if len(mentions) > 1 else mentions


def _merged(features: list[Term]) -> list[Term]:
    """Make one term of neighbours that name one thing: "cheap price", "red colour"."""
    merged = features[:1]
    for term in features[1:]:
        last = merged[-1]
        if last.senses[0].topic is term.senses[0].topic and not (_pointed(last) and _pointed(term)):
            merged[-1] = term if _pointed(term) else last
            merged[-1].start, merged[-1].end = last.start, term.end
        else:
            merged.append(term)
    return merged


def _pointed(term: Term) -> bool:
    return bool(term.direction or term.amount or term.middling or term.senses[0].value)


def _mention(term: Term, remark: Remark, quote: str) -> Mention:
    sense = term.senses[0]
    attitude = remark.attitude
    if term.after in ("any", "either") and attitude.sign > 0 and not _pointed(term):
        attitude = Attitude("indifference")
    stance = _stance(term, attitude, remark)
    return Mention(
        feature=sense.topic.feature.name,
        stance=stance,
        strength="normal" if stance == "indifferent" else attitude.strength,
        quote=quote,
        value=sense.value,
        amount=term.amount.in_units_of(sense.topic) if term.amount and not sense.value else None,
    )


def _stance(term: Term, attitude: Attitude, remark: Remark) -> Stance:
    sense = term.senses[0]
    topic, kind = sense.topic, attitude.kind
    number = topic.feature.type == "number"
    if (
        kind == "indifference"
        or (kind == "tolerance" and not (_pointed(term) or topic.group))
        or (kind == "needless" and not number)
    ):
        return "indifferent"
    if term.amount and number:
        return _STANCES[term.amount.direction(topic) * attitude.sign]
    if term.direction or sense.value or topic.feature.type == "boolean":
        return _STANCES[(term.direction or 1) * attitude.sign]
    if term.middling or not number:
        return "matters"
    return _STANCES[_bare_number_direction(term, attitude, remark)]


def _bare_number_direction(term: Term, attitude: Attitude, remark: Remark) -> int:
    """The direction for a number that is named with no "more" or "less"."""
    better = term.senses[0].topic.better
    if remark.link == "rival":
        return 0
    if attitude.kind in ("plain", "importance"):
        return min(attitude.sign, 0)
    # "A bad battery" and "I hate the battery" ask for a better one, and "I hate stairs" for fewer.
    of_quality = term.after in _DEFINITE or (attitude.kind == "judgement" and not remark.cues_trail)
    if attitude.kind != "needless" and (better < 0 or (of_quality and attitude.kind == "judgement")):
        return better
    return attitude.sign


def _group_mentions(
    remark: Remark, text: str, schema: Schema, named: dict[str, str | None]
) -> Iterator[Mention]:
    """ "Any brand" and "the others are bad" speak of each member that the text does not name."""
    roles = {term.role for term in remark.terms}
    spoken = [group for group in named.values() if group]
    groups = [term.cue.kind for term in remark.topics if term.role == "group"] or spoken[-1:]
    kind, sign, strength = remark.attitude
    if not groups or remark.link == "rival":
        return
    if kind in ("indifference", "tolerance") or ("any" in roles and sign > 0):
        stance: Stance = "indifferent"
    elif roles & {"others", "all", "any"} and remark.settled and remark.terms[-1].role != "word":
        stance = _STANCES[sign]
    elif kind == "importance" and groups[0] not in spoken:
        stance = "matters"
    else:
        return
    quote = text[remark.terms[0].start : remark.terms[-1].end]
    strength = "normal" if stance == "indifferent" else strength
    for member in schema.exclusive[groups[0]]:
        if member not in named:
            yield Mention(feature=member, stance=stance, strength=strength, quote=quote)


def _distinct(mentions: list[Mention]) -> list[Mention]:
    """Drop repeats, and a bare "it matters" where the text says more of that feature."""
    first: dict[tuple[object, ...], Mention] = {}
    for mention in mentions:
        first.setdefault((mention.feature, mention.stance, mention.value, mention.amount), mention)
    directed = {mention.feature for mention in mentions if mention.stance in ("more", "less")}
    return [
        mention
        for mention in first.values()
        if not (mention.stance == "matters" and mention.amount is None and mention.feature in directed)
    ]
