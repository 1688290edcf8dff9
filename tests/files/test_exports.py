"""Unlike layouts of one survey all read as that survey, and the schema can correct a reading."""

import random

import pytest

from pragpref import draft_schema
from pragpref.core.errors import InputError
from pragpref.core.query import Query
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import dump_schema, load_schema
from pragpref.files.surveys.choices import read_choices
from pragpref.files.surveys.option_lists import read_named_options
from pragpref.files.tables.output import write_choices
from pragpref.files.texts import read_texts
from tests.files.exports import (
    BEST_WORST,
    EXPORTS,
    MODES,
    RANKINGS,
    as_csv,
    long,
    simulate,
    spread,
    wide,
)

TASKS = simulate()
FEATURES = [
    {"name": "price", "type": "number"},
    {"name": "time", "type": "number"},
    {"name": "brand", "type": "category", "values": ["Acme", "Bolt", "Cora"]},
]


@pytest.fixture
def read(file):
    """Draft a schema for some rows, save it, and read them with it."""

    def run(rows, **flags):
        path = file(as_csv(rows))
        schema = load_schema(file(dump_schema(draft_schema(path, ReadOptions(**flags))), "s.yaml"))
        return schema, read_choices(path, schema)

    return run


def assert_is_the_survey(choices, tasks=TASKS):
    people = list(dict.fromkeys(choice.person for choice in choices))
    assert [people.index(choice.person) + 1 for choice in choices] == [t.person for t in tasks]
    assert [choice.chosen for choice in choices] == [task.best for task in tasks]
    found = [[{k: o[k] for k in ("price", "time", "brand")} for o in c.options] for c in choices]
    assert found == [task.options for task in tasks]


@pytest.mark.parametrize("tool", EXPORTS)
def test_a_draft_reads_each_export(read, tool):
    tasks = simulate(seed=list(EXPORTS).index(tool))
    rows = EXPORTS[tool](tasks)
    schema, choices = read(rows)
    assert_is_the_survey(choices, tasks)
    assert set(schema.names) - {"mode", "alternative", "j", "product_id"} == {
        "price",
        "time",
        "brand",
    }
    assert [choice.facts["age"] for choice in choices] == [task.age for task in tasks]
    if tasks[0].reason in rows[0].values():
        assert [choice.reason for choice in choices] == [task.reason for task in tasks]


UNNAMED_ANSWERS = ("SAS", "no usual name", "a form's question", "no name for the answer", "by id")


@pytest.mark.parametrize("tool", [tool for tool in EXPORTS if tool not in UNNAMED_ANSWERS])
def test_a_schema_without_roles_reads_them_too(file, tool):
    assert_is_the_survey(read_choices(file(as_csv(EXPORTS[tool](TASKS))), {"features": FEATURES}))


@pytest.mark.parametrize("layout", RANKINGS)
def test_rankings(read, layout):
    _, choices = read(RANKINGS[layout](TASKS))
    assert_is_the_survey(choices)
    assert [choice.ranking for choice in choices] == [task.order for task in TASKS]


@pytest.mark.parametrize("layout", BEST_WORST)
def test_best_and_worst(read, layout):
    schema, choices = read(BEST_WORST[layout](TASKS))
    assert_is_the_survey(choices)
    assert len(schema.features) == 3
    assert [choice.worst for choice in choices] == [task.order[2] for task in TASKS]


@pytest.mark.parametrize("tool", ["mlogit modes", "mlogit wide", "apollo modes"])
def test_a_named_alternative_has_a_constant(read, tool):
    schema, choices = read(EXPORTS[tool](TASKS))
    assert {tuple(o[schema.names[0]] for o in c.options) for c in choices} == {MODES}


