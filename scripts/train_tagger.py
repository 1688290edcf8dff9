"""Train one of the learned backend's packaged taggers on the model-written reasons.

`python -m scripts.train_tagger english|multilingual EPOCHS` goes on from the packaged weights, or
with `--fresh` from the pretrained encoder. An epoch takes ten minutes or so on one core. Run
`python -m scripts.calibrate_learned` after it.
"""

import argparse
import random
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss
from torch.nn.functional import cross_entropy, normalize, pad
from torch.nn.utils.rnn import pad_sequence

from benchmarks.reasons.marked import Marked
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.encoder import Encoder
from pragpref.parsing.learned.storage import TAGGERS
from pragpref.parsing.learned.tag_head import SIGNS, Phrases, TagHead, type_of
from pragpref.parsing.learned.tagger_file import ENCODERS, load_tagger, with_tagger
from pragpref.parsing.learned.tagger_inputs import describe, domain_of, label_of, reword
from scripts.corpus import accounts, corpus, plain_reasons
from scripts.layers import UpperLayers
from scripts.reviews import reviews
from scripts.text_ratings import text_ratings

FIRST_TUNED_LAYER = {"english": 0, "multilingual": 8}
LAYER_RATE, HEAD_RATE = 1e-4, 1.5e-3
# Tuning makes an encoder forget words of other fields. Keeping only this share of its change reads
# those better, and the trained ones as well.
CHANGE_KEPT = 0.85
PLAIN_TEXTS, ACCOUNT_TEXTS = 2, 7
TEXT_RATINGS, REVIEWS = 90, 160
ENGLISH_KEPT = 0.4  # For the multilingual tagger, which never has to read English.
SENTENCES_PER_STEP = 32
# The shares of features that lose their description, their `better` or their place in a step.
# The words about a feature that is left out are a hard negative for its neighbours.
BARE, NO_BETTER, LEFT_OUT = 0.2, 0.5, 0.2
NO_PICK, NO_DOMAIN = 0.15, 0.15
# Each step adds this many features of other schemas, unless one is this close to one of its own.
DISTRACTORS, TOO_CLOSE = 8, 0.4
_KINDS = {"more": 0, "less": 0, "matters": 1, "indifferent": 2}
_STRENGTHS = ("normal", "weak", "strong")


class Step:
    """Some sentences about one schema, after the frozen lower layers, and their labels.

    Without `has_stances`, the marks tell only which features are spoken of.
    """

    def __init__(
        self, schema: Schema, rows: list[Marked], lower: Encoder, has_stances: bool = True
    ) -> None:
        self.has_stances = has_stances
        features, rng = schema.features, random.Random(schema.name)
        picks = [None if rng.random() < NO_PICK else 0 for _ in rows]
        texts = [
            reword(Query(r.text, chosen=p), schema.name) for r, p in zip(rows, picks, strict=True)
        ]
        phrases = [*describe(schema), *map(label_of, features), domain_of(schema), "options"]
        encoded = lower.tokens([*(each.text for each in texts), *phrases])
        states = [torch.from_numpy(each.vectors).half() for each in encoded]
        self.sentences, self.phrases = states[: len(rows)], states[len(rows) :]
        self.types = torch.tensor([type_of(each) for each in features])
        self.better = torch.tensor([SIGNS.get(each.better, 0.0) for each in features])
        self.kinds, self.strengths = torch.full((2, len(rows), len(features)), -1)
        self.more = torch.zeros(len(rows), len(features))
        starts = [torch.from_numpy(each.spans[:, 1] - 1) for each in encoded[: len(rows)]]
        starts = pad_sequence(starts, batch_first=True, padding_value=-1)
        self.words, self.spans = starts >= 0, torch.zeros(*starts.shape, len(features))
        for number, (row, text) in enumerate(zip(rows, texts, strict=True)):
            # Last the first mark with a direction, which is the feature's stance.
            for mark in sorted(row.marks, key=lambda each: (-_KINDS[each.stance], -each.start)):
                column = schema.names.index(mark.feature)
                first, last = (bisect_left(text.origins, at) for at in (mark.start, mark.end))
                self.spans[number, (starts[number] >= first) & (starts[number] < last), column] = 1
                self.kinds[number, column] = _KINDS[mark.stance]
                self.strengths[number, column] = _STRENGTHS.index(mark.strength)
                self.more[number, column] = 0.5 if mark.source == "@" else mark.stance == "more"

    def loss(self, upper: UpperLayers, head: TagHead, recent: deque[Tensor]) -> Tensor:
        """The loss on a random variant of the schema. `recent` has other steps' features."""
        count, chances = len(self.types), torch.rand(3, len(self.types))
        kept = ((chances[0] > LEFT_OUT) | (chances[0] == chances[0].max())).nonzero()[:, 0]
        phrases = [self.phrases[f + count * bool(chances[1, f] < BARE)] for f in kept.tolist()]
        domain = self.phrases[-1 if random.random() < NO_DOMAIN else -2]
        *encoded, domain = upper([*self.sentences, *phrases, domain])
        sentences, own = encoded[: len(self.sentences)], encoded[len(self.sentences) :]
        others = list(_distractors(own, recent))
        recent.extend(each.detach().clone() for each in own)

        def columns(values: Tensor, filler: int = 0) -> Tensor:
            return pad(values[..., kept], (0, len(others)), value=filler)

        better = columns(self.better)
        shown = columns(self.better * (chances[2] > NO_BETTER))
        targets = head.targets(Phrases.of(own + others), domain, columns(self.types), shown)
        tags = head(Phrases.of(sentences), targets)
        spans, kinds = columns(self.spans), columns(self.kinds, -1)
        right = torch.cat([1 - spans.amax(-1, keepdim=True), spans], dim=-1)
        by_token = -(right * tags.tokens).sum(-1) / right.sum(-1)
        said, directed = kinds >= 0, kinds == 0
        strengths = pad(tags.strength[said], (1, 0)), columns(self.strengths)[said]
        usual = binary_loss(targets.usual, (better + 1) / 2, reduction="none")[better != 0]
        losses = [
            binary_loss(tags.mentioned, said.float(), reduction="sum"),
            cross_entropy(tags.kinds[said], kinds[said], reduction="sum"),
            2
            * binary_loss(tags.direction[directed], columns(self.more)[directed], reduction="sum"),
            0.5 * cross_entropy(*strengths, reduction="sum"),
            0.5 * usual.sum(),
        ]
        losses = losses if self.has_stances else losses[:1]
        return 1.5 * by_token[self.words].mean() + sum(losses) / len(sentences)


