"""Which direction a clause gives in context, and when it is not sure enough to give one.

The words come first. The usual direction reads praise and complaint, and the options tell which of
them a description is about. Neither overrules a wish that is stated outright.
"""

from functools import cached_property

from pragpref.core.parse import Stance
from pragpref.core.query import Query
from pragpref.parsing.lexicon.clauses import NO_CLAUSE, Clause, are_alternatives
from pragpref.parsing.lexicon.features import DESCRIBED, RELATED, STATED
from pragpref.parsing.lexicon.options import advantage
from pragpref.parsing.lexicon.phrasing import (
    DEFINITE,
    MOST_UNKNOWN,
    has_stray_cue,
    is_clear_opinion,
    is_complaint,
    is_incidental,
    is_kind,
    is_lack,
    is_loose,
    is_near_opinion,
    is_only_cited,
    is_plenty,
    is_quality_judged,
    is_refused,
    is_unbroken,
    is_welcomed,
)
from pragpref.parsing.lexicon.stances import STANCES, literal_stance
from pragpref.parsing.lexicon.terms import Term

_SIGNS = {"more": 1, "less": -1}
_DENIED_VERBS = frozenset({"isnt", "arent", "wasnt", "werent", "doesnt", "hasnt"})
_OPINIONS = ("wish", "judgement", "importance", "tolerance", "needless")
# With more than this in all, a text tells a story, and most of its facts are not requests.
_STORY = 4
# No clause that can be followed has more terms, and testing one would take quadratic time.
_LONGEST_CLAUSE = 60


