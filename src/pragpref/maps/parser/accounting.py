"""Checking that a parse accounts for every content word, since else it answers another question."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from pragpref.maps.language.terms import Term, keyval
from pragpref.maps.language.tokens import class_of, value_of
from pragpref.maps.parser.generator import plain_words
from pragpref.maps.parser.parts import QUESTION_WORDS
from pragpref.maps.parser.reading import NOT_UNDERSTOOD, Unanswerable
from pragpref.maps.words.amounts import NUMBER
from pragpref.maps.words.cues import NOTHING, OPINION, cues_in
from pragpref.maps.words.lexicon import KEY, KIND, QUALITY
from pragpref.maps.words.masking import Masked, is_placeholder
from pragpref.maps.words.spans import AREA, NAME, PLAIN, UNKNOWN, WORD, Span

ONE_AT_A_TIME = "Ask about these kinds of place one at a time."

_NEGATIONS = {"not", "without", "except", "excluding", "non", "no", "t", "outside"}
_NEGATIONS |= {"nicht", "ohne", "ausser", "ausserhalb", "kein", "keine", "keinen"}
_FIRST_PERSON = {"i", "im", "my", "we", "our", "ich", "wir", "mein", "meine", "unser"}
_JOINING = {"and", "or", "plus", "versus", "vs", "well", "und", "oder", "sowie"}
_MODALS = {"can", "could", "may", "do", "kann", "darf", "konnen", "durfen"}
_GIVING_REASON = {"because", "since", "so", "weil"}
_LISTED = re.compile(
    r"(?=(@(?:KIND|NAME|AREA)\d) (?:and|or|und|oder) (@(?:KIND|NAME|AREA)\d)"
    r"|(@QUALITY\d) (?:or|oder) (@QUALITY\d))"
)
# One query can't compare a kind with part of it: "are all pubs X?", "how many, and which are X?"
_WHOLE_AND_PART = re.compile(
    r"^(are|is|do|does|sind|haben) (all|both|every|each|alle|beide) "
    r"|@KIND\d.* (and|und) (which|how|what|welche|wie) .*@QUALITY"
)
_NO_LISTING = re.compile(r"\b(many|viele)\b|@KEY\d (of|for|von|vom|des) (?!the |all )")
_CONTAINING = re.compile(
    r"(@(?:KIND|NAME)\d) (?:that |which |die )?(?:with|have|has|mit|haben|hat) "
    r"(?:an? |any |ein\w* )?(@KIND\d)"
)
_NEARNESS = re.compile(r"near|close|walk|next|around|vicinity|distance|@DISTANCE|nah|umgebung")


def left_out(question: Masked, tokens: Sequence[str]) -> tuple[str, ...]:
    """The words that the parse may do without: opinions, and what is said in an aside.

    Raises:
        Unanswerable: It leaves out a word that matters, or joins words that don't belong together.
    """
    used = {value_of(token) for token in tokens if is_placeholder(token)}
    filled = question.filled(tokens)
    asides = _asides(question, used)
    _check_structure(question, tokens, used)
    words, ignored = [word for word, _ in question.pieces], []
    for at, (word, span) in enumerate(question.pieces):
        if span.type == PLAIN or word in used or _is_implied(span, filled):
            continue
        # In "I'm in Vaduz, what is nearest to the castle?" the town narrows nothing.
        is_placed = span.type not in (AREA, NAME) or "around" in tokens or "dist" in tokens
        if at not in asides or span.type == QUALITY or not is_placed:
            raise _unaccounted(span)
        ignored.append(span.text)
    features, cues = _features(filled), cues_in(words)
    # The network joins two places by "nearest" when it knows no other link between them.
    is_taught = any(word[0] != "@" and word not in plain_words() for word in question.words)
    is_invented = "nearest" in features and all("nearest" not in cue.needs for cue in cues)
    if is_invented and not is_taught and "dist" not in features:
        raise Unanswerable(NOT_UNDERSTOOD)
    for cue in cues:
        if features.isdisjoint(cue.needs):
            said = " ".join(question.pieces[at][1].written for at in cue.positions)
            if cue.needs != (OPINION,) and not asides.issuperset(cue.positions):
                if _NEGATIONS.intersection(words[at] for at in cue.positions):
                    cause = "The map can be asked what places have and where they are"
                    raise Unanswerable(f"{cause}, but not what they lack.")
                cause = "that is not a question that the map can answer"
                raise Unanswerable(f"With “{said}”, {cause}.")
            ignored.append(said)
    return tuple(ignored)


def _features(filled: Sequence[str]) -> set[str]:
    """What the cues can need: a parse's tokens, their classes, `length` and `nearest`."""
    found = {NOTHING, *filled, *map(class_of, filled)}
    if "dist" in found and "for" not in found:
        found.add("length")
    if ("maxdist", "topx") in pairwise(map(class_of, filled)):
        found.add("nearest")
    # A distance's two ends have qtypes that ask nothing.
    return found - {"latlong"} if "dist" in found else found


