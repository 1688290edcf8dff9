"""Exports that were once misread, each with the kinds of file that are like it."""

import json
import random
from collections import Counter
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

import pragpref
from pragpref import InputError, ReadOptions, draft_schema, read_choices, write_choices
from pragpref.files.schemas import dump_schema, load_schema
from pragpref.files.surveys.choices import count_line
from tests.files.exports import (
    EXPORTS,
    as_csv,
    by_person,
    long,
    simulate,
    slots,
    spread,
    under_subheaders,
    wide,
)
from tests.files.test_exports import assert_is_the_survey

CASES = Path(__file__).parent / "cases"
TASKS = simulate()


def read(source, **flags):
    """The saved draft of a file or of rows, and the choices that it reads."""
    if isinstance(source, list):
        Path("in.csv").write_text(as_csv(source), "utf-8")
        source = "in.csv"
    reading = ReadOptions(**flags)
    Path("s.yaml").write_text(dump_schema(draft_schema(source, reading)), "utf-8")
    schema = load_schema("s.yaml")
    return schema, read_choices(source, schema, ReadOptions(design=reading.design))


@pytest.mark.parametrize(
    ("name", "features", "counts"),
    [
        ("chosen-alt", "price flavor", "3 people, 9 choices"),
        ("dual-none", "price screens", "30 people, 180 choices (77 none of these)"),
        ("left-right", "feature_1 feature_2 feature_3", "4 people, 20 choices"),
        ("middle-code-tie", "length errors", "20 people, 200 choices (31 tied)"),
        ("no-answers", "price flavor", "10 people, 60 choices; 10 more answered nothing"),
        ("not-shown", "price battery touch", "60 people, 480 choices"),
        ("qualtrics-dotted", "price brand colour", "12 people, 36 choices"),
        ("qualtrics-preview", "rent commute", "32 people, 128 choices"),
        ("reason-attribute", "education reason_for_application", "6 people, 24 choices"),
        ("redcap-repeats", "cost wait", "30 people, 180 choices"),
    ],
)
def test_features_and_counts(name, features, counts):
    schema, choices = read(CASES / f"{name}.csv")
    assert (" ".join(schema.names), count_line(choices)) == (features, counts)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("qualtrics-preview", -62.795),
        ("partial-profile", -220.028),
        ("redcap-repeats", -100.245),
        ("graded-preference", -89.022),
    ],
)
def test_log_likelihoods(cli, name, expected):
    path = CASES / f"{name}.csv"
    Path("s.yaml").write_text(dump_schema(draft_schema(path)))
    pragpref.fit(path, "s.yaml").save("model.json")
    done = cli("weights", "model.json", "--pooled")
    first = json.loads(done.stdout.splitlines()[0])
    assert first["log_likelihood"] == pytest.approx(expected, abs=0.001)


def test_a_partial_profile_may_have_a_row_for_none():
    rng, rows = random.Random(0), []
    for task in TASKS:
        for n in range(4):
            hidden = [n == 3 or (task.serial + k) % 3 == 0 for k in range(3)]
            codes = {f"Att{k}": 0 if hidden[k] else rng.randint(1, 3) for k in range(3)}
            rows.append(with_ids(task, codes, Concept=n + 1, Response=int(n == task.serial % 4)))
    schema, choices = read(rows)
    assert {feature.values for feature in schema.features} == {("1", "2", "3")}
    assert [c.chosen for c in choices] == [[0, 1, 2, "none"][t.serial % 4] for t in TASKS]


def test_a_catalogue_is_not_taken_for_answers():
    rows = [{"panel": "LED" if n % 2 else "OLED", "purchase_price": 9 * n} for n in range(9)]
    assert draft_schema(rows).names == ("panel", "purchase_price")


