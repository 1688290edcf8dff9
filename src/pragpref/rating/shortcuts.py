"""Phrases that give the winner away, and that the reasons show to be no part of why it won.

A sign-off that one model adds to its answers is such a shortcut: heads would learn it in place of
any quality. A phrase that does decide votes, such as a refusal, changes what raters write. So one
that goes with winning, but with nothing in the reasons, is left out of the texts.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import expit
from scipy.stats import hypergeom

from pragpref.rating.measures import length
from pragpref.rating.votes import Corpus, Votes

Phrase = tuple[str, ...]

_TOKEN = re.compile(r"\w+|[^\w\s]")
_MOST_VOTES = 2_000
_MOST_PHRASES = 30
# A candidate is on one side only of this share of the votes, and that side wins or loses this
# often, and by this many standard errors more than its length explains.
_COMMON = 0.02
_ONE_SIDED = 0.85
_BEYOND_LENGTH = 3.5
_FEWEST_TEXTS, _FEWEST_VOTES = 15, 30
# A phrase grows by the next token while this share of its uses have that token.
_SAME_NEXT = 0.6
# A phrase is kept on slight evidence that raters respond to it, since losing a real cue does harm.
_SIGNIFICANT = 0.05


def find_shortcuts(corpus: Corpus, votes: Votes, reasons: Sequence[str | None]) -> list[str]:
    """The shortcuts among the votes that have a reason, each as its tokens with spaces between.

    Args:
        corpus: The texts.
        votes: The pairs.
        reasons: One for each choice.
    """
    rows = [row for row, choice in enumerate(votes.choices) if reasons[choice]]
    rows = rows[:: max(1, -(-len(rows) // _MOST_VOTES))]
    pairs = list(zip(votes.winners[rows].tolist(), votes.losers[rows].tolist(), strict=True))
    words = [set(_tokens(reasons[choice] or "")) for choice in votes.choices[rows]]
    texts = {at: corpus.texts[at] for pair in pairs for at in pair}
    found = []
    for _ in range(_MOST_PHRASES):
        tokens = {at: _tokens(text) for at, text in texts.items()}
        if not (seed := _most_telling(pairs, texts, tokens)):
            break
        phrase = " ".join(_grown(seed, tokens.values()))
        rest = dict(zip(texts, without([phrase], texts.values()), strict=True))
        differs = [(rest[won] == texts[won]) != (rest[lost] == texts[lost]) for won, lost in pairs]
        if not _changes_reasons(differs, words):
            found.append(phrase)
        texts = rest  # Either way, the search goes on without it.
    return found


def without(shortcuts: Sequence[str], texts: Iterable[str]) -> list[str]:
    """The texts with these phrases taken out, whatever their case and spacing."""
    if not shortcuts:
        return list(texts)
    forms = (r"\s*".join(map(_whole, phrase.split())) for phrase in shortcuts)
    pattern = re.compile(rf"\s?(?:{'|'.join(forms)})", re.IGNORECASE)
    return [pattern.sub("", text).strip() or text for text in texts]


def _whole(token: str) -> str:
    return rf"\b{token}\b" if token.isalnum() else re.escape(token)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _most_telling(
    pairs: list[tuple[int, int]], texts: dict[int, str], tokens: dict[int, list[str]]
) -> Phrase | None:
    """The token or two that best tell the winner, by a score test against length alone."""
    if len(texts) < _FEWEST_TEXTS:
        return None
    leads = np.array([length(texts[won]) - length(texts[lost]) for won, lost in pairs])
    slope = min(np.linspace(-4, 4, 81), key=lambda b: np.logaddexp(0, -b * leads).sum())
    held: dict[int, set[Phrase]] = {
        at: {*zip(own, strict=True), *pairwise(own)} for at, own in tokens.items()
    }
    spread = Counter(phrase for phrases in held.values() for phrase in phrases)
    common = {phrase for phrase, count in spread.items() if count >= _FEWEST_TEXTS}
    sides: dict[Phrase, list[tuple[int, float]]] = {phrase: [] for phrase in sorted(common)}
    for (won, lost), chance in zip(pairs, expit(slope * leads).tolist(), strict=True):
        for phrase in (held[won] ^ held[lost]) & common:
            sides[phrase].append((1 if phrase in held[won] else -1, chance))
    scores = {}
    for phrase, seen in sides.items():
        if len(seen) >= max(_COMMON * len(pairs), _FEWEST_VOTES):
            sign, chances = np.array(seen).T
            if abs(sign.mean()) >= 2 * _ONE_SIDED - 1:
                scores[phrase] = abs(sign @ (1 - chances)) / np.sqrt(chances @ (1 - chances) + 1e-9)
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _BEYOND_LENGTH else None


def _grown(seed: Phrase, texts: Iterable[list[str]]) -> Phrase:
    """The longest phrase that most uses of the seed are part of, within its sentence."""
    size = len(seed)
    uses = [
        (own, at)
        for own in texts
        for at, token in enumerate(own)
        if token == seed[0] and tuple(own[at : at + size]) == seed
    ]

    def usual(offset: int) -> str | None:
        beside = Counter(own[at + offset] for own, at in uses if 0 <= at + offset < len(own))
        return next((t for t, n in beside.most_common(1) if n >= _SAME_NEXT * len(uses)), None)

    phrase, first = list(seed), 0
    while token := usual(len(phrase)):
        phrase.append(token)
    while token := usual(first - 1):
        phrase.insert(0, token)
        first -= 1
    # The stop before it ends the text's own last sentence.
    return tuple(phrase[1:] if phrase[1:] and phrase[0] in ".!?" else phrase)


def _changes_reasons(differs: list[bool], words: list[set[str]]) -> bool:
    """Whether any word is commoner in the reasons of the votes where one side has the phrase.

    It is Fisher's exact test for each word, with Bonferroni's correction.
    """
    overall = Counter(word for own in words for word in own)
    inside = Counter(word for own, flag in zip(words, differs, strict=True) if flag for word in own)
    tested = [word for word, count in inside.items() if count > 2]
    counts, totals = ([each[word] for word in tested] for each in (inside, overall))
    chances = hypergeom.sf(np.subtract(counts, 1), len(words), totals, sum(differs))
    return bool(tested) and chances.min() * len(tested) < _SIGNIFICANT