@pytest.mark.parametrize("extension", ["jsonl", "csv"])
@pytest.mark.parametrize("tool", ["mlogit long", "mlogit wide", "mlogit numbered", "task first"])
def test_a_schema_with_roles_reads_other_layouts(read, file, tool, extension):
    schema, choices = read(EXPORTS[tool](TASKS))
    write_choices(choices, schema, f"out.{extension}")
    assert read_choices(f"out.{extension}", schema) == choices
    assert_is_the_survey(read_choices(file(as_csv(EXPORTS["apollo modes"](TASKS))), schema))
    shortlist = [{"id": "s", **option} for option in choices[0].options]
    [asked] = read_choices(shortlist, schema)
    assert (asked.person, asked.options, asked.chosen) == (None, choices[0].options, None)


def test_a_holdout_may_have_a_further_option(read):
    pairs = [{"price_a": n, "price_b": 2 * n, "choice": "AB"[n % 2]} for n in range(9, 19)]
    schema, _ = read(pairs)
    [choice] = read_choices([pairs[0] | {"price_c": 5}], schema)
    assert len(choice.options) == 3


def declines(task):
    return task.serial % 4 == 0


def with_opt_out(row):
    nothing = {"price": 0, "time": 0, "brand": None}
    return lambda tasks: long(row)([t._replace(options=[*t.options, nothing]) for t in tasks])


# fmt: off
WITH_NONE = [
    long(lambda t, n, o: {"id": t.person, "task": t.number, **o,
                          "choice": int(n == t.best and not declines(t))}),
    with_opt_out(lambda t, n, o: {"id": t.person, "task": t.number, **o, "no_choice": int(n == 3),
                                  "choice": int(n == (3 if declines(t) else t.best))}),
    with_opt_out(lambda t, n, o: {"id": t.person, "task": t.number, "concept": n + 1, **o,
                                  "choice": 4 if declines(t) else t.best + 1}),
    long(lambda t, n, o: {"id": t.person, "task": t.number, "concept": n + 1, **o,
                          "choice": 4 if declines(t) else t.best + 1}),
    wide(lambda t: {"id": t.person, **spread(t, "{f}{o}"),
                    "choice": 0 if declines(t) else t.best + 1}),
    wide(lambda t: {"id": t.person, **spread(t, "{o}_{f}", "abc"),
                    "choice": 4 if declines(t) else t.best + 1}),
    wide(lambda t: {"id": t.person, **spread(t, "{o}_{f}", "abc"),
                    "choice": "NONE: I wouldn't choose any of these." if declines(t)
                    else "ABC"[t.best]}),
]
# fmt: on


@pytest.mark.parametrize("export", WITH_NONE)
def test_none_of_these(read, export):
    schema, choices = read(export(TASKS))
    assert schema.names == ("price", "time", "brand")
    assert [c.chosen for c in choices] == ["none" if declines(t) else t.best for t in TASKS]
    assert {len(choice.options) for choice in choices} == {3}


def test_what_is_not_available_is_left_out_and_shows_the_codes_order(read):
    def row(task):
        barred = task.order[2] if task.serial % 2 else None
        available = {f"{mode}_avail": int(n != barred) for n, mode in enumerate(MODES)}
        code = (2, 3, 1)[task.best]
        return {"id": task.person, **spread(task, "{f}_{o}", MODES), "choice": code} | {
            f"avail_{key.removesuffix('_avail')}": on for key, on in available.items()
        }

    _, choices = read(wide(row)(TASKS))
    assert [len(choice.options) for choice in choices] == [3 - t.serial % 2 for t in TASKS]
    assert [c.options[c.chosen]["alternative"] for c in choices] == [MODES[t.best] for t in TASKS]


def test_dummies_do_not_make_a_long_table_wide(read):
    def row(task, n, option):
        brands = {f"brand{k}": int(option["brand"] == b) for k, b in enumerate(("Acme", "Bolt"), 1)}
        sizes = {f"size{k}": int(option["time"] % 3 == k) for k in (1, 2)}
        return {
            "id": task.person,
            "obs": task.serial,
            **brands,
            **sizes,
            "got": int(n == task.best),
        }

    schema, choices = read(long(row)(TASKS))
    assert schema.names == ("brand1", "brand2", "size1", "size2")
    assert [choice.chosen for choice in choices] == [task.best for task in TASKS]