def test_unmarked_tasks_read_the_same_without_a_drafted_survey():
    export = long(lambda t, n, o: with_ids(t, o, choice=int(n == t.best and not declines(t))))
    schema, choices = read(export(TASKS))
    assert read_choices("in.csv", schema.model_copy(update={"survey": None})) == choices


def test_augment_writes_unknown_fields_on_every_row(cli, file):
    features = [{"name": name, "type": "number"} for name in ("price", "size")]
    schema = file(json.dumps({"features": features}), "s.json")
    header = "prompt,a_text,a_price,a_size,b_text,b_price,b_size,chosen,reason"
    done = cli("augment", file(f"{header}\n?,x,1,5,y,2,6,A,price\n"), "--schema", schema)
    rows = map(json.loads, done.stdout.splitlines())
    kept = [(row["prompt"], *(option["text"] for option in row["options"])) for row in rows]
    assert kept == [("?", "x", "y")] * 2


def test_batteries_of_questions_are_no_tasks():
    rng, rows = random.Random(0), EXPORTS["Qualtrics slots"](TASKS)
    names = [f"D{battery}_{item}" for battery in range(12) for item in range(1, 6)]
    schema, choices = read([row | {name: rng.randint(1, 7) for name in names} for row in rows])
    assert set(schema.names) == {"price", "time", "brand"}
    assert_is_the_survey(choices)


def test_features_may_be_left_out_of_some_of_a_rows_tasks():
    def row(task):
        cells = spread(task, "t{t}_{f}_{o}") | {f"choice{task.number}": task.best + 1}
        hidden = ("price", "time", "brand", "time")[task.number - 1]
        return {header: cell for header, cell in cells.items() if hidden not in header}

    schema, choices = read(by_person(row)(TASKS))
    assert set(schema.names) == {"price", "time", "brand"}
    assert schema.by_name["brand"].values == ("Acme", "Bolt", "Cora")
    assert [choice.chosen for choice in choices] == [task.best for task in TASKS]


def test_facts():
    _, choices = read(CASES / "missing-code-age.csv")
    assert len({choice.person for choice in choices if not choice.facts}) == 8
    _, choices = read(CASES / "fact-case.csv")
    assert {choice.facts["region"] for choice in choices if choice.person == "p0"} == {"south"}
    _, choices = read(CASES / "redcap-repeats.csv")
    assert all(choice.facts.keys() == {"age", "sex"} for choice in choices)


@pytest.mark.parametrize("code", [999, -9, "Prefer not to say"])
def test_other_codes_for_an_unknown_fact(code):
    rows = [r | ({"age": code} if r["id"] == 3 else {}) for r in EXPORTS["mlogit long"](TASKS)]
    assert [c.facts is None for c in read(rows)[1]] == [task.person == 3 for task in TASKS]


def test_two_currencies_stop_the_draft(cli):
    done = cli("schema", "init", CASES / "two-currencies.csv")
    assert (done.returncode, "'Kč' and in 'EUR'" in done.stderr) == (2, True)


def declines(task):
    return task.serial % 3 == 0


def with_ids(task, option, **cells):
    return {"id": task.person, "task": task.number, **option, **cells}


# fmt: off
DUAL_RESPONSES = {
    "on every row": long(lambda t, n, o: with_ids(
        t, o, Response=int(n == t.best), **{"None Response": int(declines(t))})),
    "on the chosen row": long(lambda t, n, o: with_ids(
        t, o, choice=int(n == t.best), purchase=("Yes", "No")[declines(t)] if n == t.best else "")),
    "on the first row": long(lambda t, n, o: with_ids(
        t, o, choice=int(n == t.best), dual_none=(1 + declines(t)) * (n == 0))),
    "wide": wide(lambda t: with_ids(
        t, spread(t, "{f}_{o}"), choice=t.best + 1, **{"Would you really buy it?":
        ("Definitely would buy", "Probably would not buy")[declines(t)]})),
    "several tasks": by_person(lambda t: {
        f"C{t.number}": t.best + 1, f"C{t.number}_none": 1 + declines(t),
        **spread(t, "{f}.{t}.{o}_CBCONJOINT")}),
}
# fmt: on


