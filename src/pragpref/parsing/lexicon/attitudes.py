"""The attitude of each clause: stated in it, or taken from the list or comparison it is in."""

from typing import get_args

from pragpref.core.parse import Strength
from pragpref.parsing.lexicon.clauses import (
    NO_CLAUSE,
    OPINIONS,
    Attitude,
    Clause,
    Kind,
    are_alternatives,
)
from pragpref.parsing.lexicon.terms import Term

# A "not" with no verb of liking does not reach past this many unknown words.
_NEGATION_REACH = 2
# How many clauses back a pronoun can point.
_LOOK_BACK = 4
_KINDS: dict[str, Kind] = {
    "matter": "importance",
    "judge": "judgement",
    "verb": "wish",
    "mind": "wish",
}
_PLAIN = {strength: Attitude(strength=strength) for strength in get_args(Strength)}


def assign_attitudes(clauses: list[Clause]) -> None:
    """Set each clause's attitude."""
    for clause in clauses:
        if clause.cues:
            clause.adopt(_stated(clause))
        elif len(clause.terms) > len(clause.targets):
            clause.attitude = _PLAIN[_strength(clause, [])]
    if len(clauses) == 1 and clauses[0].links == {"stop"}:
        return  # A lone clause has nothing to take an attitude from.
    for at in range(1, len(clauses)):
        earlier, clause = clauses[at - 1], clauses[at]
        if clause.refers_back and not clause.targets and earlier.attitude.kind == "plain":
            _judge_fact(earlier, clause.attitude)
        elif clause.attitude.kind == "indifference" and _is_about_earlier(clause):
            _dismiss_earlier(clauses, at)
        elif clause.cues and _speaks_for_earlier(clause):
            _share_backward(clauses, at)
    previous, conjunctions = NO_CLAUSE, _list_conjunctions(clauses)
    for clause in clauses:
        if not (clause.cues or clause.describes) and clause.links == {"and"}:
            clause.describes = previous.describes
            clause.links |= previous.links & {"despite", "other"}
        if attitude := _from_context(previous, clause, conjunctions.pop()):
            clause.adopt(attitude)
        previous = clause


def _stated(clause: Clause) -> Attitude:
    roles: dict[str, Term] = {}
    negations, against = [], False
    for cue in clause.cues:
        roles[cue.role] = cue
        against |= cue.cue.sign < 0 or cue.role == "mind"
        if cue.role == "not":
            negations.append(cue)
    if "indifferent" in roles:
        return Attitude("indifference")
    if negations and OPINIONS.isdisjoint(roles):
        negations = _in_reach(negations, clause)
    weighed = roles.get("matter") or roles.get("mind")
    if weighed and sum(_denies(negation, weighed, clause) for negation in negations) % 2:
        if any(term.word == "as" or term.previous_word == "as" for term in clause.cues):
            return Attitude("importance", 1, "weak")  # "not as important"
        return Attitude("tolerance" if weighed.role == "mind" else "indifference", 1, "weak")
    strength = _strength(clause, negations)
    # Both "too loud" and "not too loud" ask for less, unlike "I like it too".
    if "too" in roles and clause.targets and clause.targets[-1].end > roles["too"].end:
        return Attitude("wish", -1, strength)
    if "enough" in roles:
        return Attitude("wish", 1, strength)
    sign = -1 if (len(negations) + against) % 2 else 1
    if sign < 0 and any(cue.cue.kind == "need" and _is_denied(cue, clause) for cue in clause.cues):
        return Attitude("needless", -1, "weak")
    for role, kind in _KINDS.items():
        if role in roles:
            return Attitude(kind, sign, strength)
    return Attitude("plain", sign, strength)


def _in_reach(negations: list[Term], clause: Clause) -> list[Term]:
    limit = clause.targets[0].start if clause.targets else 0
    words = [term for term in clause.terms if term.role == "word" and term.start < limit]
    barrier = words[-1 - _NEGATION_REACH].start if len(words) > _NEGATION_REACH else -1
    return [negation for negation in negations if negation.start > barrier]


def _is_denied(opinion: Term, clause: Clause) -> bool:
    """Tell "I don't need stairs" from "I need no stairs"."""
    return clause.cues[0].role == "not" and clause.cues[0].start < opinion.start


def _denies(negation: Term, opinion: Term, clause: Clause) -> bool:
    """Whether a "not" is about the opinion, which it is not in "no noise is important"."""
    if negation.start > opinion.start:
        return False
    first = clause.targets[0].start if clause.targets else -1
    return negation.cue.kind == "doubt" or not negation.start < first < opinion.start


def _strength(clause: Clause, negations: list[Term]) -> Strength:
    strength: Strength = "normal"
    for term in clause.terms:
        if term.cue.strength == "weak":
            return "weak"
        if term.cue.strength == "strong":
            # "don't really like" and "don't love" soften, while "not ... at all" does not.
            if negations and negations[0].end <= term.start and term.cue.kind != "total":
                return "weak"
            strength = "strong"
    return strength


def _judge_fact(fact: Clause, opinion: Attitude) -> None:
    """In "no stairs, which I hate" the opinion is of the whole fact, with its "no"."""
    if opinion.kind != "plain":
        fact.adopt(opinion._replace(sign=opinion.sign * fact.attitude.sign))


def _is_about_earlier(clause: Clause) -> bool:
    """Whether its subject is only a pronoun, as in "so that doesn't matter"."""
    first = clause.terms[0]
    pronoun = first.previous_word in ("that", "it", "this", "those", "these", "they")
    return pronoun and not (clause.targets or clause.unknown > 1 or "sentence" in clause.links)


