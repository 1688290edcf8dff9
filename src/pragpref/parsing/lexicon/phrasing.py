"""Tests of a clause's wording, for whether its direction can be taken at face value."""

import re

from pragpref.parsing.lexicon.clauses import Clause
from pragpref.parsing.lexicon.features import RELATED, STATED
from pragpref.parsing.lexicon.terms import Term

DEFINITE = frozenset({"the", "its", "their", "this", "that"})
_CHOOSING = frozenset({"choose", "chose", "choosing", "pick", "picked", "go", "going", "take"})
# With more unknown words than this, a clause may say anything of what it names.
MOST_UNKNOWN = 2
_LOOK_BEHIND = 80  # Characters, which hold six words.
_REFUSAL = re.compile(
    r"""(?: (?:won|wouldn|don)['’]?t | not | never ) \s+ (?: (?:ever|even) \s+ )?
    (?: buy | buying | purchase | touch | consider | order | go \s+ near ) \s+
    (?: (?:a|an|another|from) \s+ )?""",
    re.IGNORECASE | re.VERBOSE,
)


def is_kind(term: Term) -> bool:
    """Whether a term names a category's value or a group's member, such as a brand."""
    return bool(term.meaning.value or term.info.group)


def is_refused(term: Term, clause: Clause, text: str) -> bool:
    """Tell "I won't buy a Dell" from "I never had a Dell", which is only a fact."""
    if not is_kind(term) or len(clause.cues) != 1 or len(clause.targets) != 1:
        return False
    asks_why = "why" in text[max(0, term.start - _LOOK_BEHIND) : term.start].lower().split()[-6:]
    return not asks_why and bool(_REFUSAL.fullmatch(text, clause.cues[0].start, term.start))


def is_incidental(term: Term, clause: Clause) -> bool:
    """Whether a word of a description only turns up among others, with nothing said of it."""
    return bool(clause.unknown) and not (
        term.specific or clause.cues or clause.option or clause.rank
    )


def is_only_cited(clause: Clause) -> bool:
    """Whether it only gives a feature as the reason for a choice: "I chose A for the size"."""
    return any(cue.word in _CHOOSING for cue in clause.cues) and clause.attitude.kind == "wish"


def is_quality_judged(term: Term, clause: Clause) -> bool:
    """In "the parking was awful" a thing is there but poor, which is no wish to be without it."""
    judged = clause.attitude.kind == "judgement" and not (term.direction or term.info.group)
    if not judged or any(cue.role == "not" for cue in clause.cues):
        return False
    if term.info.better:
        return clause.attitude.sign < 0 < term.info.better
    definite = term.previous_word in DEFINITE or clause.option is not None
    return clause.attitude.sign < 0 and (definite or not clause.cues_trail)


def is_plenty(clause: Clause) -> bool:
    """Whether it says only that there is enough already, as "we have enough water" does."""
    cue = clause.cues[0]
    return cue.word == "enough" and len(clause.cues) == 1 and "subject" in clause.links


def is_unbroken(term: Term, clause: Clause) -> bool:
    """Whether no unknown word comes between a term and any of its clause's words of opinion."""
    parts = [term, *clause.cues]
    start, end = min(each.start for each in parts), max(each.end for each in parts)
    return not any(start < each.start < end and each.is_unknown for each in clause.terms)


def is_complaint(clause: Clause) -> bool:
    """Whether it faults one feature, which says nothing of the rest: "can't afford a garden"."""
    return any(term.meaning.complaint for term in clause.targets)


def is_loose(term: Term, clause: Clause) -> bool:
    """Whether unknown words beside a term may well turn it against the usual direction."""
    info, plain = term.info, clause.attitude.kind == "plain"
    if plain and info.matter_of_taste:
        return True
    if clause.option:
        return False
    if plain and info.boolean and clause.unknown > 1:
        return True
    # One word of a name, as "cab" for `crew_cab`, may be part of something else.
    return term.meaning.rank == RELATED and not (term.direction or term.several_words)


def has_stray_cue(term: Term, clause: Clause) -> bool:
    """Whether its last cue is not about the term: "a big one that won't tip", "runs like a dog"."""
    cue = clause.cues[-1]
    if cue.role == "not":
        denies_other = cue.previous_word == "that" or clause.terms[-1].is_unknown
        return denies_other and cue.start > term.start
    if cue.role == "judge" and clause.unknown:
        return len({each.cue.sign for each in clause.cues if each.role == "judge"}) > 1
    if cue.word != "like" or not clause.cues_trail:
        return False
    verbs = (each.word for each in clause.terms if each.role in ("word", "verb"))
    return cue.previous_word in verbs


def is_welcomed(term: Term, clause: Clause) -> bool:
    """Whether it may praise having a thing, not its level: "a delay is good"."""
    qualifiers = {"a", "an", *(each.word for each in clause.terms if each.is_unknown)}
    return clause.attitude.sign > 0 and clause.cues_trail and term.previous_word in qualifiers


def is_lack(term: Term, clause: Clause) -> bool:
    """Whether the speaker is without something: "we have no water"."""
    return "subject" in clause.links and term.previous_word in ("have", "any", "no")


def is_clear_opinion(term: Term, clause: Clause) -> bool:
    """Whether a clause's words of opinion are few, and next to the term."""
    info, cues = term.info, clause.cues
    if not cues:
        return clause.unknown <= (0 if info.better else MOST_UNKNOWN)
    if info.better and (clause.option or any(cue.cue.kind == "lack" for cue in cues)):
        return False
    # "Isn't boring grey" and "don't like it when it breaks" are beyond counting negations.
    if len(cues) > 1 and not clause.cues_trail:
        faulted = any(
            cue.role == "judge" and cue.cue.sign < 0 and cue.start < term.start for cue in cues
        )
        if faulted and any(cue.role == "not" for cue in cues):
            return False
    if not clause.unknown:
        return True
    if info.group or (term.meaning.rank == STATED and not term.meaning.value):
        return is_near_opinion(term, clause, 1 if info.better else MOST_UNKNOWN)
    return clause.unknown <= MOST_UNKNOWN and is_near_opinion(term, clause, 0)


def is_near_opinion(term: Term, clause: Clause, most_unknown: int) -> bool:
    """Whether at most so many unknown words part a term from the nearest word of opinion."""
    if clause.unknown <= most_unknown or not clause.cues:
        return clause.unknown <= most_unknown
    nearest = min(clause.cues, key=lambda cue: abs(cue.start - term.start))
    low, high = sorted((nearest.start, term.start))
    between = [each for each in clause.terms if low < each.start < high and each.is_unknown]
    return len(between) <= most_unknown