def assert_is_dual(choices):
    expected = [("none", [t.best]) if declines(t) else (t.best, None) for t in TASKS]
    assert [(choice.chosen, choice.ranking) for choice in choices] == expected


@pytest.mark.parametrize("layout", DUAL_RESPONSES)
def test_a_dual_response_keeps_the_forced_pick(layout):
    schema, choices = read(DUAL_RESPONSES[layout](TASKS))
    assert schema.names == ("price", "time", "brand")
    assert_is_dual(choices)
    write_choices(choices, schema, "out.csv")
    assert read_choices("out.csv", schema) == choices


def test_qualtrics_questions_are_known_by_their_wording():
    def row(task):
        cells = task.best + 1, 1 + declines(task), f"no {task.serial}"
        return {f"Q{3 * task.number + n}": c for n, c in enumerate(cells)} | dict(slots(task))

    wording, *rows = under_subheaders(by_person(row))(TASKS)
    questions = "Which would you buy?", "Would you really buy it?", "Why did you pick it?"
    wording |= {f"Q{n}": questions[n % 3] for n in range(3, 15)}
    status = [{"Status": 0}] * len(rows) + [{"Status": 0}, {"Status": 1}, {"Status": 8}]
    rows += [rows[-1] | {"ResponseId": "R_preview"}, rows[-1] | {"ResponseId": "R_spam"}]
    status[:2] = {"Status": "Response Type"}, {"Status": "x"}
    _, choices = read([a | b for a, b in zip([wording, *rows], status, strict=True)])
    assert_is_dual(choices)
    assert [choice.reason for choice in choices] == [f"no {task.serial}" for task in TASKS]


@pytest.mark.parametrize(
    "leak",
    [
        lambda t, n: (t.serial % 5 + 1) * (n == t.best),
        lambda t, n: "sure" if n == t.best else "",
        lambda t, n: int(n != t.best),
        lambda t, n: t.order.index(n) + 1,
        lambda t, n: 7 - 2 * t.order.index(n) - t.serial % 2,
    ],
)
def test_what_follows_from_the_answer_is_no_feature(leak):
    export = long(lambda t, n, o: with_ids(t, o, choice=int(n == t.best), x7=leak(t, n)))
    schema, choices = read(export(TASKS))
    assert schema.names == ("price", "time", "brand")
    assert_is_the_survey(choices)


