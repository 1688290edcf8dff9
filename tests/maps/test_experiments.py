"""Tiny versions of the experiments, on a model-written corpus and the made-up town."""

import pytest
import torch

from pragpref import TrainSettings
from pragpref.datasets.nlmaps import Row
from pragpref.experiments.maps import feedback, supervised, translation
from pragpref.experiments.maps.candidates import Candidate
from pragpref.experiments.maps.corpus import TargetMap, answer_f1, pairs_of
from pragpref.experiments.maps.reranker import Lists, Reranker, tuned_on_log

KINDS = {"pub": "Kneipen", "cafe": "Cafés", "pharmacy": "Apotheken", "zoo": "Zoos"}
FRAMES = {
    "count": ("how many {} in {}", "wie viele {} in {}"),
    "latlong": ("where {} in {}", "wo {} in {}"),
}


def corpus(cities, tail=""):
    return pairs_of(
        Row(
            english.format(kind, city) + tail,
            f"query(area(keyval('name','{city}')),nwr(keyval('amenity','{kind}')),qtype({asked}))",
            german.format(word, city),
        )
        for city in cities
        for kind, word in KINDS.items()
        for asked, (english, german) in FRAMES.items()
    )


TRAIN = corpus(
    f"{first}{last}" for first in ("Ash", "Oak", "Yew", "Fir") for last in ("by", "ton", "ford")
)
DEV = corpus(["Birch Vale", "Limeby"])


@pytest.fixture(scope="module")
def target(town):
    return TargetMap(town.index)


@pytest.fixture(autouse=True)
def translator(monkeypatch):
    monkeypatch.setattr(translation, "translate", translate)


def translate(sources):
    """A translator that prefers to get the question word wrong."""
    words = {german: kind for kind, german in KINDS.items()}
    lists = []
    for source in sources:
        rest = f"{words[source.split()[-3]]} in {source.split()[-1]}"
        right, wrong = ("how many", "where") if source.startswith("wie") else ("where", "how many")
        lists.append([Candidate(f"{wrong} {rest}", -0.5), Candidate(f"{right} {rest}", -0.55)])
    return lists


def means(report, column=0):
    return {
        name: cells[column].mean for name, cells in report.tables[0].rows.items() if cells[column]
    }


def test_answer_f1_counts_an_empty_answer_against_recall_only():
    precision, recall = 1 / 2, 1 / 4
    assert answer_f1([3, 1, None, None], [3, True, 1, 1]) == pytest.approx(
        2 / (1 / precision + 1 / recall)
    )


def test_moving_renames_both_sides_and_keeps_what_has_an_answer(target):
    kept = target.moved(DEV)
    assert (len(kept), len(DEV)) == (12, 16)
    assert (kept[0].english, kept[0].german) == (
        "how many pub in Elmwick",
        "wie viele Kneipen in Elmwick",
    )
    assert target.gold(kept[0]) == 2


def test_placeholders_carry_over_to_new_names(tmp_path):
    report = supervised.run_supervised(TRAIN, DEV, seeds=1, epochs=20)
    assert means(report)["no placeholders"] == 0
    assert means(report)["placeholders, names from the gold query"] == 100
    assert all(path.stat().st_size for path in report.write(tmp_path))


def test_every_objective_runs_from_the_same_start(target):
    report = feedback.run_feedback(TRAIN, DEV, target, seeds=1, pairs=6, steps=2)
    assert len(means(report, 2)) == 8
    assert report.details["kept"] == 72


def test_answers_tune_the_translation(target):
    english = [*corpus(["Ashby"] * 12, " now"), *corpus(["Ashby"] * 12, " then")]
    bilingual = target.moved(TRAIN)
    report = translation.run_german(bilingual, english, target, seeds=1, epochs=15, steps=50)
    assert means(report)[translation.TUNED] > 90 > 50 > means(report)[translation.START]


def test_logs_tune_the_translation(target):
    report = translation.run_logs(target.moved(TRAIN), seeds=1, steps=5)
    assert means(report, 1)["ips+r, stochastic log"] > 10
    assert means(report, 1)["cdr, stochastic log"] > 10


@pytest.mark.parametrize("objective", ["dpm+r", "cdc"])
def test_a_deterministic_log_lowers_what_was_rewarded_least(objective):
    sources = ["gut", "schlecht"] * 8
    lists = Lists.of(
        sources, [[Candidate(text, -0.1), Candidate("other", -0.2)] for text in sources]
    )
    rewards, shown = torch.tensor([1.0, 0.0] * 8), torch.zeros(16, dtype=torch.long)
    tuned = tuned_on_log(lists, shown, rewards, TrainSettings(objective=objective, steps=10))
    good, bad = (tuned(lists) - Reranker()(lists))[:2, 0]
    assert good > 0 > bad
