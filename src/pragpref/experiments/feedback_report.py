"""The tables and the plot of the feedback experiment."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pragpref.experiments.report import Cell, Estimate, Plot, Report, Table

WEAK, CEILING = "weak parser", "the log's full labels"
_MEASURES = ("stance F1", "right choices")
_GAINS = tuple(f"gain in {measure}" for measure in _MEASURES)
_FAMILIES = ("counterfactual", "response-based")


class Run(NamedTuple):
    objective: str
    feedback: str

    @property
    def measure(self) -> int:
        """Its family, and the measure that it is tuned for: choices may not look at labels."""
        return int(self.feedback.endswith("choices"))

    def __str__(self) -> str:
        return f"{self.objective}, {self.feedback}"


@dataclass(frozen=True)
class Outcome:
    """One start's `scores` by [seeds, measures]. `merits` and `rates` come from validation."""

    scores: dict[Run | str, NDArray[np.float64]]
    merits: dict[Run, float]
    rates: dict[Run, float]

    def gains(self, run: Run | str) -> list[Estimate]:
        """Over the same seed's weak parser."""
        return [Estimate.of(each) for each in (self.scores[run] - self.scores[WEAK]).T]

    def chosen(self) -> dict[str, Run]:
        """Each family's best run on the validation games."""
        ranked = sorted(self.merits, key=self.merits.__getitem__, reverse=True)
        return {
            name: next(run for run in ranked if run.measure == family)
            for family, name in enumerate(_FAMILIES)
        }

    def helps(self, run: Run) -> bool:
        gain = self.gains(run)[run.measure]
        return gain.mean > (gain.se or 0)


def feedback_report(outcomes: Mapping[str, Outcome], sizes: Mapping[str, object]) -> Report:
    chosen = Table(
        "The objectives chosen on validation games",
        ["objective", *_GAINS],
        {
            f"{start}, {name}": [str(run), *outcome.gains(run)]
            for start, outcome in outcomes.items()
            for name, run in outcome.chosen().items()
        },
        across="start, family",
    )
    panels = [
        Table(
            f"{start.capitalize()}: {measure}",
            ["gain"],
            {str(run): [outcome.gains(run)[position]] for run in outcome.scores if run != WEAK},
        )
        for start, outcome in outcomes.items()
        for position, measure in enumerate(_MEASURES)
    ]
    notes = [
        "A weak parser has bare feature names and {start_labels} labels. Ticks are simulated from "
        "model-labelled stances, on {log_entries} utterances outside the dev and validation games. "
        "The same games have {all_choices} real choices. ± is the standard error over {seeds} "
        "seeds, which are all scored on the same {scored_rounds} {split} rounds.".format(**sizes)
    ]
    tables = [_table(start, outcome) for start, outcome in outcomes.items()]
    plot = Plot("feedback", "gain over the weak parser", panels, per_row=2)
    return Report("feedback", [*tables, chosen], [plot], notes, sizes)


def _table(start: str, outcome: Outcome) -> Table:
    rows: dict[str, list[Cell]] = {}
    for run, scores in outcome.scores.items():
        gains = [None, None] if run == WEAK else outcome.gains(run)
        rate = str(outcome.rates[run]) if isinstance(run, Run) else None
        rows[str(run)] = [*map(Estimate.of, scores.T), *gains, rate]
    idle = "; ".join(str(run) for run in outcome.rates if not outcome.helps(run))
    return Table(
        f"Learning from feedback: {start}",
        [*_MEASURES, *_GAINS, "rate"],
        rows,
        across="objective, feedback",
        note=f"No gain beyond the standard error: {idle}." if idle else "Every objective helps.",
    )