def graded(codes, seed=0):
    """Pairs of which the cheaper is preferred, the more strongly the larger the gap."""
    rng, rows = random.Random(seed), []
    for at in range(150):
        a, b = rng.randrange(100), rng.randrange(100)
        step = int((a - b + rng.gauss(0, 15) + 70) / 140 * len(codes))
        code = codes[max(0, min(len(codes) - 1, step))]
        rows.append({"person": at // 10, "price_a": a, "price_b": b, "preference": code})
    return rows


@pytest.mark.parametrize(
    "codes",
    [
        (1, 2, 3),
        (-1, 0, 1),
        (-1, 1),
        (1, 2, 3, 4),
        (1, 2, 3, 4, 5, 6, 7),
        ("-2", "-1", "0", "+1", "+2"),
        (0, 0.5, 1),
        pytest.param(range(101), id="slider"),
        ("A is much better", "A is slightly better", "About the same", "Slightly prefer B", "B"),
        ("Definitely A", "Probably A", "Probably B", "Definitely B"),
    ],
    ids=str,
)
def test_graded_answers(codes):
    rows, middle = graded(codes), (len(codes) - 1) / 2
    steps = [codes.index(row["preference"]) for row in rows]
    assert [c.chosen for c in read(rows)[1]] == [
        "tie" if s == middle else s > middle for s in steps
    ]


def test_a_last_code_that_is_no_end_of_a_scale_is_none():
    rows = graded((1, 3, 2))
    expected = [{1: 0, 2: 1, 3: "none"}[row["preference"]] for row in rows]
    assert [choice.chosen for choice in read(rows)[1]] == expected


def test_codes_that_nothing_explains_need_a_decision():
    rows = graded((7, 3, 12))
    random.Random(0).shuffle(answers := [row["preference"] for row in rows])
    rows = [row | {"preference": answer} for row, answer in zip(rows, answers, strict=True)]
    with pytest.raises(InputError, match=r"codes 3, 7, 12.*--answer-codes.*survey\.answers"):
        read(rows)
    _, choices = read(rows, answer_codes="7=A, 3=tie, 12=B")
    assert Counter(c.chosen for c in choices) == Counter(
        {7: 0, 3: "tie", 12: 1}[a] for a in answers
    )


@pytest.mark.parametrize("hidden", ["", "N/A", "Not shown", -99])
def test_a_feature_that_a_task_does_not_show_cancels_out(hidden):
    def shown(task):
        name = ("price", "brand", "other")[task.serial % 3]
        return task._replace(
            options=[o | ({name: hidden} if name in o else {}) for o in task.options]
        )

    schema, choices = read(EXPORTS["mlogit long"](list(map(shown, TASKS))))
    assert schema.by_name["brand"].values == ("Acme", "Bolt", "Cora")
    for choice, task in zip(choices, TASKS, strict=True):
        for at, name in enumerate(("price", "brand")):
            found = [option[name] for option in choice.options]
            if task.serial % 3 == at:
                assert len(set(found)) == 1
                assert found[0] != hidden
            else:
                assert found == [option[name] for option in task.options]


@pytest.mark.parametrize("tool", ["mlogit long", "rows in threes", "apollo modes", "task first"])
def test_a_file_that_was_appended_twice_counts_once(tool, caplog):
    schema, choices = read(EXPORTS[tool](TASKS) * 2)
    assert_is_the_survey(choices)
    assert "count once" in caplog.text
    records = [choice.to_record() for choice in choices] * 2
    assert read_choices(records, schema) == choices
    assert len(read_choices(records, schema, every_row=True)) == len(records)


def test_equal_answers_of_unnamed_people_are_no_repeats(prices):
    rows = [
        {"task": task, "a_price": task, "b_price": 9, "choice": "AB"[person * task % 3 == 0]}
        for person in range(9)
        for task in range(1, 9)
    ]
    assert len(read_choices(rows, prices)) == len(rows)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (wide(lambda t: {"id": t.person, **spread(t, "{f}_{o}")}), "--chosen-column"),
        (wide(lambda t: {**spread(t, "{f}_{o}"), "choice": f"x{t.serial}y"}), "names none"),
        (wide(lambda t: {**spread(t, "{f}_{o}"), "choice": ""}), "no row says what was chosen"),
        (wide(lambda t: {**spread(t, "{f}_{o}"), "choice": -8 if t.best else 1}), "most answers"),
        (
            wide(lambda t: {**spread(t, "{f}_{o}", "abc"), "choice": t.best % 2 + 1}),
            "--chosen-base",
        ),
    ],
)
def test_a_draft_that_would_lose_most_choices_stops(rows, message):
    with pytest.raises(InputError, match=message):
        read(rows(TASKS))


def versioned(version):
    return [t for t in TASKS if t.person == version + 1]


# The survey in which each person sees one of three versions of the design.
SEEN = [t._replace(options=versioned(t.person % 3)[t.number - 1].options) for t in TASKS]
DESIGN = [
    {"Version": version + 1, "Task": task.number, "Concept": n + 1}
    | {f"Att {k} - {name}": cell for k, (name, cell) in enumerate(option.items(), 1)}
    for version in range(3)
    for task in versioned(version)
    for n, option in enumerate(task.options)
]