def _dismiss_earlier(clauses: list[Clause], at: int) -> None:
    """Dismiss the last features that the sentence named, unless it gave an opinion of them."""
    for earlier in reversed(clauses[max(at - _LOOK_BACK, 0) : at]):
        if earlier.targets and earlier.attitude.kind == "plain":
            earlier.adopt(clauses[at].attitude)
        if "sentence" in earlier.links or (earlier.targets and not earlier.listed):
            return


def _speaks_for_earlier(clause: Clause) -> bool:
    """The last words of "A and B are bad", or of "as for A, I don't care"."""
    joined = clause.listed and clause.links != {"comma"}
    if clause.targets:
        return joined and clause.cues_trail and any(cue.role in OPINIONS for cue in clause.cues)
    if joined and _has_subject(clause):
        return clause.attitude.kind in ("importance", "indifference")
    last = clause.terms[-1]
    ends_there = last.role not in ("word", "all", "any") and last.cue.kind != "idiom"
    return ends_there and clause.links <= {"comma", "subject", "and"} and clause.links != {"and"}


def _has_subject(clause: Clause) -> bool:
    """Whether it speaks of a feature, or of some thing that the schema lacks."""
    return bool(clause.targets) or clause.terms[0].is_unknown


def _share_backward(clauses: list[Clause], at: int) -> None:
    ends_a_list = _has_subject(clauses[at])

    def is_bare(clause: Clause) -> bool:
        specific = any(target.specific for target in clause.targets) and not ends_a_list
        contrasted = clause.links & {"rival", "despite", "other", "except"}
        spoken_for = clause.explicit or clause.has("is") or clause.option != clauses[at].option
        # An item that the schema lacks doesn't end a list.
        item = clause.targets or (ends_a_list and clause.listed and len(clause.terms) < 3)
        return bool(item) and not (specific or contrasted or spoken_for)

    first = at
    while first and (first == at or clauses[first].listed) and is_bare(clauses[first - 1]):
        first -= 1
    # Where an earlier opinion also claims the list, the last comma parts the two.
    if first and clauses[first].listed and not clauses[first - 1].cues_trail:
        commas = [n for n in range(first, at + 1) if "comma" in clauses[n].links]
        if commas and clauses[first - 1].targets:
            first = commas[-1]
    for earlier in clauses[first:at]:
        earlier.adopt(clauses[at].attitude)


def _list_conjunctions(clauses: list[Clause]) -> list[str]:
    """For each clause from the last, the "and" or "or" that ends the list it stands in."""
    conjunctions, conjunction = [], ""
    for clause in reversed(clauses):
        if clause.cues or not clause.listed:
            conjunction = ""
        elif clause.links != {"comma"}:
            conjunction = "or" if "or" in clause.links else "and"
        conjunctions.append(conjunction)
    return conjunctions


def _from_context(previous: Clause, clause: Clause, conjunction: str) -> Attitude | None:
    """The attitude that a clause takes from what comes before it, if any."""
    before, own = previous.attitude, clause.attitude
    if "other" in clause.links and own.kind == "plain":
        return Attitude("plain", -own.sign, "weak")
    if clause.explicit:
        return Attitude("indifference") if _denies_importance(previous, clause) else None
    if "except" in clause.links:
        if before.kind == "indifference":
            return Attitude("importance")
        return Attitude("wish", -before.sign)
    if "rival" in clause.links:
        return Attitude("plain", -1) if clause.links & {"stop", "but"} else _to_rival(previous)
    if previous.explicit and clause.listed and _continues(previous, clause, conjunction):
        return before if own.strength == "normal" else before._replace(strength=own.strength)
    return None


def _denies_importance(previous: Clause, clause: Clause) -> bool:
    """The last words of "I care about rent, not size" or of "rent matters, size doesn't"."""
    return (
        previous.attitude.kind in ("importance", "indifference")
        and clause.attitude[:2] == ("plain", -1)
        and not clause.option
        and ("stop" not in clause.links or clause.terms[0].word == "neither")
        and all(cue.word not in ("no", "non", "without") for cue in clause.cues)
        and all(
            term.role == "feature" and not (term.specific or term.info.boolean)
            for term in clause.targets
        )
    )


def _to_rival(previous: Clause) -> Attitude:
    """The attitude to B in "A over B"."""
    before = previous.attitude
    if before.kind in ("importance", "indifference"):
        return Attitude("importance", 1, "weak")
    if "rival" in previous.links:
        return before  # "A over B over C"
    if before.kind == "wish" and before.sign < 0 and not previous.has("not"):
        return before._replace(strength="weak")  # "I hate A more than B"
    return Attitude("plain", -before.sign)


def _continues(previous: Clause, clause: Clause, conjunction: str) -> bool:
    """Whether a clause is one more item under the opinion before it."""
    if previous.cues_trail or previous.terms[-1].role == "not":
        return False
    if conjunction == "or":
        return True
    if any(term.role == "is" or term.previous_word in ("just", "only") for term in clause.terms):
        return False
    # With no verb over it, the "no" of "no stairs and cheap" stays with its own word.
    if previous.attitude.kind == "plain" or (
        previous.cues and previous.cues[-1].role in ("not", "too")
    ):
        both = previous.targets and clause.targets
        return bool(conjunction and both) and are_alternatives(
            previous.targets[-1], clause.targets[0]
        )
    # Across a lone comma, "I hate stairs, cheap please" starts afresh.
    specific = any(target.specific for target in clause.targets)
    return bool(conjunction or (previous.targets and not (specific and previous.cues)))