def _distractors(own: list[Tensor], recent: deque[Tensor]) -> Iterator[Tensor]:
    topics = normalize(torch.stack([each.detach().mean(0) for each in own]), dim=-1)
    for other in random.sample(recent, min(DISTRACTORS, len(recent))):
        if (topics @ normalize(other.mean(0), dim=0)).max() < TOO_CLOSE:
            yield other


def steps_of(language: str, seed: int) -> Iterator[Step]:
    """One epoch's steps. Each seed fills the templates anew."""
    lower = replace(ENCODERS[language], layers=FIRST_TUNED_LAYER[language], quantized=True)
    domains = [*corpus()[0], *text_ratings(TEXT_RATINGS, seed)]
    languages = {row.language for _, rows in domains for row in rows}
    languages = {"en"} if language == "english" else languages
    for schema, written in domains:
        rows = [row for row in written if row.language in languages]
        if language != "english":
            rows = [r for r in rows if r.language != "en" or random.random() < ENGLISH_KEPT]
        rows += plain_reasons(schema, PLAIN_TEXTS)
        rows += accounts(schema, ACCOUNT_TEXTS, languages, seed)
        random.shuffle(rows)
        parts = max(round(len(rows) / SENTENCES_PER_STEP), 1)
        yield from (Step(schema, rows[part::parts], lower) for part in range(parts))
    yield from (Step(*each, lower, has_stances=False) for each in reviews(REVIEWS, seed))


def train(upper: UpperLayers, head: TagHead, language: str, seeds: range) -> None:
    """One epoch for each seed. The rates rise for the first twentieth, and then fall to 0."""
    slow = [*upper.weights.values(), *head.topic.parameters()]
    fast = [each for each in head.parameters() if all(each is not other for other in slow)]
    optimiser = torch.optim.AdamW([{"params": slow}, {"params": fast}], fused=True)
    recent: deque[Tensor] = deque(maxlen=300)
    for epoch, seed in enumerate(seeds):
        steps = list(steps_of(language, seed))
        random.shuffle(steps)
        for number, step in enumerate(steps, start=1):
            done = (epoch + number / len(steps)) / len(seeds)
            for group, rate in zip(optimiser.param_groups, (LAYER_RATE, HEAD_RATE), strict=True):
                group["lr"] = rate * min(20 * done, 1 - done)
            optimiser.zero_grad()
            step.loss(upper, head, recent).backward()
            torch.nn.utils.clip_grad_norm_(slow + fast, 5.0)
            optimiser.step()


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("language", choices=ENCODERS)
    flags.add_argument("epochs", type=int)
    flags.add_argument("--fresh", action="store_true")
    flags.add_argument("--seed", type=int, default=0)
    given = flags.parse_args()
    torch.manual_seed(given.seed)
    random.seed(given.seed)
    language, file = given.language, TAGGERS.read_bytes()
    encoder, head = (ENCODERS[language], TagHead()) if given.fresh else load_tagger(file, language)
    upper = UpperLayers(encoder, FIRST_TUNED_LAYER[language])
    train(upper, head.requires_grad_(), language, range(given.seed, given.seed + given.epochs))
    pretrained = UpperLayers(ENCODERS[language], FIRST_TUNED_LAYER[language]).weights
    tuned = {name: pretrained[name].lerp(each, CHANGE_KEPT) for name, each in upper.weights.items()}
    weights = {name: each.detach() for name, each in (tuned | head.state_dict()).items()}
    # The file is read anew, since the other tagger may have been trained meanwhile.
    TAGGERS.write_bytes(with_tagger(TAGGERS.read_bytes(), language, weights))


if __name__ == "__main__":
    main()
