"""`pragpref experiment maps-*`: Lawrence's experiments. They need `pragpref data fetch --maps`."""

import random
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pragpref.cli.experiment_output import RESULTS, ResultsFlag, publish
from pragpref.maps.extra import needing_extra

if TYPE_CHECKING:
    from pragpref.experiments.maps.corpus import Pair, TargetMap

SeedsFlag = Annotated[int, typer.Option(min=1, max=100, help="Independent runs.")]
EpochsFlag = Annotated[int, typer.Option(min=1, help="The parser's passes over its pairs.")]
StepsFlag = Annotated[int, typer.Option(min=1, help="Minibatches in each run.")]
SampleFlag = Annotated[
    int | None, typer.Option(min=40, help="Use only this many rows of each file, for a quick run.")
]
SplitFlag = Annotated[
    Literal["dev", "validation"],
    typer.Option(help="Score on dev to report, or on an eighth of train to tune."),
]


def maps_supervised(
    seeds: SeedsFlag = 3,
    epochs: EpochsFlag = 4,
    sample: SampleFlag = None,
    split: SplitFlag = "dev",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Map questions: exact match on NLmaps, with and without placeholders for names."""
    with needing_extra():
        from pragpref.experiments.maps.supervised import run_supervised

    publish(run_supervised(*_version_2(split, sample), seeds, epochs), folder)


def maps_feedback(
    seeds: SeedsFlag = 3,
    pairs: Annotated[int, typer.Option(min=1, help="The pairs that the start learns from.")] = 2000,
    steps: StepsFlag = 400,
    sample: SampleFlag = None,
    split: SplitFlag = "dev",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Map questions: a weak parser learns from gold answers, and from simulated ticks."""
    with needing_extra():
        from pragpref.experiments.maps.corpus import TargetMap
        from pragpref.experiments.maps.feedback import run_feedback
        from pragpref.maps.settings import MapTrainSettings

    train, dev = _version_2(split, sample)
    settings = MapTrainSettings(steps=steps, rate=0.003)
    publish(
        run_feedback(train, dev, TargetMap(), seeds=seeds, pairs=pairs, settings=settings), folder
    )


def maps_german(
    seeds: SeedsFlag = 5,
    epochs: EpochsFlag = 4,
    steps: StepsFlag = 50,
    sample: SampleFlag = None,
    folder: ResultsFlag = RESULTS,
) -> None:
    """Map questions: German through a translation model, which is tuned on the answers."""
    with needing_extra():
        from pragpref.experiments.maps.corpus import TargetMap
        from pragpref.experiments.maps.translation import run_german
        from pragpref.maps.translation.candidates import translate

        target, english = TargetMap(), _version_2("dev", sample)[0]
        bilingual = _bilingual(target, sample)
        report = run_german(
            bilingual, english, target, translate, seeds=seeds, epochs=epochs, steps=steps
        )
    publish(report, folder)


def maps_translation(
    seeds: SeedsFlag = 5,
    steps: StepsFlag = 50,
    sample: SampleFlag = None,
    folder: ResultsFlag = RESULTS,
) -> None:
    """Map questions: translation learns from stochastic and from deterministic logs."""
    with needing_extra():
        from pragpref.experiments.maps.corpus import TargetMap
        from pragpref.experiments.maps.translation import run_logs
        from pragpref.maps.translation.candidates import translate

        report = run_logs(_bilingual(TargetMap(), sample), translate, seeds=seeds, steps=steps)
    publish(report, folder)


def _version_2(split: str, sample: int | None) -> tuple[list["Pair"], list["Pair"]]:
    from pragpref.datasets.nlmaps import version_2
    from pragpref.experiments.maps.corpus import pairs_of

    train, dev = version_2("train"), version_2("dev")
    for rows in (train, dev):
        random.Random(0).shuffle(rows)
    if split == "validation":
        dev, train = train[: len(train) // 8], train[len(train) // 8 :]
    return pairs_of(train[:sample]), pairs_of(dev[:sample])


def _bilingual(target: "TargetMap", sample: int | None) -> list["Pair"]:
    from pragpref.datasets.nlmaps import version_1
    from pragpref.experiments.maps.corpus import pairs_of

    return target.moved(pairs_of(version_1()[:sample]))[0]


COMMANDS = (maps_supervised, maps_feedback, maps_german, maps_translation)
