"""Train the learned backend's packaged taggers on the model-written reasons.

`python -m scripts.distil_taggers` takes about half an hour on one core. Run
`python -m scripts.calibrate_learned` after it.
"""

import random
from bisect import bisect_left

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss
from torch.nn.functional import cross_entropy

from benchmarks.reasons.marked import Marked
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.learned.encoder import ENGLISH, Encoder, Packing, load_encoder
from pragpref.parsing.learned.storage import TAGGERS
from pragpref.parsing.learned.tagger import SIGNS, TYPES, Features, Tagger, Tags
from pragpref.parsing.learned.taggers import pack, pretrained
from pragpref.parsing.learned.wording import describe, label_of, reword
from scripts.corpus import corpus, plain_reasons

LAYER_RATE, HEAD_RATE = 1e-4, 1.5e-3
MULTILINGUAL_EPOCHS, ENGLISH_EPOCHS = 3, 2
PLAIN_TEXTS = 3
# The shares of features that lose their description, their `better` or their place in a step, and
# of texts whose pick is unknown.
BARE, NO_BETTER, LEFT_OUT, NO_PICK = 0.12, 0.6, 0.08, 0.15
_KINDS = {"more": 0, "less": 0, "matters": 1, "indifferent": 2}


class Case:
    """One schema's texts, after the frozen lower layers, and their targets."""

    def __init__(self, schema: Schema, rows: list[Marked], encoder: Encoder) -> None:
        self.rows, features, rng = rows, schema.features, random.Random(schema.name)
        picks = [None if rng.random() < NO_PICK else 0 for _ in rows]
        texts = [reword(Query(row.text, chosen=p)) for row, p in zip(rows, picks, strict=True)]
        phrases = [*map(describe, features), *map(label_of, features)]
        windows = [encoder.windows(each)[0] for each in (*(t.text for t in texts), *phrases)]
        states = [each.half() for each in encoder.states(windows)]
        self.texts, self.phrases = states[: len(rows)], states[len(rows) :]
        self.types = torch.tensor([TYPES.index(each.type) for each in features])
        self.better = torch.tensor([SIGNS.get(each.better, 0.0) for each in features])
        self.kinds = torch.full((len(rows), len(features)), -1)
        self.more = torch.zeros(len(rows), len(features))
        spans = []
        for number, (row, text, window) in enumerate(zip(rows, texts, windows, strict=False)):
            starts = torch.tensor(window.starts)
            spans.append(torch.zeros(len(starts), len(features)))
            # Last the first mark with a direction, which is the feature's stance.
            for mark in sorted(row.marks, key=lambda each: (-_KINDS[each.stance], -each.start)):
                column = schema.names.index(mark.feature)
                first, last = (bisect_left(text.origins, at) for at in (mark.start, mark.end))
                spans[-1][(starts >= first) & (starts < last), column] = 1
                self.kinds[number, column] = _KINDS[mark.stance]
                self.more[number, column] = 0.5 if mark.source == "@" else mark.stance == "more"
        self.spans = torch.cat(spans)
        self.words = torch.cat([torch.tensor(each.starts) >= 0 for each in windows[: len(rows)]])

    def tags(self, tagger: Tagger, kept: Tensor, bare: Tensor, better: Tensor) -> Tags:
        phrases = [self.phrases[f + len(self.types) * bool(bare[f])] for f in kept.tolist()]
        lengths = [len(each) for each in (*self.texts, *phrases)]
        tokens, packing = torch.cat([*self.texts, *phrases]).float(), Packing(lengths)
        for layer in tagger.upper:
            tokens = layer(tokens, packing)
        count = len(self.texts)
        features = Features(packing.mean(tokens)[count:], self.types[kept], better[kept])
        return tagger(tokens[: sum(lengths[:count])], Packing(lengths[:count]), features)

    def loss(self, tagger: Tagger) -> Tensor:
        chances = torch.rand(3, len(self.types))
        kept = ((chances[0] > LEFT_OUT) | (chances[0] == chances[0].max())).nonzero()[:, 0]
        tags = self.tags(tagger, kept, chances[1] < BARE, self.better * (chances[2] > NO_BETTER))
        spans, kinds, better = self.spans[:, kept], self.kinds[:, kept], self.better[kept]
        targets = torch.cat([1 - spans.amax(1, keepdim=True), spans], dim=1)
        by_token = -(targets * tags.tokens).sum(1) / targets.sum(1)
        said, directed = kinds >= 0, kinds == 0
        losses = [
            binary_loss(tags.mentioned, said.float(), reduction="sum"),
            cross_entropy(tags.kinds[said], kinds[said], reduction="sum"),
            binary_loss(tags.direction[directed], self.more[:, kept][directed], reduction="sum"),
            0.5 * binary_loss(tags.usual, (better + 1) / 2, reduction="none")[better != 0].sum(),
        ]
        return 1.5 * by_token[self.words].mean() + sum(losses) / len(self.texts)


@torch.no_grad()
def validate(tagger: Tagger, cases: list[Case]) -> str:
    columns = []
    for case in cases:
        every = torch.arange(len(case.types))
        tags = case.tags(tagger, every, every < 0, case.better * (every % 2))
        english = torch.tensor([[row.language == "en"] for row in case.rows]).expand_as(case.kinds)
        found = [tags.mentioned, tags.kinds.argmax(-1), tags.direction]
        columns.append(torch.stack([*found, case.kinds, case.more, english]).flatten(1))
    mentioned, kind, direction, kinds, more, english = torch.cat(columns, dim=1)
    given, said, signed = mentioned > -0.5, kinds >= 0, (kinds == 0) & (more != 0.5)
    f1s = [
        2 * (given & said)[part].sum() / (given[part].sum() + said[part].sum())
        for part in (english == 1, english == 0)
    ]
    return (
        f"mention F1 {f1s[0]:.3f} in English and {f1s[1]:.3f} otherwise, "
        f"kinds {(kind == kinds)[said].float().mean():.3f}, "
        f"directions {((direction > 0) == more)[signed].float().mean():.3f}"
    )


def main() -> None:
    torch.manual_seed(0)
    taught, aside = corpus()
    taggers = pretrained()
    for tagger, epochs in zip(taggers, (MULTILINGUAL_EPOCHS, ENGLISH_EPOCHS), strict=True):
        cases = [case_for(tagger, s, rows + plain_reasons(s, PLAIN_TEXTS)) for s, rows in taught]
        train(tagger, cases, [case_for(tagger, *each) for each in aside], epochs)
        TAGGERS.write_bytes(pack(taggers))


def case_for(tagger: Tagger, schema: Schema, rows: list[Marked]) -> Case:
    if tagger.encoder is load_encoder(ENGLISH):
        rows = [row for row in rows if row.language in ("en", "plain")]
    return Case(schema, rows, tagger.encoder)


def train(tagger: Tagger, cases: list[Case], checks: list[Case], epochs: int) -> None:
    slow = [*tagger.upper.parameters(), *tagger.topic.parameters()]
    fast = [each for each in tagger.parameters() if all(each is not other for other in slow)]
    groups = [{"params": slow, "lr": LAYER_RATE}, {"params": fast, "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    steps = epochs * len(cases)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps)
    )
    for epoch in range(1, epochs + 1):
        for position in torch.randperm(len(cases)).tolist():
            optimiser.zero_grad()
            cases[position].loss(tagger).backward()
            torch.nn.utils.clip_grad_norm_(tagger.parameters(), 5.0)
            optimiser.step()
            schedule.step()
        print(f"Epoch {epoch}: {validate(tagger, checks)}", flush=True)


if __name__ == "__main__":
    main()