@pytest.mark.parametrize(
    "answers",
    [
        by_person(
            lambda t: {
                "sys_CBCVersion_CBC": t.person % 3 + 1,
                f"CBC_Random{t.number}": t.best + 1,
                "CBC_Fixed1": t.person % 2 + 1,
            }
        ),
        wide(
            lambda t: {
                "id": t.person,
                "version": t.person % 3 + 1,
                "task": t.number,
                "choice": t.best + 1,
            }
        ),
        long(
            lambda t, n, o: {
                "id": t.person,
                "block": t.person % 3 + 1,
                "set": t.number,
                "alt": n + 1,
                "choice": int(n == t.best),
            }
        ),
    ],
)
def test_a_design_beside_the_answers(file, answers):
    design = str(file(as_csv(DESIGN), "design.csv"))
    schema, choices = read(answers(SEEN), design=design)
    assert_is_the_survey(choices, SEEN)
    assert {fact.name for fact in schema.facts} <= {"age"}
    with pytest.raises(InputError, match="--design"):
        read_choices("in.csv", schema)
    with pytest.raises(InputError, match="the design has no Version 3"):
        read_choices("in.csv", schema, ReadOptions(design=str(file(as_csv(DESIGN[:24]), "d.csv"))))


@pytest.mark.parametrize("long_design", [False, True])
def test_a_maxdiff_design(file, long_design):
    def items(version, number):
        return random.Random(f"{version} {number}").sample(range(1, 11), 3)

    sets = [({"Version": v, "Set": s}, items(v, s)) for v in (1, 2) for s in range(1, 5)]
    design = [key | {f"Item{n}": item for n, item in enumerate(own, 1)} for key, own in sets]
    if long_design:
        design = [k | {"Position": n, "Item": i} for k, own in sets for n, i in enumerate(own, 1)]

    def row(task):
        shown = items(version := task.person % 2 + 1, task.number)
        picks = {"b": shown[task.best], "w": shown[task.order[2]]}
        return {"sys_MaxDiffVersion_MD": version} | {
            f"MD_{task.number}_{k}": picks[k] for k in "bw"
        }

    schema, choices = read(by_person(row)(TASKS), design=str(file(as_csv(design), "design.csv")))
    assert [(f.name, f.type) for f in schema.features] == [("item", "category")]
    assert [(c.chosen, c.worst) for c in choices] == [(t.best, t.order[2]) for t in TASKS]


def test_an_spss_survey_with_labelled_answers():
    brands = {1: "Acme", 2: "Bolt", 3: "Cora"}
    table = pd.DataFrame(EXPORTS["task last"](TASKS)).replace({v: k for k, v in brands.items()})
    labels = {name: brands for name in table if name.startswith("brand")}
    labels |= {f"choice_{n}": {k: f"Option {k}" for k in brands} for n in range(1, 5)}
    pyreadstat.write_sav(table.infer_objects(), "in.sav", variable_value_labels=labels)
    assert_is_the_survey(read("in.sav")[1])


def account(task):
    return f"I went by the price, as person {task.person} would"


@pytest.mark.parametrize("tool", ["mlogit long", "mlogit numbered"])
def test_a_statement_reads_the_same_wherever_it_stands(tool):
    def rows(where):
        return [
            row | {"why": account(task) if where(task) else ""}
            for task in TASKS
            for row in EXPORTS[tool]([task])
        ]

    schema, choices = read(rows(lambda task: task.number == 1))
    assert [(c.person, c.reason) for c in choices if c.reason] == [
        (str(task.person), account(task)) for task in TASKS[::4]
    ]
    assert all(choice.is_statement == bool(choice.reason) for choice in choices)
    for where in (lambda task: True), (lambda task: task.number == 4):
        assert read(rows(where)) == (schema, choices)
        assert read_choices("in.csv", schema.model_copy(update={"survey": None})) == choices
    for extension in "jsonl", "csv":
        write_choices(choices, schema, f"out.{extension}")
        assert read_choices(f"out.{extension}", schema) == choices
    scattered = read(rows(lambda task: task.number == task.person % 4 + 1))[1]
    assert not any(choice.is_statement for choice in scattered)


