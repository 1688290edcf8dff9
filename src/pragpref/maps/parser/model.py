"""The network with its vocabularies: a distribution over the valid queries for a question."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor

from pragpref.maps.language.tokens import END, NO_QUERY, START, class_of, transitions
from pragpref.maps.parser.network import Network
from pragpref.maps.words.masking import Masked, is_placeholder

# The centre of "the nearest pub", which no map knows.
HERE = "tag:position=mine"
MAX_TOKENS = 40

_PADDING, _UNSEEN = "<padding>", "<unseen>"
# What a target's tag becomes when the vocabulary lacks it. It matches nothing.
_UNSEEN_TAG = "tag:unseen=unseen"
_NEVER = -1e9
_SEARCHED_AT_ONCE = 128


class Example(NamedTuple):
    question: Masked
    tokens: Sequence[str]


class Hypothesis(NamedTuple):
    tokens: tuple[str, ...]
    log_prob: float


class Model(torch.nn.Module):
    """Only the tokens that the grammar allows get any probability, in training and in search.

    Attributes:
        words: The numbers of the words that it reads.
        tokens: The numbers of the tokens that it emits.
        seen: Digests of the questions that users trained it on.
    """

    def __init__(
        self, words: Iterable[str], tokens: Iterable[str], width: int, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.words = _numbered([_PADDING, _UNSEEN, *words])
        self.tokens = _numbered([END, _UNSEEN_TAG, *tokens])
        self.seen: set[int] = set()
        self.network = Network(len(self.words), len(self.tokens), width, dropout)
        states, classes = _numbered([START, *transitions()]), list(map(class_of, self.tokens))
        moves = [transitions()[state] for state in states]
        # By state and token, the next state, or -1.
        self._next = torch.tensor([[states.get(m.get(c, ""), -1) for c in classes] for m in moves])
        self._literal = torch.tensor([not is_placeholder(token) for token in self.tokens])
        self.eval()

    def grown(self, words: Iterable[str], tokens: Iterable[str]) -> Self:
        """A copy that also has these words and tokens. A new token starts out unlikely."""
        with torch.random.fork_rng():
            torch.manual_seed(0)
            grown = type(self)([*self.words, *words], [*self.tokens, *tokens], self.network.width)
        grown.seen = set(self.seen)
        with torch.no_grad():
            grown.network.output.bias.fill_(-3)
            for new, old in zip(grown.parameters(), self.parameters(), strict=True):
                new[: len(old)] = old
        return grown

    def can_emit(self, tokens: Iterable[str]) -> bool:
        return all(token in self.tokens for token in tokens)

    def log_probs(self, examples: Sequence[Example]) -> Tensor:
        """[examples, tokens]: each token's log-probability, and 0 past the end."""
        words, usable = self._inputs([each.question for each in examples])
        unseen = self.tokens[_UNSEEN_TAG]
        targets = _padded([[self.tokens.get(t, unseen) for t in each.tokens] for each in examples])
        encoded, state = self.network.encode(words)
        logits, _ = self.network.decode(encoded, targets.roll(1, 1), state)  # END stands first.
        states = [targets.new_zeros(len(targets))]
        for column in targets.T[:-1]:
            states.append(self._next[states[-1], column])
        allowed = (self._next >= 0)[torch.stack(states, 1)] & usable[:, None]
        log_probs = logits.masked_fill(~allowed, _NEVER).log_softmax(-1)
        return log_probs.gather(2, targets[..., None])[..., 0]

    def parses(self, questions: Sequence[Masked], beam: int = 1) -> list[tuple[str, ...]]:
        """The likeliest query that `search` finds for each question."""
        beams = self.search(questions, beam, 1.0)
        return [each[0].tokens if each else (NO_QUERY, END) for each in beams]

    def search(
        self, questions: Sequence[Masked], beam: int, spread: float = -_NEVER / 2
    ) -> list[list[Hypothesis]]:
        """Each question's likeliest queries, in order, by beam search.

        It waits for no query whose log-probability is more than `spread` below the best one's.
        """
        starts = range(0, len(questions), _SEARCHED_AT_ONCE)
        batches = (questions[start : start + _SEARCHED_AT_ONCE] for start in starts)
        return [found for batch in batches for found in self._search(batch, beam, spread)]

    @torch.inference_mode()
    def _search(
        self, questions: Sequence[Masked], beam: int, spread: float
    ) -> list[list[Hypothesis]]:
        words, usable = self._inputs(questions)
        encoded, (hidden, cell) = self.network.encode(words)
        count, size = usable.shape
        scores, rows = torch.zeros(count, 1), torch.arange(count)[:, None]
        states = torch.zeros(count, dtype=torch.long)
        paths = torch.zeros(count, 1, dtype=torch.long)
        for _ in range(MAX_TOKENS):
            logits, (hidden, cell) = self.network.decode(encoded, paths[:, -1:], (hidden, cell))
            allowed = (self._next[states] >= 0).view(count, -1, size) & usable[:, None]
            steps = logits.view_as(allowed).masked_fill(~allowed, _NEVER)
            steps = steps.log_softmax(-1).masked_fill(~allowed, _NEVER)
            width = scores.shape[1]
            scores, kept = (scores[..., None] + steps).flatten(1).topk(min(beam, width * size))
            parents, tokens = (kept // size + rows * width).flatten(), (kept % size).flatten()
            hidden, cell = hidden[:, parents], cell[:, parents]
            states = self._next[states[parents], tokens]
            paths = torch.cat([paths[parents], tokens[:, None]], 1)
            if ((tokens == 0) | (scores < scores[:, :1] - spread).flatten()).all():
                break
        names = list(self.tokens)
        beams = zip(paths[:, 1:].view(*scores.shape, -1).tolist(), scores.tolist(), strict=True)
        return [
            [
                Hypothesis(tuple(names[token] for token in path[: path.index(0) + 1]), score)
                for path, score in zip(own_paths, own_scores, strict=True)
                if path[-1] == 0 and score > max(own_scores[0] - spread, _NEVER / 2)
            ]
            for own_paths, own_scores in beams
        ]

    def _inputs(self, questions: Sequence[Masked]) -> tuple[Tensor, Tensor]:
        """The words, and [questions, tokens]: all but the placeholders that a question lacks."""
        unseen = self.words[_UNSEEN]
        words = _padded(
            [[self.words.get(w, unseen) for w in each.words or [""]] for each in questions]
        )
        usable = self._literal.repeat(len(questions), 1)
        for row, question in enumerate(questions):
            usable[row, [self.tokens[t] for t in question.fills if t in self.tokens]] = True
        return words, usable


def _numbered(items: Iterable[str]) -> dict[str, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _padded(rows: list[list[int]]) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [0] * (longest - len(row)) for row in rows])
