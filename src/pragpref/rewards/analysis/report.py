"""One self-contained HTML page about a fit."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pragpref.core.choice import Choice
from pragpref.core.weights import Weight
from pragpref.files.tables.output import atomic_path
from pragpref.rewards.analysis.summary import cells, headline, weightiest
from pragpref.rewards.analysis.validation import FOLDS, MIN_PICKS, validate_reasons
from pragpref.rewards.model import RewardModel

_PEOPLE_SHOWN = 50
_WEIGHTS_SHOWN = 60

Bar = tuple[float | None, float, float | None]


def write_report(
    model: RewardModel, choices: Sequence[Choice], path: str | os.PathLike[str]
) -> None:
    """Weights, trade-offs and quotes, and a cross-validated answer to "did the reasons help?"."""
    people = model.people[:_PEOPLE_SHOWN] if len(model.people) > 1 else []
    templates = Environment(
        loader=PackageLoader("pragpref.rewards.analysis"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html.j2").render(
        model=model,
        headline=headline(model),
        check=validate_reasons(choices, model.schema, model.settings),
        folds=FOLDS,
        min_picks=MIN_PICKS,
        overall=_section(model, None),
        people={person: _section(model, person) for person in people},
    )
    with atomic_path(path) as temporary:
        temporary.write_text(page, encoding="utf-8")


def _section(model: RewardModel, person: str | None) -> dict[str, Any]:
    every = model.weights(person)
    weights = weightiest(every, _WEIGHTS_SHOWN)
    columns = {(weight.feature, weight.value) for weight in weights}
    tradeoffs = [each for each in model.tradeoffs(person) if (each.feature, each.value) in columns]
    priced = [(each, each.worth) for each in tradeoffs if each.worth is not None]
    prices = _placed((each.low, worth, each.high) for each, worth in priced)
    return {
        "weights": [
            (cells(weight, model), bar, weight.quotes)
            for weight, bar in zip(weights, _placed(map(_over_range, weights)), strict=True)
        ],
        "hidden": len(every) - len(weights),
        "tradeoffs": [(each.text, bar) for (each, _), bar in zip(priced, prices, strict=True)],
        "against": model.schema.by_name[tradeoffs[0].against].label if tradeoffs else None,
    }


def _over_range(weight: Weight) -> Bar:
    low, high = (end and end * weight.span for end in (weight.low, weight.high))
    return low, weight.weight * weight.span, high


def _placed(bars: Iterable[Bar]) -> list[dict[str, float]]:
    """Each bar's ends, its point and zero, in percent along an axis that they all share."""
    filled = [(low or point, point, high or point, 0.0) for low, point, high in bars]
    numbers = [number for bar in filled for number in bar] or [0.0]
    left, width = min(numbers), max(numbers) - min(numbers) or 1
    return [
        {
            name: round(3 + 94 * (number - left) / width, 1)
            for name, number in zip(("low", "point", "high", "zero"), bar, strict=True)
        }
        for bar in filled
    ]
