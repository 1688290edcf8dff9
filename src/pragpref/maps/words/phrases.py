"""Spans that belong together: a kind with what narrows it, and a list of kinds."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from pragpref.maps.language.terms import any_of, term
from pragpref.maps.words import cues
from pragpref.maps.words.lexicon import KIND, QUALITY
from pragpref.maps.words.spans import PLAIN, UNKNOWN, WORD, Span, merged
from pragpref.maps.words.tags import TagWords
from pragpref.maps.words.text import squashed

# What comes next is a place, or something that a kind of place has.
_BEFORE_AN_OBJECT = re.compile(
    r"(\b(near|in|on|at|by|of)|@KIND( that| which)? (with|mit|for|has|have|(serve|sell|offer)s?))"
    r"( the| an?)?$"
)
_CONJUNCTIONS = {"and": "and", "und": "and", "or": "or", "oder": "or"}

_HAVING = {"with", "have", "has", "sell", "sells", "selling", "offer", "offers", "for", "mit"}
_NEARNESS = {"near", "nearby", "close", "within", "next"}
_LONGEST_LIST = 12
_TWO_ENDS = {"between", "apart", "zwischen", "auseinander"}


def with_modifiers(spans: list[Span], tags: TagWords, learnt: Collection[str]) -> list[Span]:
    """A word that the map's tags apply to a kind is a quality of it: "underground parking".

    Any other word that narrows a kind is no longer plain, unless the parser has `learnt` it.
    """
    done = _with_narrowing_words(spans, learnt)
    for at, span in enumerate(done):
        is_loose = span.type in (WORD, UNKNOWN, KIND) or cues.is_content_word(span.text)
        for kind in _modified_by(done, at) if is_loose else ():
            # "Banks with a cash machine" have `atm=yes`.
            nouns = span.conditions[0].strings[1:] if len(span.conditions) == 1 else []
            words = [squashed(each) for each in (span.text, *nouns)]
            if condition := tags.narrowing(words, kind.conditions):
                key = (condition.strings or condition.terms[0].strings)[0]
                done[at] = replace(span, type=QUALITY, conditions=(condition,), key=key)
                break
    return done


def _with_narrowing_words(spans: list[Span], learnt: Collection[str]) -> list[Span]:
    """Plain words that narrow a kind, or are the object of "in" or "with", become unknown ones."""
    words = [span.text if span.type == PLAIN else f"@{span.type}" for span in spans]
    in_cues = {at for cue in cues.cues_in(words) for at in cue.positions}
    done = list(spans)
    for at, span in enumerate(spans):
        if span.type != PLAIN or at in in_cues or span.text in learnt:
            continue
        is_before_kind = any(s.type == KIND and not s.opens_clause for s in spans[at + 1 : at + 2])
        may_be_place = span.text not in cues.neutral_words(cues.AFTER_A_PREPOSITION)
        before = " ".join(words[:at])
        is_object = may_be_place and not span.opens_clause and _BEFORE_AN_OBJECT.search(before)
        is_neutral = span.text in cues.neutral_words(cues.BEFORE_A_KIND)
        if (is_before_kind or is_object) and not is_neutral:
            done[at] = replace(span, type=WORD, text=span.written)
    return done


def with_lists(spans: list[Span]) -> list[Span]:
    """ "Pubs, bars and cafés" and "vegan or vegetarian" are one span each."""
    has_two_ends = any(span.text in _TWO_ENDS for span in spans)
    return spans if has_two_ends else merged(spans, _listed, range(_LONGEST_LIST, 2, -1))


def _listed(run: list[Span]) -> Span | None:
    """None if it is no list, or one that the language can't say: a group holds single tags."""
    head, members = _CONJUNCTIONS.get(run[-2].text), [*run[:-2], run[-1]]
    if not head or not all(each.opens_clause for each in members[1:-1]):
        return None
    first, last = members[0], members[-1]
    if any(each.type != first.type or len(each.conditions) != 1 for each in members):
        return None
    # "Vegan and organic" is one place's two qualities, but "Greek and Thai" is two questions.
    is_alternative = head == "or" or first.key == last.key
    if first.type != KIND and not (first.type == QUALITY and is_alternative):
        return None
    conditions = [each.conditions[0] for each in members]
    tags = [tag for each in conditions for tag in (each.terms if each.head == head else [each])]
    if any(tag.head != "keyval" for tag in tags):
        return None
    text = f" {head} ".join(each.text for each in members)
    group = term("and", *tags) if head == "and" else any_of(dict.fromkeys(tags))
    return replace(first, last=last.last, conditions=(group,), text=text, is_any=last.is_any)


def _modified_by(spans: list[Span], at: int) -> Iterator[Span]:
    """The kinds that the span at this position may narrow: the next one, or the one before."""
    span, after = spans[at], spans[at + 1 :]
    following = next((each for each in after if each.type != QUALITY), None)
    if following and following.type == KIND and not following.opens_clause:
        yield following
    earlier = next((each for each in reversed(spans[:at]) if each.type == KIND), None)
    if not earlier or span.opens_clause:
        return
    is_had = any(each.text in _HAVING for each in spans[max(at - 2, 0) : at])
    is_nearby = bool(after) and after[0].text in _NEARNESS
    if span.type != KIND or earlier is spans[at - 1] or (is_had and not is_nearby):
        yield earlier
