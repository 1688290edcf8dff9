"""Figure 4 and the survey of Peng et al. (2024), from what the participants answered."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

from scipy.stats import ttest_ind

from pragpref.core.choice import Choice
from pragpref.datasets.study import QUESTIONS, Condition, load_study
from pragpref.experiments import protocol
from pragpref.experiments.mushrooms import VIEWS, curves_by_sparsity, mushrooms_task
from pragpref.experiments.protocol import (
    SAME_EVIDENCE,
    Draws,
    Task,
    only_evidence,
    shuffled,
    with_fields,
)
from pragpref.experiments.report import Cell, Estimate, Plot, Report, Table
from pragpref.parsing.parser import Parser

# The people who gave reasons were not asked to compare features, so these rows must say whose
# feature comparisons they use.
_RELABELLED = {
    "prag-fp": "prag-fp, oracle's features",
    "bayes, features and masks": "bayes, oracle's features and masks",
}
_SAME_PEOPLE = "rlhf, reasons withheld"
_BAYES_SAME_PEOPLE = "bayes, reasons withheld"
_PAIRS = [
    *((_RELABELLED.get(ours, ours), _RELABELLED.get(its, its)) for ours, its in SAME_EVIDENCE),
    ("bayes, reasons", "prag-rlhf"),
    ("bayes, reasons", _BAYES_SAME_PEOPLE),
    ("bayes, shuffled reasons", _BAYES_SAME_PEOPLE),
    ("prag-rlhf", _SAME_PEOPLE),
    ("prag-rlhf, true masks", _SAME_PEOPLE),
    ("prag-rlhf, shuffled masks", _SAME_PEOPLE),
]
_PLOTTED = ["rlhf", "fp", "prag-rlhf", _RELABELLED["prag-fp"], "bayes, reasons"]


def run_study(
    parser: Parser, *, seeds: int, budgets: Sequence[int], data_dir: Path | None = None
) -> Report:
    """Learn each role's reward from answers drawn at random from a condition's participants."""
    study = load_study(data_dir)
    task = mushrooms_task(budgets)
    draws = {name: _draw(study[name], seeds, max(budgets)) for name in study}
    reasons = [
        answer.reason for role in study["reasons"].answers for answer in role if answer.reason
    ]
    parses = dict(zip(reasons, parser.parse_many(reasons), strict=True))

    def parsed(_: int, answer: Choice) -> dict[str, object]:
        parse = parses.get(answer.reason or "")
        return {"mask": parse.mask, "mentions": parse.mentions} if parse and parse.mask else {}

    def with_oracle(given: Draws, field: str) -> Draws:
        return with_fields(
            given, lambda role, it: {field: getattr(task.oracle(role, it.options), field)}
        )

    worded = with_fields(draws["reasons"], parsed)
    evidence = {
        "rlhf": draws["choices"],
        "fp": draws["features"],
        "prag-rlhf": worded,
        "prag-fp": with_oracle(worded, "feature_choices"),
    }
    runs = {_RELABELLED.get(k, k): v for k, v in protocol.with_bayes(evidence).items()}
    runs |= {
        _SAME_PEOPLE: worded,
        "prag-rlhf, true masks": with_oracle(worded, "mask"),
        "prag-rlhf, shuffled masks": shuffled(worded),
        _BAYES_SAME_PEOPLE: only_evidence(worded),
        "bayes, reasons": only_evidence(worded, "mentions"),
        "bayes, shuffled reasons": only_evidence(shuffled(worded), "mentions"),
    }
    results = task.compare(runs)
    tables = curves_by_sparsity(results, budgets, {})
    differences = protocol.differences(results, _PAIRS, VIEWS)
    return Report(
        "study",
        tables=[*tables, differences, _survey(study), _counts(study, task)],
        plots=[Plot("study", "score", [table.only(_PLOTTED) for table in tables])],
        notes=[
            "± is one standard error across draws from these participants, not across new people.",
            "rlhf, fp and their bayes rows use the answers of the first two conditions. "
            "All other rows use those of the people who gave reasons.",
        ],
        details={
            "backend": parser.settings.backend,
            "seeds": seeds,
            "unparsed": sum(parse.status == "failed" for parse in parses.values()),
        },
    )


def _draw(condition: Condition, seeds: int, size: int) -> Draws:
    made = [[answer for answer in role if answer.chosen is not None] for role in condition.answers]
    return [
        [random.Random(f"{role} {seed}").choices(answers, k=size) for seed in range(seeds)]
        for role, answers in enumerate(made)
    ]


def _survey(study: Mapping[str, Condition]) -> Table:
    """Each condition's ratings, and independent t-tests against choices alone."""
    rows: dict[str, Sequence[Cell]] = {
        name: [Estimate.of(ratings) for ratings in study[name].ratings] for name in study
    }
    for name in ("features", "reasons"):
        pairs = zip(study["choices"].ratings, study[name].ratings, strict=True)
        tests = [ttest_ind(plain, richer) for plain, richer in pairs]
        rows[f"choices − {name}: t"] = [float(test.statistic) for test in tests]
        rows[f"choices − {name}: degrees of freedom"] = [int(test.df) for test in tests]
        rows[f"choices − {name}: p, one-tailed"] = [float(test.pvalue) / 2 for test in tests]
    rows["authors' t, features"] = [None, None, 2.31, -3.07]
    rows["authors' t, reasons"] = [None, None, 0.16, -0.87]
    return Table(
        "The survey, from 1 (strongly disagree) to 7 (strongly agree)",
        QUESTIONS,
        rows,
        note="Each p is for the direction observed: double it for a two-tailed test. "
        "The paper analyses 12 people per condition, and does not say which.",
    )


def _counts(study: Mapping[str, Condition], task: Task) -> Table:
    kinds = sorted({kind for condition in study.values() for kind in condition.counts})
    rows: dict[str, Sequence[Cell]] = {
        kind: [condition.counts.get(kind) for condition in study.values()] for kind in kinds
    }
    agreements = [_agreement(condition, task) for condition in study.values()]
    rows["agreement with the reward, on untied pairs"] = agreements
    return Table("The participants' answers", list(study), rows)


def _agreement(condition: Condition, task: Task) -> float:
    agreed = [
        answer.chosen == right
        for role, answers in enumerate(condition.answers)
        for answer in answers
        if answer.chosen is not None
        and (right := task.oracle(role, answer.options).chosen) != "tie"
    ]
    return sum(agreed) / len(agreed)
