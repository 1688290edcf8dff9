"""The common phrases in reasons that no feature explains."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pragpref.parsing.lexicon.english import GENERIC
from pragpref.parsing.lexicon.features import feature_infos
from pragpref.parsing.lexicon.measures import UNITS
from pragpref.parsing.lexicon.vocabulary import Vocabulary
from pragpref.parsing.lexicon.words import name_words, plain, stem
from pragpref.parsing.parser import Parser

_LONGEST_PHRASE = 3
_EMPTY = GENERIC.union(UNITS)
# A word is left out when one longer phrase accounts for this share of its texts.
_COVERED = 0.7

Stems = tuple[str, ...]


class Gap(NamedTuple):
    """A phrase, the number of texts that use it unexplained, and one of them."""

    phrase: str
    texts: int
    example: str


def find_gaps(texts: Iterable[str], parser: Parser, top: int = 20) -> list[Gap]:
    """The phrases that most often lie outside every mention, commonest first.

    Each is a feature or a synonym that the schema may lack. Texts that fail to parse are skipped.

    Args:
        texts: People's reasons.
        parser: What finds the mentions.
        top: The most phrases to give.

    Returns:
        Each phrase, with how many texts use it and one of them.

    Raises:
        RunStopped: The backend can parse nothing.
    """
    repeats = Counter(texts)
    vocabulary = Vocabulary(parser.schema, feature_infos(parser.schema))
    subject = set(map(stem, name_words(parser.schema.name)))
    counts: Counter[Stems] = Counter()
    examples: dict[Stems, tuple[str, str]] = {}
    for (text, times), parse in zip(repeats.items(), parser.stream(repeats), strict=True):
        if parse.status == "ok":
            # Otherwise a quote can span unknown words, which the vocabulary tells apart.
            quoted = parse.mentions if parser.backend.reads_whole_quotes else []
            quotes = [mention.quote for mention in quoted if mention.quote]
            for stems, phrase in dict(_phrases(_unexplained(text, quotes, vocabulary))).items():
                if not subject.issuperset(stems):
                    counts[stems] += times
                    examples.setdefault(stems, (phrase, text))
    ranked = sorted(_most_telling(counts), key=lambda stems: (-counts[stems], stems))
    return [Gap(examples[stems][0], counts[stems], examples[stems][1]) for stems in ranked[:top]]


def _unexplained(text: str, quotes: list[str], vocabulary: Vocabulary) -> Iterator[list[str]]:
    """Runs of adjacent words that are in no quote, and are neither schema nor grammar."""
    for quote in quotes:
        text = text.replace(quote, ".")
    run: list[str] = []
    end = 0
    for term in vocabulary.scan(text):
        word = text[term.start : term.end]
        if term.role == "word" and not term.meanings and len(word) > 1 and word[0].isalpha():
            if text[end : term.start].strip(" -"):
                yield run
                run = []
            run.append(word.lower())
            end = term.end
    yield run


def _phrases(runs: Iterable[list[str]]) -> Iterator[tuple[Stems, str]]:
    for run in runs:
        stems = tuple(stem(plain(word)) for word in run)
        for start in range(len(run)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(run)) + 1):
                if not _EMPTY.issuperset(run[start:end]):
                    yield stems[start:end], " ".join(run[start:end])


def _most_telling(counts: Counter[Stems]) -> set[Stems]:
    """Keep either a phrase or its parts: "customer service", or else "customer" and "service"."""
    kept = set(counts)
    for stems, count in counts.items():
        parts = [part for part in (stems[:-1], stems[1:]) if part in counts]
        covered = [part for part in parts if count >= _COVERED * counts[part]]
        if count == 1 and any(counts[part] > 1 for part in parts):
            kept.discard(stems)
        elif covered:
            kept.difference_update(covered)
        elif parts:
            kept.discard(stems)
    return kept