def test_a_survey_weight_is_no_feature_and_a_product_weight_no_survey_weight(read):
    rows = long(lambda t, n, o: {"id": t.person, "task": t.number, "weight": o["time"]})(TASKS)
    marks = (int(n == task.best) for task in TASKS for n in range(3))
    schema, choices = read([r | {"choice": next(marks), "wt": r["id"] / 8} for r in rows])
    assert schema.names == ("weight",)
    assert [choice.weight for choice in choices] == [task.person / 8 for task in TASKS]


def test_weights_that_average_1_need_no_usual_name(read):
    rows = EXPORTS["mlogit long"](TASKS)
    _, choices = read([row | {"ponderador": 0.25 + row["id"] / 10} for row in rows])
    assert [choice.weight for choice in choices] == [0.25 + t.person / 10 for t in TASKS]


def test_best_worst_items_are_a_category(read):
    def items(task):
        return [3 * n + option["time"] % 3 + 1 for n, option in enumerate(task.options)]

    def row(task):
        shown = {f"Item{n}": item for n, item in enumerate(items(task), 1)}
        picks = {"Best": items(task)[task.best], "Worst": items(task)[task.order[2]]}
        return {"id": task.person, **shown, **picks}

    schema, choices = read(wide(row)(TASKS))
    assert schema.by_name["item"].values == tuple("123456789")
    assert [(c.chosen, c.worst) for c in choices] == [(t.best, t.order[2]) for t in TASKS]


def test_an_answer_by_value_must_tell_the_options_apart(read):
    schema, _ = read(rows := EXPORTS["by brand, wide"](TASKS))
    with pytest.raises(InputError, match="'Acme' is the brand of 2 options"):
        read_choices(
            [rows[0] | {"brand_1": "Acme", "brand_2": "Acme", "brand_3": "Bolt", "choice": "Acme"}],
            schema,
        )