def test_a_person_with_words_and_no_choices_is_kept():
    rows = by_person(lambda t: {**spread(t, "t{t}_{f}_{o}"), f"choice{t.number}": t.best + 1})(
        TASKS
    )
    rows.append(dict.fromkeys(rows[0], "") | {"ResponseId": "quiet"})
    _, choices = read([row | {"How did you choose?": "by the price"} for row in rows])
    assert count_line(choices) == "15 people, 56 choices, 15 statements"


def test_json_rows_may_be_statements_or_repeat_one(prices):
    pair = {"options": [{"price": 1}, {"price": 2}], "chosen": 0}
    rows = [pair | {"person": task.person} for task in TASKS]
    said = [{"id": "statement", "person": t.person, "reason": account(t)} for t in TASKS[::4]]
    repeated = [row | {"reason": account(task)} for row, task in zip(rows, TASKS, strict=True)]
    assert read_choices(repeated, prices) == read_choices(rows + said, prices)
    dated = [row | {"sent": "Monday"} for row in said]
    assert read_choices(rows + dated, prices) == read_choices(rows + said, prices)


def test_a_table_with_other_features_is_no_list_of_statements(prices):
    with pytest.raises(InputError, match="found no options"):
        read_choices([{"person": 1, "cost_a": 1, "cost_b": 2, "Q1": "A", "why": "cheap"}], prices)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"q": "?", "options": [{"t": "x", "price": 1}, {"t": "y", "price": 2}]}),
        "q,a_t,a_price,b_t,b_price\n?,x,1,y,2\n",
        "id,q,t,price\n1,?,x,1\n1,?,y,2\n",
    ],
)
def test_unknown_fields_are_kept_on_request(file, prices, content):
    path = file(content, "in.txt")
    [choice] = read_choices(path, prices, keep_extra=True)
    options = [{"t": "x", "price": 1}, {"t": "y", "price": 2}]
    assert choice.to_record() == {"id": "1", "q": "?", "options": options}
    write_choices([choice], prices, "out.csv")
    assert read_choices("out.csv", prices, keep_extra=True) == [choice]
    assert "q" not in read_choices(path, prices)[0].to_record()


def test_options_keep_the_names_that_a_reason_may_use(file, prices):
    path = file("left_price,right_price,chosen,reason\n1,2,left,Right is dear\n1,2,left,cheap\n")
    assert [choice.labels for choice in read_choices(path, prices)] == [["left", "right"], None]
    named = [{"options": [{"name": "Pixel", "price": 1}, {"name": "Nokia", "price": 2}]}]
    assert read_choices(named, prices)[0].labels == ["Pixel", "Nokia"]


def test_levels_that_are_amounts_match_however_they_are_written():
    schema = {"features": [{"name": "ram", "type": "category", "values": ["8 GB", "16 GB"]}]}
    [choice] = read_choices([{"ram_a": "16GB", "ram_b": 8.0}], schema)
    assert choice.options == [{"ram": "16 GB"}, {"ram": "8 GB"}]


def numbered_conjoint(header, tasks, options):
    """A row for each person, in which `header` numbers the task, the option and the feature."""
    rng = random.Random(0)
    levels = ["Acme", "Bolt", "Core"], [10, 20, 30], ["red", "blue"]
    return [
        {"ResponseId": f"R_{person}"}
        | {f"Choice{t or ''}": rng.randint(1, options) for t in tasks}
        | {
            header.format(t=t, o=o, f=f): rng.choice(own)
            for t in tasks
            for o in range(1, options + 1)
            for f, own in enumerate(levels, 1)
        }
        for person in range(30)
    ]


