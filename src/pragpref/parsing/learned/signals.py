"""What the trainable layer sees: the taggers' and the lexicon's readings, and the context."""

import re
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from pragpref.core.parse import Mention, Stance
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.learned.evidence import Evidence, Inputs, Signals
from pragpref.parsing.learned.leads import Leads
from pragpref.parsing.learned.likeness import LIKENESS
from pragpref.parsing.learned.naming import inside, named_signals, understanding
from pragpref.parsing.learned.stances import BY_WORDING, SIGNALS
from pragpref.parsing.learned.tagger import SIGNS
from pragpref.parsing.learned.taggers import Taggers
from pragpref.parsing.learned.tagging import SCORES, Tagging
from pragpref.parsing.learned.wording import reword
from pragpref.parsing.lexicon.reader import Span

_BREAK = re.compile(
    r"[.!?;,:](?!\S)|[\n。！？；，、]|(?<!\S)(?=(?:and|but|plus|because|und|aber|pero|et|mais)\s)",
    re.IGNORECASE,
)
# The log-odds that a unit of similarity, and the choice, each give to a category's value.
_BY_SIMILARITY, _BY_LEAD = 15.0, 1.5
# The share of the focus that is spread over all clauses, so that training can move it.
_SPREAD = 0.1
_DIRECTIONS: tuple[Stance, ...] = ("more", "less")


class TaggedSignals(Signals):
    def __init__(self, schema: Schema, taggers: Taggers) -> None:
        super().__init__(schema)
        assert self._lexicon  # Only a later copy goes without.
        self._tagging = Tagging(schema, taggers, self._lexicon.is_foreign)

    @torch.no_grad()
    def gather(self, queries: Sequence[Query]) -> Evidence:
        texts = [reword(query) for query in queries]
        tags = self._tagging.tag(each.text for each in texts)
        clauses, counts, vectors, signals, mentions, values = [], [], [], [], [], []
        for query, text in zip(queries, texts, strict=True):
            tagged, spans = tags[text.text], _clauses(query.text)
            places = torch.tensor([*text.origins, -1])[tagged.starts]
            membership = _membership(spans, places)
            focus = membership @ tagged.attention.T + 1e-6
            focus /= focus.sum(0)
            parts = [query.text[start:end].strip() for start, end in spans]
            found = self._lexicon.read_query(query) if self._lexicon else []
            columns, liked = self._context(query, found, tagged.values)
            columns |= named_signals(self._schema.names, found, parts, focus)
            # Bounded, so that the lexicon can always overrule them, and on the others' scale.
            columns |= dict(zip(SCORES, 3 * (tagged.scores / 6).tanh(), strict=True))
            alike = torch.zeros(len(LIKENESS)) if tagged.likeness is None else tagged.likeness
            columns |= dict(zip(LIKENESS, alike, strict=True))
            columns["unsure"] = torch.tensor(float(tagged.likeness is not None))
            columns["one"], columns["foreign"] = torch.tensor([1.0, tagged.foreign])
            columns["tagged, foreign"] = tagged.foreign * columns["tagged"]
            columns["features"] = torch.tensor(len(self._schema.names)).clamp(3, 12).log()
            columns["focus"] = ((1 - _SPREAD) * focus + _SPREAD / len(spans)).log()
            understood = on_names = torch.zeros(())
            if self._lexicon and not tagged.foreign:
                naming, unknown = self._lexicon.spans(query.text)
                understood = understanding(spans, unknown) @ focus
                on_names = tagged.attention @ inside(places, naming).float() * bool(found)
            columns["on_other_names"] = (1 - columns["named"]) * on_names
            columns |= {f"{name}, understood": understood * columns[name] for name in BY_WORDING}
            signals.append(torch.stack(torch.broadcast_tensors(*map(columns.get, SIGNALS)), -1))
            vectors.append(normalize(membership @ tagged.tokens, dim=-1))
            clauses += parts
            counts.append(len(parts))
            mentions.append(found)
            values.append(liked)
        owners = torch.repeat_interleave(torch.tensor(counts))
        inputs = Inputs(len(queries), owners, torch.cat(vectors), torch.cat(signals))
        return Evidence(inputs, clauses, mentions, values)

    def value(self, feature: Feature, stance: Stance, evidence: Evidence, clause: int) -> str:
        return evidence.values[int(evidence.inputs.owners[clause])][feature.name, stance]

    def _context(
        self, query: Query, found: list[Mention], likeness: dict[int, Tensor]
    ) -> tuple[dict[str, Tensor], dict[tuple[str, Stance], str]]:
        """The signals from the options, and each category's likeliest value under each stance."""
        leads, features = Leads(query), self._schema.features
        lead = [0.0 if each.values else leads.of(each) for each in features]
        sure, liked = [1.0] * len(features), dict[tuple[str, Stance], str]()
        for column, similarity in likeness.items():
            feature = features[column]
            scores = _BY_SIMILARITY * similarity
            if named := [
                each.value for each in found if each.feature == feature.name and each.value
            ]:
                scores[feature.values.index(named[0])] += _BY_SIMILARITY
            each_lead = torch.tensor([leads.of(feature, value) for value in feature.values])
            chances = scores.softmax(0)
            lead[column], sure[column] = float(chances @ each_lead), float(chances.max())
            for stance in _DIRECTIONS:
                best = (scores + _BY_LEAD * SIGNS[stance] * each_lead).argmax()
                liked[feature.name, stance] = feature.values[best]
        signals = {"lead": torch.tensor(lead), "sure_of_value": torch.tensor(sure)}
        return signals | {"lead_of_referent": signals["lead"] * leads.refers}, liked


def _clauses(text: str) -> list[Span]:
    """The parts of a text between punctuation and conjunctions. There is at least one."""
    breaks = list(_BREAK.finditer(text))
    starts, ends = [0, *(each.end() for each in breaks)], [*(b.start() for b in breaks), len(text)]
    spans = [(a, b) for a, b in zip(starts, ends, strict=True) if re.search(r"\w", text[a:b])]
    return spans or [(0, len(text))]


def _membership(clauses: Sequence[Span], places: Tensor) -> Tensor:
    """[clauses, tokens]: which clause has each token."""
    if len(clauses) == 1:
        return torch.ones(1, len(places))
    first, last = torch.tensor(clauses).T[..., None]
    return ((places >= first) & (places < last)).float()
