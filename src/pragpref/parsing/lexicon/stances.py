"""From clauses to mentions."""

from collections.abc import Callable, Iterator

from pragpref.core.parse import Mention, Stance
from pragpref.core.schema import Schema
from pragpref.parsing.lexicon.clauses import Clause
from pragpref.parsing.lexicon.english import UNKNOWN
from pragpref.parsing.lexicon.phrasing import DEFINITE
from pragpref.parsing.lexicon.terms import Term

STANCES: dict[int, Stance] = {1: "more", -1: "less", 0: "matters"}
_OPPOSITES: dict[Stance, Stance] = {"more": "less", "less": "more"}


def mentions_of(
    clauses: list[Clause],
    text: str,
    schema: Schema,
    stance_of: Callable[[Term, int], Stance | None],
) -> list[Mention]:
    """The clauses' mentions.

    `stance_of` takes a term and its clause's position, and gives None to leave the term out.
    """
    mentions: list[Mention] = []
    groups = None
    for at, clause in enumerate(clauses):
        if not clause.targets:
            continue
        features = _features(clause)
        for term in features:
            # The words of opinion belong to the quote of the feature next to them.
            start, end = term.start, term.end
            if clause.cues and term is features[0]:
                start = min(start, clause.cues[0].start)
            if clause.cues and term is features[-1]:
                end = max(end, clause.cues[-1].end)
            if stance := stance_of(term, at):
                name = term.info.feature.name
                mentions.append(_mention(name, term, clause, stance, text, start, end))
        if not features:
            groups = groups or _Groups(clauses, schema)
            mentions += groups.mentions(clause, text)
    return mentions


def _features(clause: Clause) -> list[Term]:
    """Its features, with one term for neighbours that name one thing: "cheap price"."""
    merged: list[Term] = []
    for term in clause.targets:
        if term.role != "feature":
            continue
        last = merged[-1] if merged else None
        if last and last.info is term.info and not (last.specific and term.specific):
            complains = last.meaning.complaint
            surer = term.meaning.rank < last.meaning.rank and not last.specific
            wins = term.meaning.complaint or ((term.specific or surer) and not complains)
            merged[-1] = term if wins else last
            merged[-1].start, merged[-1].end = last.start, term.end
        else:
            merged.append(term)
    return merged


def _mention(
    feature: str, term: Term, clause: Clause, stance: Stance, text: str, start: int, end: int
) -> Mention:
    info, value = term.info, term.meaning.value
    if value and info.level(value) < 0:
        # Wanting less of the feature is wanting more of this low level.
        stance = _OPPOSITES.get(stance, stance)
    return Mention(
        feature=feature,
        stance=stance,
        strength="normal" if stance == "indifferent" else clause.attitude.strength,
        quote=text[start:end],
        value=value,
        amount=term.amount.in_units_of(info) if term.amount and info.numeric else None,
        start=start,
        end=end,
    )


def literal_stance(term: Term, clause: Clause) -> Stance:
    """The stance that a clause's words give a term, taken at face value."""
    info, attitude = term.info, clause.attitude
    kind, number = attitude.kind, info.graded
    if (
        kind == "indifference"
        or (kind == "tolerance" and (number or not (term.specific or info.group)))
        or (kind == "needless" and not number)
    ):
        return "indifferent"
    if kind == "concession" and not (term.amount and term.amount.bound):
        return "matters"
    if term.amount and number:
        return STANCES[term.amount.direction(info) * attitude.sign]
    if term.direction or term.meaning.value or info.boolean:
        return STANCES[(term.direction or 1) * attitude.sign]
    if attitude.sign > 0 and not (term.midrange or clause.option) and _follows(term, "any", clause):
        return "indifferent"
    if term.midrange or not number:
        return "matters"
    return STANCES[_bare_number_direction(term, clause)]


def _follows(term: Term, role: str, clause: Clause) -> bool:
    """Whether the clause's first feature is this one, with a word of that role just before it."""
    if term.start != clause.targets[0].start:
        return False
    before = [each for each in clause.terms if each.end <= term.start]
    return bool(before) and before[-1].role == role


def _bare_number_direction(term: Term, clause: Clause) -> int:
    """The direction for a number that is named with no "more" or "less"."""
    better, attitude = term.info.better, clause.attitude
    if clause.links & {"rival", "other"}:
        return 0
    if attitude.kind in ("plain", "importance"):
        return min(attitude.sign, 0)
    # "A bad battery" and "the battery is bad" ask for a better one, "stairs are bad" for fewer.
    of_quality = better > 0 or term.previous_word in DEFINITE or _follows(term, "judge", clause)
    if better < 0 or (of_quality and attitude.kind == "judgement"):
        return better or 1
    return attitude.sign


class _Groups:
    """Reads "any brand" or "the others are bad" as said of each member that is not named."""

    def __init__(self, clauses: list[Clause], schema: Schema) -> None:
        infos = [term.info for each in clauses for term in each.targets if term.role == "feature"]
        named = {info.feature.name for info in infos}
        self._named_groups = list(dict.fromkeys(info.group for info in infos if info.group))
        self._unnamed = {
            group: [member for member in members if member not in named]
            for group, members in schema.exclusive.items()
        }

    def mentions(self, clause: Clause, text: str) -> Iterator[Mention]:
        stated = [term.cue.kind for term in clause.targets if term.role == "group"]
        groups = stated or self._named_groups
        if groups and (stance := self._stance(clause, groups[0])):
            whole = Term("group", UNKNOWN, clause.terms[0].start, clause.terms[-1].end)
            for member in self._unnamed.pop(groups[0], ()):
                yield _mention(member, whole, clause, stance, text, whole.start, whole.end)

    def _stance(self, clause: Clause, group: str) -> Stance | None:
        kind, sign, _ = clause.attitude
        if kind in ("indifference", "tolerance") or (clause.has("any") and sign > 0):
            return "indifferent"
        if kind == "importance":
            return None if group in self._named_groups else "matters"
        every = any(term.role in ("others", "all", "any") for term in clause.terms)
        # A word at the end, as in "other days", shows that the group is not what is meant.
        meant = every and clause.terms[-1].role != "word"
        return STANCES[sign] if meant and clause.explicit else None