def test_two_tasks_a_person_are_not_two_options_of_a_task(read):
    rng = random.Random(0)
    rows = [
        {"id": n // 2, "choice": rng.randrange(2)}
        | {f"{name}_{label}": rng.randrange(99) for name in ("price", "time") for label in "ab"}
        for n in range(80)
    ]
    assert [choice.chosen for choice in read(rows)[1]] == [row["choice"] for row in rows]


def test_a_slip_among_marks_does_not_turn_them_into_numbers(file):
    rows = EXPORTS["cbcTools"](TASKS)
    next(row for row in rows if row["choice"])["choice"] = 2
    with pytest.raises(InputError, match="'2' is neither yes nor no"):
        read_choices(file(as_csv(rows)), {"features": FEATURES})


def test_what_gives_the_answer_away_is_no_feature_and_no_fact(read, caplog):
    rated = long(lambda t, n, o: {"id": t.serial, **o, "score": 9 - t.order.index(n)})(TASKS)
    schema, _ = read([row | {"chosen": int(row["score"] == 9)} for row in rated])
    assert "score" not in schema.names
    assert "'score' is no feature" in caplog.text
    rows = EXPORTS["mlogit wide"](simulate(tasks=1, people=60))
    schema, _ = read([row | {"paid": row[f"price.{row['mode']}"]} for row in rows])
    assert [fact.name for fact in schema.facts] == ["age"]


def test_answers_without_their_design_are_named_as_such():
    with pytest.raises(InputError, match="--design"):
        draft_schema([{"sys_RespNum": n, "CBC_Random1": n % 3 + 1} for n in range(9)])


def test_a_skipped_task_may_have_a_code(read):
    rows = EXPORTS["Qualtrics CBC"](TASKS)
    rows[0]["C2"] = rows[1]["C2"] = -99
    expected = [None if task.number == 2 and task.person < 3 else task.best for task in TASKS]
    assert [choice.chosen for choice in read(rows)[1]] == expected


def test_a_feature_may_be_named_like_a_label_or_a_record(read):
    def row(task, n, option):
        shown = {
            "Side": option["time"] % 2,
            "Name": option["brand"],
            "Profile ID": task.serial * 7 + n,
        }
        return {"id": task.person, "task": task.number, "alt": n, **shown, "y": int(n == task.best)}

    assert read(long(row)(TASKS))[0].names == ("side", "name")


def test_pooled_choices_are_pointed_out(read, caplog):
    read(wide(lambda t: {**spread(t, "{f}{o}"), "choice": t.best + 1})(TASKS))
    assert "all count as one person's (see --person-column)" in caplog.text


def test_two_likely_answers_need_a_decision(read):
    rows = wide(lambda t: {**spread(t, "{f}{o}"), "k": t.best + 1, "m": t.order[1] + 1})(TASKS)
    with pytest.raises(InputError, match=r"any of 'k', 'm' .*--chosen-column"):
        read(rows)
    assert [c.chosen for c in read(rows, chosen_column="k")[1]] == [t.best for t in TASKS]


def test_a_code_too_many_needs_a_decision(read):
    rows = [{"a_price": n, "b_price": 9, "choice": n % 3} for n in range(30)]
    with pytest.raises(InputError, match="--chosen-base"):
        read(rows)
    assert [c.chosen for c in read(rows, chosen_base=1)[1][:3]] == ["none", 0, 1]
    assert [c.chosen for c in read(rows, chosen_base=0)[1][:3]] == [0, 1, "none"]


def test_a_corrected_role_is_followed(file):
    path = file(as_csv(EXPORTS["apollo modes"](TASKS)))
    text = dump_schema(draft_schema(path)).replace("ID: person", "ID: ignored")
    text = text.replace("age: fact", "age: person").replace("'1': car", "'1': none")
    choices = read_choices(path, file(text, "schema.yaml"))
    assert [choice.person for choice in choices] == [str(task.age) for task in TASKS]
    assert [choice.chosen for choice in choices] == [task.best or "none" for task in TASKS]
    flagged = read_choices(path, "schema.yaml", ReadOptions(person_column="ID"))
    assert [choice.person for choice in flagged] == [str(task.person) for task in TASKS]


def test_level_codes(read, caplog):
    def row(task, n, option):
        codes = {"brand": "ABC".index(option["brand"][0]) + 1, "size": option["time"] % 4 + 1}
        return {"id": task.person, "task": task.number, **codes, "choice": int(n == task.best)}

    rows = long(row)(TASKS)
    assert [feature.type for feature in read(rows)[0].features] == ["category"] * 2
    schema, _ = read([each | {"price": 7 * at % 23} for at, each in enumerate(rows)])
    assert schema.by_name["brand"].type == "number"
    assert "may be codes of levels: 'brand', 'size'" in caplog.text


@pytest.mark.parametrize(
    "cell",
    [
        "not A",
        "no A",
        "nicht A",
        "avoid A",
        "maybe A",
        "A or B",
        "A - B",
        "A: no",
        "I don't want A",
    ],
)
def test_a_word_about_an_option_does_not_choose_it(file, prices, cell):
    with pytest.raises(InputError, match=f"row 2: chosen: {cell!r} names none"):
        read_choices(file(f"a_price,b_price,chosen\n1,2,{cell}\n1,2,B\n"), prices)


@pytest.mark.parametrize("cell", ["neither", "None", "None of the above", "opt-out", "keine"])
def test_words_for_none(file, prices, cell):
    assert read_choices(file(f"a_price,b_price,chosen\n1,2,{cell}\n"), prices)[0].chosen == "none"


def test_a_row_of_sums_without_a_label(file, prices, caplog):
    path = file("a_price,b_price,chosen\n1,2,A\n3,4,B\n5,6,A\n9,12,\n")
    assert len(read_choices(path, prices)) == 3
    assert "row 5 holds the columns' sums" in caplog.text


@pytest.mark.parametrize("tool", ["mlogit long", "Stata", "apollo modes", "no task column"])
def test_texts_get_the_same_context_across_blocks(read, monkeypatch, tool):
    monkeypatch.setattr("pragpref.files.surveys.contexts._BLOCK_ROWS", 50)
    schema, choices = read([row | {"reason": "x"} for row in EXPORTS[tool](TASKS)])
    queries = dict.fromkeys(row.query for row in read_texts("in.csv", schema=schema))
    assert list(queries) == list(map(Query.of, choices))


def test_texts_come_from_one_of_a_rows_tasks(read, caplog):
    schema, choices = read(EXPORTS["repeated headers"](TASKS))
    for flags, task in ({}, 0), ({"text_column": "Why? #2"}, 1):
        rows = read_texts("in.csv", ReadOptions(**flags), schema)
        assert [row.query for row in rows] == list(map(Query.of, choices[task::4]))
    assert "reading 'Why?', and not 'Why? #2'" in caplog.text


def test_options_keep_their_names_which_may_give_the_constant(read, file):
    schema, _ = read(EXPORTS["mlogit wide"](TASKS))
    path = file("Product;price;time;brand\nLight rail;1.200;9;Acme\n")
    [(name, option)] = read_named_options(path, schema, ReadOptions(decimal="comma"))
    assert (name, option["alternative"], option["price"]) == ("Light rail", "light_rail", 1200)


@pytest.mark.parametrize(
    ("name", "people", "count"),
    [
        ("electricity", 361, 4308),
        ("train", 235, 2929),
        ("heating", 900, 900),
        ("modecanada", 4324, 4324),
        ("swissmetro", 1191, 10719),
        ("cars_us", 384, 5760),
        ("camera", 332, 5312),
    ],
)
def test_real_surveys(cli, data_dir, name, people, count):
    done = cli("schema", "init", data_dir / "surveys" / f"{name}.csv", "-o", "schema.yaml")
    assert f"{people:,} people, {count:,} choices" in done.stderr
    assert "don't fit" not in done.stderr


@pytest.mark.parametrize(
    ("header", "labels", "named"),
    [
        ("chose_a", "ab", 0),
        ("choice_B", "ab", 1),
        ("left_chosen", ("left", "right"), 0),
        ("chose_option1", "12", 0),
        ("choice_car", ("car", "bus"), 0),
    ],
)
@pytest.mark.parametrize("marks", [(0, 1), ("no", "yes")])
def test_an_answer_may_say_whether_one_option_was_chosen(read, header, labels, named, marks):
    def row(task):
        pair = task._replace(options=task.options[:2])
        answer = marks[task.best % 2 == named]
        return {"id": task.person, **spread(pair, "{f}_{o}", labels), header: answer}

    _, choices = read(wide(row)(TASKS))
    assert [choice.chosen for choice in choices] == [task.best % 2 for task in TASKS]


@pytest.mark.parametrize("codes", [(1, 0), (1, 2), ("A", "B")])
def test_a_row_may_hold_the_differences_of_a_pair(read, codes):
    def gaps(first, second, *_):
        return {
            "high_price": first["price"] - second["price"],
            "high_time": first["time"] - second["time"],
            "low_price": (first["price"] < 300) - (second["price"] < 300),
        }

    schema, choices = read(
        [
            {"id": t.person, "choice": codes[t.best % 2], **gaps(*t.options), "age": t.age}
            for t in TASKS
        ]
    )
    assert [fact.name for fact in schema.facts] == ["age"]
    for choice, task in zip(choices, TASKS, strict=True):
        first, second = choice.options
        assert {name: first[name] - second[name] for name in first} == gaps(*task.options)
        assert (choice.person, choice.chosen) == (str(task.person), task.best % 2)


def test_each_product_may_have_one_column_of_any_name(read):
    def row(task):
        prices = (option["price"] for option in task.options)
        shelf = dict(zip(("PAcme_Tub", "PAcme_Can", "PBolt"), prices, strict=True))
        return {"hhid": task.person, "choice": task.best + 1, **shelf, "age": task.age}

    _, choices = read(wide(row)(TASKS))
    assert [choice.chosen for choice in choices] == [task.best for task in TASKS]
    assert [[option["value"] for option in choice.options] for choice in choices] == [
        [option["price"] for option in task.options] for task in TASKS
    ]


def test_a_code_for_no_answer_is_not_a_further_option(read):
    def row(task):
        first, second, _ = task.options
        return {
            "ID": task.person,
            "TimeBus": first["time"],
            "WaitBus": task.age % 7 + task.number,
            "CostBus": first["price"],
            "TimeCar": second["time"],
            "CostCar": second["price"],
            "Choice": task.best - 1,
        }

    schema, choices = read(wide(row)(TASKS))
    assert schema.by_name["alternative"].values == ("bus", "car")
    assert [choice.chosen for choice in choices] == [[None, 0, 1][task.best] for task in TASKS]


def test_the_opt_outs_constant_is_neither_the_answer_nor_a_feature(read):
    def row(task, n, option):
        shown = {key: option[key] * (n < 2) for key in ("price", "time")}
        return {"ID": task.person, "no.choice.cte": int(n == 2), **shown, "Y": int(n == task.best)}

    schema, choices = read(long(row)(TASKS))
    assert list(schema.names) == ["price", "time"]
    assert [choice.chosen for choice in choices] == [[0, 1, "none"][task.best] for task in TASKS]


def test_numbered_alternatives_that_come_and_go_have_constants(read):
    rows = [
        {"case": task.serial, "altnum": n + 1, "chose": int(n == task.best), **option}
        for task in TASKS
        for n, option in enumerate(task.options)
        if task.serial % 2 or n != task.order[-1]
    ]
    _, choices = read(rows)
    assert [choice.options[choice.chosen]["altnum"] for choice in choices] == [
        str(task.best + 1) for task in TASKS
    ]


def test_qualtrics_wording_is_known_by_the_import_ids_below_it(read):
    rows = EXPORTS["Qualtrics slots"](TASKS)
    ids = {key: f'{{""ImportId"":""{key}""}}' for key in rows[0]}
    wording = {key: key.replace("ResponseId", "Antwort-ID") for key in rows[0]}
    assert_is_the_survey(read([wording, ids, *rows])[1])


@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize(
    ("form", "labels", "names"),
    [
        ("{f} ({o})", ("car", "bus", "rail"), ("cost", "time")),
        ("{o}.{f}", ("gas", "coal", "wood"), ("att1", "att2")),
        ("{o} {f}", ("A", "B", "SQ"), ("x1", "x2")),
        ("{f}{o}", ("1", "2", "sq"), ("cost", "time")),
        ("{o}{f}", ("1", "2", "3"), ("cost", "time")),
        ("{f}_{o}", ("acme41", "acme32", "bolt32"), ("cost", "time")),
    ],
)
def test_headers_are_cut_where_they_make_the_likeliest_grid(read, form, labels, names, numbered):
    def row(task):
        cells = {
            form.format(f=name, o=label): option[key]
            for label, option in zip(labels, task.options, strict=True)
            for name, key in zip(names, ("price", "time"), strict=True)
        }
        answer = task.best + 1 if numbered else labels[task.best]
        return {"id": task.person, "choice": answer, **cells, "car_owner": task.person % 2}

    schema, choices = read(wide(row)(TASKS))
    assert [(f.name, f.unit) for f in schema.features[-2:]] == [(name, None) for name in names]
    assert [fact.name for fact in schema.facts] == ["car_owner"]
    assert [c.options[c.chosen][names[0]] for c in choices] == [
        task.options[task.best]["price"] for task in TASKS
    ]
