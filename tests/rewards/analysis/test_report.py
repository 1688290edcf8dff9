"""The HTML report, in a real browser too, and the terminal summary."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from rich.console import Console

import pragpref
from benchmarks.simulated import numeric_schema, simulate
from pragpref.rewards.analysis.summary import summary

SCHEMA = numeric_schema(4)
TRUTH = 5 * np.random.default_rng(0).normal(size=(60, 4))
CHOICES = simulate(TRUTH, 5, reasons=2)
MARKUP = "<script>[bold]x</script>\x1b[2J"


def with_markup(choices):
    mention = pragpref.Mention(feature="f0", stance="more", quote=MARKUP)
    return [
        c.model_copy(update={"person": c.person + MARKUP, "mentions": [mention]}) for c in choices
    ]


def printed(model):
    console = Console(width=120)
    with console.capture() as capture:
        console.print(summary(model))
    return capture.get()


@pytest.mark.parametrize("method", ["bayes", "rlhf"])
def test_the_page_is_self_contained_and_shows_markup_as_text(method, tmp_path):
    model = pragpref.fit(with_markup(CHOICES[:10]), SCHEMA, method=method)
    options = [{"name": f"{MARKUP}{n}", **each} for n, each in enumerate(CHOICES[0].options)]
    shares = pragpref.simulate(model, options, sweep="f0")
    pragpref.write_report(model, "r.html", shares=shares, individuals=True)
    page = (tmp_path / "r.html").read_text()
    assert "On 10 held-out choices" in page
    assert "<svg" in page
    assert "&lt;script&gt;" in page
    assert not re.search(r'<script|src=|href=(?!"#)|url\((?!#)', page)


@pytest.mark.parametrize(
    "feature", [{"type": "number"}, {"type": "category", "values": ["0", "1"]}], ids=str
)
def test_one_answer_on_one_feature_makes_a_page_that_says_what_it_lacks(feature, tmp_path):
    choice = {"options": [{"size": 0}, {"size": 1}], "chosen": 1}
    pragpref.fit([choice], {"features": [{"name": "size", **feature}]}, report="r.html")
    assert "can't be tested" in (tmp_path / "r.html").read_text()


def test_a_categorys_values_stay_text_in_the_sweeps_picture(tmp_path, recwarn):
    values = ["</svg><script>", "日本"]
    choice = {"options": [{"kind": each} for each in values], "chosen": 1}
    schema = {"features": [{"name": "kind", "type": "category", "values": values}]}
    model = pragpref.fit([choice], schema)
    shares = pragpref.simulate(model, choice["options"], sweep="kind")
    pragpref.write_report(model, "r.html", shares=shares)
    picture = (tmp_path / "r.html").read_text().partition("<figure>")[2].partition("</svg>")[0]
    assert "&lt;/svg&gt;&lt;script&gt;" in picture
    assert "日本" in picture
    assert not recwarn


def test_the_page_fits_a_phone_and_prints_every_person(small, market, tmp_path):
    if not (shutil.which("chromium") and shutil.which("pdftotext")):
        pytest.skip("needs chromium and pdftotext on PATH")
    market[0]["name"] = "Unbroken" * 12
    shares = pragpref.simulate(small, market, by="camp", sweep="price")
    pragpref.write_report(small, "r.html", shares=shares, individuals=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 320, "height": 640})
        page.goto((tmp_path / "r.html").as_uri())
        table = page.locator(".person table").first
        assert not table.is_visible()
        page.locator("summary").first.click()
        assert table.is_visible()
        cut = "e => e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > 320"
        everything = page.locator("html, th, td, p, h1, h2, h3, figcaption")
        assert everything.evaluate_all(f"all => all.filter({cut}).map(e => e.outerHTML)") == []
        pdf = page.pdf()
    text = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=pdf).decode()
    assert text.partition("Each person")[2].count("price, per $10") == len(small.people)
    for expected in ("What matters most", "Willingness to pay", "loyal (", "pooled logit", "$80"):
        assert expected in text


def test_the_summary_stays_short_for_many_people():
    text = printed(pragpref.fit(CHOICES, SCHEMA))
    assert "300 answers from 60 people" in text
    assert len(text.splitlines()) < 20


def test_the_summary_prints_no_markup_or_control_characters():
    text = printed(pragpref.fit(with_markup(CHOICES[:10]), SCHEMA))
    assert "1<script>[bold]x" in text
    assert "\x1b" not in text


def test_the_summary_and_the_page_say_where_an_ideal_point_is(tmp_path):
    sizes = np.random.default_rng(0).integers(0, 11, (200, 2)).tolist()
    choices = [
        {"options": [{"size": a}, {"size": b}], "chosen": int(abs(b - 6) < abs(a - 6))}
        for a, b in sizes
    ]
    schema = {"features": [{"name": "size", "type": "number", "shape": "ideal-point"}]}
    model = pragpref.fit(choices, schema, report="r.html")
    for text in (printed(model), (tmp_path / "r.html").read_text()):
        peak = re.search(r"size is best at about (\d+(\.\d+)?)", text)[1]
        assert float(peak) == pytest.approx(6, abs=0.3)