def _is_implied(span: Span, filled: Sequence[str]) -> bool:
    """Whether the parse says it anyway, as `shop=books` says "shop" and `phone` says "by phone"."""
    if span.type in (KEY, QUALITY) and f"key:{span.key}" in filled:
        return True
    tags = [value_of(token).partition("=") for token in filled if class_of(token) == "tag"]
    said = {keyval(key, each) for key, _, value in tags for each in (value, "*")}

    def is_said(condition: Term) -> bool:
        return condition in said or any(each in said for each in condition.terms)

    return bool(span.conditions) and all(map(is_said, span.conditions))


def _unaccounted(span: Span) -> Unanswerable:
    if span.type in (WORD, UNKNOWN):
        return Unanswerable(f"“{span.text}” is neither a name on this map nor a kind of place.")
    cause = f"It is not clear what “{span.text}” has to do with the rest."
    return Unanswerable(f"{cause} Try a simpler question.")


def _asides(question: Masked, used: set[str]) -> set[int]:
    """The positions in clauses that are about the speaker, or that come before the question."""
    words = [word for word, _ in question.pieces]
    subject = next((at for at, word in enumerate(words) if word in used), 0)
    opening = min((at for at in range(subject) if words[at] in QUESTION_WORDS - {"is"}), default=0)
    breaks = (
        span.opens_clause or word in _GIVING_REASON or at == opening
        for at, (word, span) in enumerate(question.pieces)
    )
    clauses: dict[int, list[int]] = {}
    for at, number in enumerate(accumulate(map(int, breaks))):
        clauses.setdefault(number, []).append(at)
    asides: set[int] = set()
    for positions in clauses.values():
        said = {words[at] for at in positions}
        is_personal = said & _FIRST_PERSON and not said & (QUESTION_WORDS - {"is", "are"})
        is_personal = is_personal and words[positions[0]] not in _MODALS  # "Can I smoke in any…"
        is_greeting = positions[-1] < opening and question.pieces[opening][1].opens_clause
        if not said & used and (is_personal or is_greeting):
            asides.update(positions)
    return asides


def _check_structure(question: Masked, tokens: Sequence[str], used: set[str]) -> None:
    spans, text = question.spans, " ".join(question.words)
    tags = [value_of(each) for each in tokens if is_placeholder(each) and class_of(each) == "tag"]
    if tokens[0] != "dist" and len(set(tags)) < len(tags):
        raise Unanswerable(NOT_UNDERSTOOD)
    # Only "what cuisines are there?" is about every place that has some key.
    is_listing = "nodup" in tokens and not _NO_LISTING.search(text)
    if not is_listing and any(spans[each].type == KEY for each in tags):
        raise Unanswerable("It is not clear which place is meant. Give its name as the map has it.")
    if _WHOLE_AND_PART.search(" ".join(word for word, _ in question.pieces)):
        raise Unanswerable("Ask how many there are, and then how many of them are so.")
    for outer, inner in _CONTAINING.findall(text):
        inside = {value_of(tag) for head, tag in pairwise(tokens) if head == "area"}
        is_near = "around" in tokens and _NEARNESS.search(text) and inner not in inside
        is_named = spans[outer].type == NAME and "around" not in tokens  # A park may hold one.
        if used >= {outer, inner} and (is_near or is_named):
            continue
        if used & {outer, inner} and spans[outer].conditions != (keyval("shop", "*"),):
            raise Unanswerable(
                f"The map doesn't link “{spans[inner].text}” to “{spans[outer].text}”. "
                "Ask what is near one such place, by its name."
            )
    for (left, first), (right, second) in pairwise(question.pieces):
        is_compound = first.type == second.type == KIND and not second.opens_clause
        if is_compound and used >= {left, right}:
            raise Unanswerable(f"“{first.text} {second.text}” is no kind of place on this map.")
        is_address = {first.type, second.type} == {NUMBER, NAME} and not second.opens_clause
        if is_address and not {"least", "nearest"} & _features(tokens):
            raise Unanswerable(f"“{first.text} {second.text}” is no name on this map.")
    _check_groups(question, tokens)


def _check_groups(question: Masked, tokens: Sequence[str]) -> None:
    """Kinds that are listed together must be in one `or` or `and`, and no others."""
    groups = []
    for tags, (closing, *_) in pairwise(list(run) for _, run in groupby(tokens, class_of)):
        members = [each for each in tags if class_of(each) == "tag"]
        if closing == ")":  # A group's members must be single tags, but a church, say, is two.
            is_sound = all(len(question.filled([each])) == 1 for each in members)
            groups.append(set(map(value_of, members)))
        else:  # No place is both a pub and a bank, or both Italian and French.
            held = [question.spans[value_of(each)] for each in members if is_placeholder(each)]
            sorts = [KIND if s.type == KIND else s.key for s in held if s.type in (KIND, QUALITY)]
            is_sound = len(set(sorts)) == len(sorts) or len({s.conditions for s in held}) == 1
        if not is_sound:
            raise Unanswerable(ONE_AT_A_TIME)
    for group in groups:
        positions = [at for at, (word, _) in enumerate(question.pieces) if word in group]
        for left, right in pairwise(positions):
            between = question.pieces[left + 1 : right + 1]
            if not any(word in _JOINING or span.opens_clause for word, span in between):
                raise Unanswerable(NOT_UNDERSTOOD)
    for pair in _LISTED.findall(" ".join(question.words)):
        if tokens[0] != "dist" and not any(group >= set(filter(None, pair)) for group in groups):
            raise Unanswerable(ONE_AT_A_TIME)