@pytest.mark.parametrize(
    ("header", "tasks", "options"),
    [
        ("C{t}.{o}.{f}", [1, 2, 3], 3),
        ("C{t}.{f}.{o}", [1, 2, 3, 4], 3),
        ("x_{f}_{t}_{o}", [1, 2, 3], 2),
        ("x_{o}_{f}", [0], 3),
    ],
)
def test_the_values_tell_which_number_is_the_features(header, tasks, options):
    rows = numbered_conjoint(header, tasks, options)
    schema, choices = read(rows)
    assert [len(feature.values) for feature in schema.features] == [3, 0, 2]
    assert [list(option.values()) for option in choices[0].options] == [
        [rows[0][header.format(t=tasks[0], o=o + 1, f=f)] for f in (1, 2, 3)]
        for o in range(options)
    ]


def test_ratings_of_each_option_are_no_facts():
    rng = random.Random(1)
    rows = [
        row
        | {"age": rng.randint(20, 60)}
        | {f"Q{t}.2_{o}": rng.randint(1, 7) for t in (1, 2, 3) for o in (1, 2)}
        for row in numbered_conjoint("C{t}.{f}.{o}", [1, 2, 3], 2)
    ]
    assert [fact.name for fact in read(rows)[0].facts] == ["age"]


def test_a_feature_keeps_the_word_before_the_tasks_number():
    rng = random.Random(2)
    names = ["monthly_fee", "data_cap"]
    rows = [
        {f"{name}_{t}_{o}": rng.choice([10, 20]) for t in (1, 2) for o in "ab" for name in names}
        | {f"choice_{t}": rng.choice("AB") for t in (1, 2)}
        for _ in range(12)
    ]
    assert list(read(rows)[0].names) == names


def test_a_statement_may_stand_in_a_row_without_a_task():
    rng, rows = random.Random(3), []
    blank = dict.fromkeys(
        ["record_id", "cost_a", "cost_b", "wait_a", "wait_b", "pick", "i_chose"], ""
    )
    for person in range(1, 9):
        rows.append(blank | {"record_id": person, "i_chose": f"I would wait {person} days to save"})
        for answer in ["A", "B", "A", "#NULL!"]:
            shown = {key: rng.choice([10, 20, 30]) for key in blank if key.endswith(("_a", "_b"))}
            rows.append(blank | shown | {"record_id": person, "pick": answer})
    assert count_line(read(rows)[1]) == "8 people, 32 choices (8 unanswered), 8 statements"


def test_a_mistyped_task_number_is_no_feature():
    rng = random.Random(4)
    rows = [
        {"id": p, "task": t, "alt": a, "price": rng.choice([5, 8, 9]), "choice": int(a == pick)}
        for p in range(1, 7)
        for t in range(1, 5)
        for pick in [rng.randint(1, 2)]
        for a in (1, 2)
    ]
    rows[0]["task"] = "about 1"
    assert list(read(rows)[0].names) == ["price"]


def test_a_fault_in_a_design_names_its_row():
    Path("design.csv").write_text("task,option,price\n1,A,5\n1,B,6\n,A,7\n2,B,8\n")
    with pytest.raises(InputError, match=r"design.csv, row 4: no other option"):
        read([{"id": 1, "choice1": "A", "choice2": "B"}], design="design.csv")


def test_a_common_99_among_the_answers_must_be_explained():
    rng = random.Random(0)
    rows = [
        {"person": n // 6, "a_price": rng.randrange(50), "b_price": rng.randrange(50)}
        | {"chosen": rng.choice([1, 2]) if n % 10 else 99}
        for n in range(120)
    ]
    with pytest.raises(InputError, match="--answer-codes"):
        read(rows)
    _, choices = read(rows, answer_codes="1=a,2=b,99=none")
    assert sum(choice.chosen == "none" for choice in choices) == 12
