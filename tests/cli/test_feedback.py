import io
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from pragpref.feedback.log import FeedbackLog

LOG = FeedbackLog("pragpref-feedback.jsonl")
FLIGHTS = ("--schema", "flights")


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def texts(*each):
    return write("texts.jsonl", ({"text": text} for text in each))


@pytest.fixture
def review(cli, monkeypatch):
    def run(answers, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(answers))
        return cli("feedback", "review", *arguments, *FLIGHTS)

    return run


def test_review_saves_as_it_goes_resumes_and_its_corrections_override(cli, review):
    source = texts("cheap", "tangerine \x1b[2J[red]", "cheap", "")
    first = review("\nn\nwhat\nless\ns\ny", source)
    assert first.returncode == 0
    assert first.stderr.index("[1/2] tangerine \\x1b[2J[red]") < first.stderr.index("[2/2] cheap")
    assert "not one of the answers" in first.stderr
    unknown, cheap = LOG.entries()
    assert (unknown.ticks, cheap.ticks) == ({"american": False, "delta": False}, {"price": True})
    assert "Nothing is left" in review("", source).stderr

    def masks():
        lines = cli("parse", source, *FLIGHTS).stdout.splitlines()
        return [json.loads(line)["mask"] for line in lines[:2]]

    # Delta was corrected. American's silence was ticked wrong, so it matters.
    assert masks() == [[0, 0, 0, 0, 0, 0, 0, 1], [0, 1, 1, 0, 0, 0, 0, 0]]
    review("none\nnone\nq\n", source, "--again")
    assert masks()[1] == [0] * 8


def test_review_works_in_a_terminal():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "pragpref", "feedback", "review", texts("cheap"), *FLIGHTS]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        screen = b""
        while b"You want a lower price?" not in screen:
            screen += os.read(ours, 4096)
        os.write(ours, b"a\n")
        assert process.wait(60) == 0
    os.close(ours)
    assert list(next(LOG.entries()).ticks.values()) == [True] * 8


def test_from_sampled_reviews_to_a_trained_parser_and_its_estimate(cli, review):
    source = texts(*(f"cheap flight {number}" for number in range(40)))
    assert review("a\n" * 40, source, "--backend", "learned", "--sample").returncode == 0
    assert all(each.propensity == each.parse.confidence for each in LOG.entries())

    trained = cli("feedback", "train", *FLIGHTS, "-o", "parser", "--steps", 5, "--force")
    assert "Trained by dpm+t+wrong" in trained.stdout
    judged = cli("feedback", "estimate", *FLIGHTS, "--backend", "learned", "--model", "parser")
    assert "was trained on" in judged.stderr
    assert "The log can't tell" in judged.stdout


def test_estimate_tells_when_the_log_shows_the_candidates_parses(cli, review):
    review("a\n" * 36 + "n\ns\n" * 4, texts(*(f"cheap flight {n}" for n in range(40))))
    found = json.loads(cli("feedback", "estimate", *FLIGHTS, "--json").stdout)
    assert (found["value"], found["effective_sample_size"], found["can_tell"]) == (0.9, 40, True)
    assert "can't tell" not in cli("feedback", "estimate", *FLIGHTS).stdout


@pytest.mark.parametrize("source", [("--from-cache",), ("--labels", "parses.csv")])
def test_an_llms_parses_train_the_local_parser(cli, source):
    taught = [f"tangerine {number}" for number in range(10)]
    reply = json.dumps({"mentions": [{"feature": "delta", "stance": "less", "quote": "tangerine"}]})
    script = write("script.jsonl", ({"text": text, "replies": [reply]} for text in taught))
    stub = ("--backend", "stub", "--script", script)
    cli("parse", texts(*taught), *FLIGHTS, *stub, "-o", "parses.csv")
    assert cli("feedback", "train", *FLIGHTS, *source, "-o", "parser").returncode == 0
    local = cli("parse", texts("tangerine!"), *FLIGHTS, "--backend", "learned", "--model", "parser")
    assert json.loads(local.stdout)["mask"] == [0, 0, 1, 0, 0, 0, 0, 0]
    assert local.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("review", "-"), "standard input"),
        (("review", "x", "--sample"), "needs --backend learned"),
        (("estimate",), "no ticks"),
        (("train", "-o", "p", "--from-cache"), "nothing to train on"),
        (("train", "-o", "p", "--labels", "a", "--choices", "b"), "at a time"),
        (("train", "-o", "p", "--rate", "nan"), "rate"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, cause):
    result = cli("feedback", *arguments, *FLIGHTS)
    assert result.returncode == 2
    assert cause in result.stderr
