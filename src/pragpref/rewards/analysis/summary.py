"""A model at a glance, for the terminal."""

import math
from statistics import NormalDist
from typing import TypeVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pragpref.core.errors import counted
from pragpref.core.units import amount
from pragpref.core.weights import Tradeoff, Weight
from pragpref.rewards.analysis.diagnostics import careless_note, untested_features
from pragpref.rewards.model import RewardModel
from pragpref.rewards.readable import (
    MIN_SPEAKERS,
    Quotes,
    describe_weights,
    ideal_points,
    quotes,
    step_of,
)
from pragpref.rewards.samples import QUANTILES, PosteriorSamples

Result = TypeVar("Result", Weight, Tradeoff)

UNTRUSTED_NOTE = (
    "† Its ratings follow the reasons no better than length does, so its weight is no finding."
)
_PEOPLE_SHOWN = 5
_WEIGHTS_SHOWN = 30
_TRADEOFFS_SHOWN = 5
_QUOTES_SHOWN = 2


def summary(model: RewardModel, individuals: bool = False) -> RenderableType:
    """The overall weights and trade-offs, and each person's if there are only a few.

    Among more people, it quotes only words that several used, unless it may show `individuals`.
    """
    parts: list[RenderableType] = [plain_text(headline(model), "bold")]
    several, few = len(model.people) > 1, len(model.people) <= _PEOPLE_SHOWN
    for person in model.people if several and few else ():
        parts += _section(model, person, person or "(no name)", quotes(model.answers[person]))
    said = quotes(model.choices, 1 if few or individuals else MIN_SPEAKERS)
    parts += _section(model, None, "Everyone, on average" if several else None, said)
    notes = [UNTRUSTED_NOTE if model.untrusted else None, careless_note(model)]
    return Group(*parts, *map(plain_text, filter(None, notes)))


def headline(model: RewardModel) -> str:
    """What was fitted to what."""
    answers = sum(bool(choice.options) for choice in model.choices)
    given, people = counted(answers, "answer"), counted(len(model.people), "person", "people")
    if statements := len(model.choices) - answers:
        given += f" and {counted(statements, 'statement')}"
    return f"{model.settings.method}: {given} from {people}"


def tested(results: list[Result], model: RewardModel) -> list[Result]:
    """The weights or trade-offs, without those of features that the picks say nothing of."""
    names, groups = untested_features(model), model.schema.exclusive
    untested = {member for name in names for member in groups.get(name, [name])}
    return [each for each in results if each.feature not in untested]


def weightiest(weights: list[Weight], count: int) -> list[Weight]:
    """The `count` weights that count most over their range, in the schema's order."""
    by_size = sorted(range(len(weights)), key=lambda n: -abs(weights[n].weight * weights[n].span))
    return [weights[position] for position in sorted(by_size[:count])]


def round_steps(model: RewardModel) -> dict[str, float]:
    """For each number, the amount for which its weight and its price are shown."""
    weights = describe_weights(PosteriorSamples.point(model.average), model.encoding)
    return {
        each.feature: step_of(each) for each in weights if each.feature in model.encoding.scaling
    }


def cells(weight: Weight, model: RewardModel) -> tuple[str, str, str]:
    """A weight's name, size and interval, for a step that is easy to picture."""
    name, step, form = weight.label + " †" * (weight.feature in model.untrusted), 1.0, "+z.2f"
    if weight.feature in model.encoding.scaling:
        step = step_of(weight)
        name += f", per {amount(step, weight.unit)}" if weight.unit or step != 1 else ""
    elif weight.span != 1:  # A square or a product, which is tiny per unit.
        form = "+z.2g"
    interval = ""
    if weight.low is not None and weight.high is not None:
        interval = f"{weight.low * step:{form}} to {weight.high * step:{form}}"
    return name, f"{weight.weight * step:{form}}", interval


def _section(
    model: RewardModel, person: str | None, title: str | None, said: Quotes
) -> list[RenderableType]:
    weights = tested(describe_weights(model.posterior(person), model.encoding, said), model)
    hidden = len(weights) - _WEIGHTS_SHOWN
    table = Table(
        title=title and plain_text(title, "italic"),
        caption=f"and {hidden:,} smaller weights" if hidden > 0 else None,
        title_justify="left",
    )
    table.add_column("Feature", overflow="fold")
    table.add_column("Weight", justify="right", no_wrap=True)
    if model.learner.has_intervals:
        table.add_column("90% interval", justify="right", no_wrap=True)
    if quoted := any(weight.quotes for weight in weights):
        table.add_column("In their words", overflow="fold")
    for weight in weightiest(weights, _WEIGHTS_SHOWN):
        row = list(filter(None, cells(weight, model)))
        if quoted:
            row.append(", ".join(f"“{quote[:80]}”" for quote in weight.quotes[:_QUOTES_SHOWN]))
        table.add_row(*map(plain_text, row))
    remarks = peaks(model, person) + surest_tradeoffs(model, person)
    return [table, *(plain_text(f"  {text}") for text in remarks)]


def peaks(model: RewardModel, person: str | None) -> list[str]:
    """Where each number with an ideal point is liked most, if that is within its range."""
    design, found = model.encoding, []
    for name, peak in ideal_points(model.posterior(person).mean, design).items():
        feature, (low, high) = model.schema.by_name[name], design.scaling[name]
        if low < feature.from_display(peak) < high:
            found.append(f"{feature.label} is best at about {amount(peak, feature.unit)}")
    return found


def surest_tradeoffs(
    model: RewardModel, person: str | None, against: str | None = None
) -> list[str]:
    """A few that are surely worth something, the most valuable first."""
    if model.rater:  # A rating has no unit to pay in.
        return []
    tradeoffs = tested(model.tradeoffs(person, against), model)
    least = [
        (each.low or each.worth or 0, each.text)
        for each in tradeoffs
        if _beyond_chance(each, model)
    ]
    return [text for worth, text in sorted(least, reverse=True) if worth > 0][:_TRADEOFFS_SHOWN]


def _beyond_chance(tradeoff: Tradeoff, model: RewardModel) -> bool:
    """Whether a value's lead over the least liked holds after a Bonferroni correction.

    Among many values that are all alike, the best and the worst often differ by luck.
    """
    if tradeoff.worth is None or tradeoff.low is None:
        return True
    schema, name = model.schema, tradeoff.feature
    groups = [members for members in schema.exclusive.values() if name in members]
    pairs = max(1, math.comb(len(groups[0] if groups else schema.by_name[name].values), 2))
    widening = NormalDist().inv_cdf(QUANTILES[0] / pairs) / NormalDist().inv_cdf(QUANTILES[0])
    return tradeoff.worth > widening * (tradeoff.worth - tradeoff.low)


def plain_text(text: str, style: str = "") -> Text:
    """Users' text with no markup and no control characters."""
    return Text("".join(letter if letter.isprintable() else " " for letter in text), style)
