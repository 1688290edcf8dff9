"""The words and phrases in reasons that could name a feature."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from pragpref.files.resources import DATA
from pragpref.parsing.lexicon.words import TOKEN, plain, stem

_SPEAKER = frozenset({"i", "im", "id", "ive", "we", "my", "our"})
_PICKING = re.compile(
    r"(?:cho+se|choosing|pick(?:ed|ing)?|select(?:ed)?|prefer(?:red)?|went with) (?:the|an?)$"
    r"|\b(?:first|second|other|both|either|neither|which|whichever|each|two|this)$"
)
# As in "response B" and "argument A1". "A" alone is more often the article.
_LABEL = re.compile(r"(?:b|(?:a )?[12])\b")
# Past these shares of its uses, a word is about the speaker, the options or the topic.
_SPEAKER_SHARE = 0.4
_OPTION_SHARE = 0.08
_TOPIC_SHARE = 0.5
# The options' noun is among this many of the commonest words.
_NOUN_RANK = 12
_SECOND_NOUN_SHARE = 0.3
# Two words are a phrase if this share of the rarer one's uses are beside the other.
_PHRASE_SHARE = 0.15
_FEWEST_USES = 3


@dataclass
class Term:
    """A word in all its inflections, or a phrase of two.

    Attributes:
        stems: One for each word.
        forms: How often each spelling occurs.
        reasons: The positions of the reasons that use it.
        head: For a phrase, the stem of the word that it says more about.
    """

    stems: tuple[str, ...]
    forms: Counter[str] = field(default_factory=Counter)
    reasons: set[int] = field(default_factory=set)
    head: str | None = None

    @property
    def text(self) -> str:
        return self.forms.most_common(1)[0][0]


@cache
def _filler() -> frozenset[str]:
    lines = (DATA / "discovery/filler.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(stem(word) for line in lines if line[:1] != "#" for word in line.split())


def find_terms(reasons: Sequence[str], topics: Sequence[str] = ()) -> tuple[list[Term], str | None]:
    """The terms, commonest first, and the noun that people use for an option, if there is one.

    Args:
        reasons: People's words.
        topics: For each reason, the texts that it judges. A word that is mostly taken from them
            is talk of the topic.
    """
    texts = [[plain(token) for token in TOKEN.findall(reason)] for reason in reasons]
    content, nouns = _content_words(texts, topics)
    counts = Counter(each for words in texts for each in map(stem, words))
    pairs = Counter(stems for words in texts for stems, _ in _pairs(words))
    terms: dict[tuple[str, ...], Term] = {}
    for stems, count in pairs.items():
        heads = [each for each in stems if each in content]
        if (
            heads
            and count >= _FEWEST_USES
            and all(each in content or each in nouns for each in stems)
        ):
            head = min(heads, key=counts.__getitem__)
            if count >= _PHRASE_SHARE * counts[head]:
                terms[stems] = Term(stems, head=head)
    for position, words in enumerate(texts):
        alone = set(range(len(words)))
        for stems, (first, last) in _pairs(words):
            if term := terms.get(stems):
                term.forms[" ".join(words[first : last + 1])] += 1
                term.reasons.add(position)
                alone -= {first, last}
        for word in (words[at] for at in sorted(alone) if stem(words[at]) in content):
            term = terms.setdefault((stem(word),), Term((stem(word),)))
            term.forms[word] += 1
            term.reasons.add(position)
    noun = next((w for words in texts for w in words if nouns and stem(w) == nouns[0]), None)
    return sorted(terms.values(), key=lambda term: (-len(term.reasons), term.stems)), noun


def _pairs(words: list[str]) -> Iterator[tuple[tuple[str, ...], tuple[int, int]]]:
    """Neighbouring words, with their places. "Size of the yard" is the pair "yard size"."""
    for at, pair in enumerate(pairwise(words)):
        yield tuple(map(stem, pair)), (at, at + 1)
        if words[at + 1 : at + 3] == ["of", "the"] and at + 3 < len(words):
            yield (stem(words[at + 3]), stem(words[at])), (at, at + 3)


def _content_words(texts: list[list[str]], topics: Sequence[str]) -> tuple[set[str], list[str]]:
    """The stems that may name a feature, and those that name the options, commonest first."""
    uses: Counter[str] = Counter()
    frames: dict[str, Counter[str]] = defaultdict(Counter)
    stems_in = cache(lambda topic: {stem(plain(token)) for token in TOKEN.findall(topic)})
    for position, words in enumerate(texts):
        topic = stems_in(topics[position]) if topics else ()
        for at, word in enumerate(words):
            if word.isalpha() and len(word) > 1 and (root := stem(word)) not in _filler():
                uses[root] += 1
                frames[root]["speaker"] += at > 0 and words[at - 1] in _SPEAKER
                frames[root]["option"] += bool(
                    _LABEL.match(" ".join(words[at + 1 : at + 3]))
                    or _PICKING.search(" ".join(words[max(at - 3, 0) : at]))
                )
                frames[root]["topic"] += root in topic

    def past(root: str, frame: str, share: float) -> bool:
        return frames[root][frame] >= max(share * uses[root], _FEWEST_USES)

    common = [root for root, _ in uses.most_common(_NOUN_RANK)]
    nouns = [root for root in common if past(root, "option", _OPTION_SHARE)]
    if nouns:  # People vary their noun, and the second is picked less often than it is described.
        least = _SECOND_NOUN_SHARE * frames[nouns[0]]["option"]
        nouns += [root for root in common if root not in nouns and frames[root]["option"] >= least]
    content = {
        root
        for root in uses.keys() - nouns
        if not past(root, "speaker", _SPEAKER_SHARE)
        and frames[root]["topic"] < max(_TOPIC_SHARE * uses[root], 2)
    }
    return content, nouns