class Directions:
    """The stances of one query's terms. `used_choice` tells whether any depended on the choice."""

    def __init__(self, query: Query, clauses: list[Clause]) -> None:
        self._query, self._clauses = query, clauses
        unknown = options = 0
        for clause in clauses:
            unknown += clause.unknown
            options += clause.option is not None
        self._is_story = unknown > _STORY
        # Whether the whole text is a list of requests, with no story and no talk of options.
        self._is_terse = not (unknown or options)
        self._before = self._after = NO_CLAUSE
        self.used_choice = False

    def stance(self, term: Term, at: int) -> Stance | None:
        """What is wanted of a term in the clause at `at`, or None if it is no mention after all."""
        clauses, clause = self._clauses, self._clauses[at]
        self._before = clauses[at - 1] if at else NO_CLAUSE
        self._after = clauses[at + 1] if at + 1 < len(clauses) else NO_CLAUSE
        meaning = term.meaning
        if meaning.rank == DESCRIBED and is_incidental(term, clause) and not self._names_features:
            return None
        if len(clause.terms) > _LONGEST_CLAUSE:
            return "matters"
        if term.amount and term.direction and not term.amount.bound:
            # Neither "$500 less" nor "$500 is too much" names a target.
            term.amount = None if term.comparative or clause.has("too") else term.amount
        stance = literal_stance(term, clause)
        if clause.attitude.kind == "concession" and self._is_fault_of_kind(term, clause):
            return STANCES[meaning.info.better]
        if stance == "indifferent":
            return None if _is_excepted(clause, self._after) else stance
        if clause.attitude.kind == "concession" or term.midrange:
            return stance
        return STANCES[self._direction(term, clause, _SIGNS.get(stance, 0))]

    def _direction(self, term: Term, clause: Clause, literal: int) -> int:
        """The direction to give, where the words at face value give `literal`."""
        meaning, info = term.meaning, term.info
        if meaning.complaint:
            return info.better
        if len(clause.targets) > 1 and is_complaint(clause):
            return 0
        if info.declared and self._is_verdict(term, clause):
            return info.better
        if not (info.graded or info.boolean or meaning.value):
            return self._of_category(term, clause)
        if info.graded and not (term.direction or meaning.value):
            return self._of_bare_number(term, clause, literal)
        if info.boolean and is_quality_judged(term, clause):
            return info.better
        return literal if literal and self._is_sure(term, clause, literal) else 0

    def _is_verdict(self, term: Term, clause: Clause) -> bool:
        """Whether it praises or faults an option, either of which asks for the usual direction."""
        if not clause.option or is_only_cited(clause):
            return False
        # With a known pick, the chosen option's faults and a rival's merits were only conceded.
        outright = clause.attitude.kind != "plain" or clause.option.chosen is not None
        return not (outright and term.direction * clause.attitude.sign == -term.info.better)

    def _is_fault_of_kind(self, term: Term, clause: Clause) -> bool:
        """Whether it is a complaint like "Dell is heavy", from someone who took no Dell anyway."""
        subject = clause.targets[0]
        if clause.cues or term.direction * term.info.better >= 0 or not is_kind(subject):
            return False
        return clause.describes and self._is_unqualified and self._of_chosen(subject) <= 0

    def _of_category(self, term: Term, clause: Clause) -> int:
        """In "I like A's colour" the value is the one that A has."""
        kind, sign, _ = clause.attitude
        option = clause.option.option if clause.option else None
        if option is None or kind not in ("wish", "judgement") or is_only_cited(clause):
            return 0
        feature = term.info.feature
        values = [feature.find_value(str(each.get(feature.name))) for each in self._query.options]
        if len(set(values)) < 2 or not any(values[option : option + 1]):
            return 0
        term.set_meanings((term.meaning._replace(value=values[option]),))
        return sign

    def _of_bare_number(self, term: Term, clause: Clause, literal: int) -> int:
        """The direction for a number that is named with no "more" or "less"."""
        usual, (kind, sign, _) = term.info.better, clause.attitude
        graded = (term.amount and term.amount.bound) or any(
            cue.role in ("too", "enough") for cue in clause.cues
        )
        if not (graded or term.amount) and is_only_cited(clause):
            return 0
        if clause.option and not graded:
            # "B's size is wrong" and "B is 3 kg" point at a value that only the options give.
            if kind in ("wish", "judgement"):
                held = sign * advantage(self._query, term, clause.option.option)
                if term.info.declared or not held:
                    return usual
                return held if held * usual >= 0 or term.info.matter_of_taste else 0
            if kind == "plain" and clause.option.chosen is not None:
                if clause.cues and not term.amount:
                    held = sign  # "B has no storage"
                else:
                    held = self._of_chosen(term) if term.amount else 0
                return held if held * usual >= 0 and term.meaning.rank != DESCRIBED else 0
        if not (graded or term.amount):
            # "Stairs are bad" is about having them, and "parking is bad" about its quality.
            counted = term.info.feature.name.endswith("s") and term.word.endswith("s")
            counted = counted and clause.cues_trail and not usual
            definite = term.previous_word in DEFINITE
            if (kind == "judgement" and not counted) or (kind == "wish" and definite):
                if usual < 0 and is_welcomed(term, clause):
                    return 0
                said = term.meaning.rank != DESCRIBED or kind == "judgement"
                return usual if said and is_near_opinion(term, clause, 1) else 0
            if kind == "wish" and sign * usual < 0 and (clause.unknown or usual > 0):
                return 0
            if kind == "plain" and literal < 0 <= usual and is_lack(term, clause):
                return 1 if self._is_sure(term, clause, 1) else 0
        return literal if literal and self._is_sure(term, clause, literal) else 0

    def _is_sure(self, term: Term, clause: Clause, direction: int) -> bool:
        """Whether the words can be taken to ask for this direction, and not its opposite."""
        meaning, info = term.meaning, term.info
        # "Less noise" is more of `noise_damping`, and of a `quietness` that is described by it.
        borrowed = meaning.rank == DESCRIBED or (info.inverted and meaning.rank != STATED)
        if borrowed and not (meaning.value or meaning.direction):
            plain = clause.attitude.kind == "plain" and not clause.unknown
            return info.boolean and direction > 0 and plain
        if borrowed and info.declared and direction != info.better:
            return False
        vague = meaning.partial and info.boolean and not info.group
        if vague and not (self._is_terse or (clause.option and clause.unknown <= 1)):
            return False
        if term.previous_word == "own" or (
            clause.cues and (is_plenty(clause) or has_stray_cue(term, clause))
        ):
            return False
        before, after = self._before, self._after
        if meaning.value and (_contrasts(before, clause) or _contrasts(clause, after)):
            return True
        if direction == info.better and (term.direction or not meaning.value):
            return not (clause.unknown and is_loose(term, clause))
        if clause.attitude.kind in _OPINIONS:
            inherited = info.declared and not (clause.cues or self._is_terse)
            needs_firm = self._is_story and not info.group
            if needs_firm and ("if" in clause.links or not is_unbroken(term, clause)):
                return False
            return not inherited and is_clear_opinion(term, clause)
        if direction < 0 and not clause.option and is_refused(term, clause, self._query.text):
            return self._of_chosen(term) <= 0
        if self._remarks_on_kind(before, clause) or self._remarks_on_kind(clause, after):
            return False
        return self._is_clear_fact(term, clause, direction)

    def _is_clear_fact(self, term: Term, clause: Clause, direction: int) -> bool:
        """Words with no opinion ask for something, praise the chosen option or fault another."""
        info, option = term.info, clause.option
        if not clause.cues and _retracts(self._after):
            return False
        # What follows from a reason is a request: "I draw, so a big screen".
        concluded = "so" in clause.links and not (clause.describes or option)
        if (clause.is_merit or concluded) and not (info.better or clause.unknown):
            return True
        if option:
            if info.better or option.chosen is None or clause.unknown > MOST_UNKNOWN:
                return False
            return self._of_chosen(term) != -direction
        if "other" in clause.links and not (info.better or clause.unknown > 1):
            return True  # "the other flat has no lift", which is reversed already
        if info.group:
            return clause.unknown <= 1 or (
                clause.unknown <= MOST_UNKNOWN and self._of_chosen(term) == direction
            )
        if self._is_story or (
            "subject" in clause.links and len(clause.cues) == 1 and not term.amount
        ):
            return False
        stated = (term.meaning.rank == STATED and term.specific) or "if" in clause.links
        stated |= bool(term.amount and term.amount.bound)
        if info.graded and stated and not info.declared:
            return clause.unknown <= (0 if info.better else 1) or self._of_chosen(term) == direction
        if info.declared or clause.unknown or (info.better and not self._is_terse):
            return False
        # A bare description is of whichever option it fits. Of a rejected one, it is no wish.
        if fit := self._of_chosen(term):
            return fit == direction
        if clause.describes:
            # With nothing to tell which option "it" is, only "it has a lift" is likely praise.
            return info.boolean and direction > 0
        return self._is_terse

    def _of_chosen(self, term: Term) -> int:
        self.used_choice = True
        return advantage(self._query, term, self._query.chosen)

    @cached_property
    def _names_features(self) -> bool:
        """Whether the text calls a feature by its name, and so is talk of features."""
        return any(term.meaning.rank <= RELATED for each in self._clauses for term in each.targets)

    @cached_property
    def _is_unqualified(self) -> bool:
        """Whether no "but", and no opinion such as "that's fine", may excuse a fault."""
        return not any(
            clause.links & {"but", "despite"} or (clause.cues and not clause.targets)
            for clause in self._clauses
        )

    def _remarks_on_kind(self, first: Clause, second: Clause) -> bool:
        """Whether they are halves of "Dell is too heavy" or "Dell isn't light": no requests."""
        if first.cues or not (first.targets and second.cues and is_kind(first.targets[-1])):
            return False
        cue, opening = second.cues[0], second.terms[0]
        # Punctuation or the lack of a verb makes two requests: "Dell not too heavy".
        between = self._query.text[first.terms[-1].end : opening.start]
        linked = opening.role in ("is", "too") or cue.word in _DENIED_VERBS
        parted = not linked or any(mark in between for mark in ".!;\n")
        return second.links == {"stop"} and cue.role in ("not", "too") and not parted


def _is_excepted(clause: Clause, after: Clause) -> bool:
    """Whether it is like "any colour" before "but red", and so dismisses nothing."""
    single = len(clause.targets) == len(after.targets) == 1
    return single and "except" in after.links and clause.targets[0].info is after.targets[0].info


def _contrasts(first: Clause, second: Clause) -> bool:
    """Whether a bare value is followed by the denial of another: "red, not blue"."""
    bare = len(first.terms) == len(first.targets) == 1
    denies = second.attitude[:2] == ("plain", -1) and bool(second.targets) and not second.option
    return bare and denies and are_alternatives(first.targets[0], second.targets[0])


def _retracts(clause: Clause) -> bool:
    """Whether it turns on the clause before it: "leather? no", "red, never again"."""
    return clause.attitude.sign < 0 and clause.listed and not (clause.targets or clause.option)
