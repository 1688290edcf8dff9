"""What people wrote, coded by feature, beside what their choices show."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np
import polars as pl

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.importances import feature_importance
from pragpref.rewards.analysis.segments import PERSON, ModelSource, Segment, load_model, segments
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import cites_features

# A feature or an exclusive group, and one of its values or None for the whole.
Topic = tuple[str, str | None]
CODES = ("cited", "more", "less", "dismissed")


def open_ends(model: ModelSource, *, by: str | None = None) -> pl.DataFrame:
    """For each feature, the shares of people whose reasons cite it, want it or dismiss it.

    A person counts once, however often they say it, and by their survey weight.

    Args:
        model: A model, or its file.
        by: A fact, for everyone and then each of its segments.

    Returns:
        A row per feature, and after it one per value that anyone named: `feature`, `value`, the
        feature's `importance` in the choices, and the shares who `cited` it as mattering, who want
        `more` or `less` of it, and who `dismissed` it. They are shares of the `writers`, the people
        who gave any reason. Segments add `segment` and `people`.

    Raises:
        InputError: The model can't be read, has no parsed reasons, or has no fact `by`.
    """
    model = load_model(model)
    if by == PERSON:
        raise InputError("the open ends are coded for everyone or by a fact, and not by person")
    if not has_mentions(model):
        raise InputError("the model has no parsed reasons to code")
    importances = feature_importance(model, by, intervals=False)
    return beside_importance(coded(segments(model, by)), importances)


def has_mentions(model: RewardModel) -> bool:
    """Whether anyone's reason names a feature."""
    return any(map(cites_features, model.choices))


def coded(groups: Sequence[Segment]) -> pl.DataFrame:
    """`open_ends` without the importances, for these segments."""
    model = groups[0].model
    topics: dict[Topic, Topic] = {}
    for name, feature, columns in model.encoding.attributes:
        for value in dict.fromkeys([None, *columns]):
            topics[(name, value) if feature or not value else (value, None)] = name, value
    said = {
        person: _codes(own, topics, model.schema.names)
        for person, own in model.answers.items()
        if any(choice.mentions is not None or choice.mask is not None for choice in own)
    }
    named = {topic for own in said.values() for topic, _ in own}
    rows = [topic for topic in topics.values() if topic[1] is None or topic in named]
    tables = []
    for group in groups:
        writers = {p: model.population_weight(p) for p in group.model.people if p in said}
        totals: dict[tuple[Topic, str], float] = defaultdict(float)
        for person, weight in writers.items():
            for key in said[person]:
                totals[key] += weight
        everyone = sum(writers.values()) or np.nan
        shares = {code: np.array([totals[row, code] for row in rows]) / everyone for code in CODES}
        labels = {"feature": [name for name, _ in rows], "value": [value for _, value in rows]}
        tables.append({**labels, **shares, "writers": len(writers)})
    return frames.by_segment(groups, tables)


def beside_importance(codes: pl.DataFrame, importances: pl.DataFrame) -> pl.DataFrame:
    """The coded table, with each feature's importance on its own row."""
    keys = [key for key in ("segment", "feature") if key in codes]
    joined = codes.join(importances[[*keys, "importance"]], keys, "left", maintain_order="left")
    own = pl.when(pl.col("value").is_null()).then("importance")
    return joined.select(pl.exclude("importance", *CODES, "writers"), own, *CODES, "writers")


def _codes(
    answers: Sequence[Choice], topics: dict[Topic, Topic], names: Sequence[str]
) -> set[tuple[Topic, str]]:
    """All that one person said. To name a value is to cite its feature too, in no direction."""
    codes = set()
    for choice in answers:
        stances = [(each.feature, each.value, each.stance) for each in choice.mentions or ()]
        stances += [(name, None, "matters") for name in compress(names, choice.mask or ())]
        for name, value, stance in stances:
            topic = topics.get((name, value)) or topics[name, None]
            if stance == "indifferent":
                codes.add((topic, "dismissed"))
            else:
                codes |= {(topic, "cited"), ((topic[0], None), "cited"), (topic, stance)}
    return codes
