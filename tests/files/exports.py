"""One simulated survey, written as the tools that analysts use would write it."""

import random
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

BRANDS, MODES = ("Acme", "Bolt", "Cora"), ("car", "bus", "light_rail")
REASONS = ("it was the cheapest one", "I like that brand a lot", "it gets there much faster")


class Task(NamedTuple):
    person: int
    number: int
    serial: int
    options: list[dict[str, Any]]
    order: list[int]
    age: int
    reason: str

    @property
    def best(self) -> int:
        return self.order[0]


def simulate(people: int = 14, tasks: int = 4, seed: int = 0) -> list[Task]:
    rng = random.Random(seed)
    found = []
    for person in range(1, people + 1):
        age = rng.randrange(20, 70)
        for number in range(1, tasks + 1):
            options = [
                {"price": rng.randrange(100, 900, 50), "time": rng.randrange(5, 40), "brand": brand}
                for brand in rng.sample(BRANDS, 3)
            ]
            reason = f"{rng.choice(REASONS)}, as of {len(found)}"
            order = rng.sample(range(3), 3)
            found.append(Task(person, number, len(found) + 1, options, order, age, reason))
    return found


Rows = list[dict[str, Any]]
Export = Callable[[list[Task]], Rows]


def long(row: Callable[[Task, int, dict[str, Any]], dict[str, Any]]) -> Export:
    return lambda tasks: [row(t, n, o) for t in tasks for n, o in enumerate(t.options)]


def wide(row: Callable[[Task], dict[str, Any]]) -> Export:
    return lambda tasks: list(map(row, tasks))


def by_person(row: Callable[[Task], dict[str, Any]]) -> Export:
    def export(tasks: list[Task]) -> Rows:
        rows: dict[int, dict[str, Any]] = {}
        for task in tasks:
            first = {"ResponseId": f"R_{task.person * 7919}", "Progress": 100, "age": task.age}
            rows.setdefault(task.person, first).update(row(task))
        return list(rows.values())

    return export


def spread(task: Task, form: str, labels: Any = "123") -> dict[str, Any]:
    return {
        form.format(f=name, o=label, t=task.number): value
        for label, option in zip(labels, task.options, strict=True)
        for name, value in option.items()
    }


def slots(task: Task) -> Iterator[tuple[str, Any]]:
    """Attributes in another order for each person, each named in a column of its own."""
    names = random.Random(task.person).sample(list(task.options[0]), 3)
    for slot, name in enumerate(names, 1):
        yield f"F-{task.number}-{slot}", name
        for n, option in enumerate(task.options, 1):
            yield f"F-{task.number}-{n}-{slot}", option[name]


def described(task: Task) -> str:
    pick = task.options[task.best]
    return f"Laptop {'ABC'[task.best]}: ${pick['price']}, {pick['brand']}"


def under_subheaders(export: Export) -> Export:
    """Qualtrics follows the header with each question's wording and its import id."""

    def run(tasks: list[Task]) -> Rows:
        rows = export(tasks)
        wording = {key: "Response ID" if key == "ResponseId" else f"{key}?" for key in rows[0]}
        return [wording, {key: f'{{""ImportId"":""{key}""}}' for key in rows[0]}, *rows]

    return run


def expanded(tasks: list[Task]) -> Rows:
    """SurveyMonkey gives each answer a column, and names it in a second header row."""
    rows = by_person(
        lambda t: (
            spread(t, "Q{t} {o} {f}", "ABC")
            | {
                f"{'Which one?' * (n == 0)}\0{t.number} {label}": f"Option {label}" * (n == t.best)
                for n, label in enumerate("ABC")
            }
        )
    )(tasks)
    return [{key: f"Option {key[-1]}" * ("\0" in key) for key in rows[0]}, *rows]


def shuffled(export: Export) -> Export:
    """Sorted by alternative, as a reshape leaves a long table."""
    return lambda tasks: [row for n in range(3) for row in export(tasks)[n::3]]


# fmt: off
EXPORTS: dict[str, Export] = {
    "mlogit long": long(lambda t, n, o: {
        "choice": n == t.best, "id": t.person, "alt": n + 1, **o, "age": t.age, "chid": t.serial}),
    "mlogit modes": long(lambda t, n, o: {
        "": t.serial * 3 + n - 2, "individual": t.person, "trip": t.number, "mode": MODES[n],
        "choice": "yes" if n == t.best else "no", **o, "age": t.age}),
    "mlogit wide": wide(lambda t: {
        "id": t.person, "mode": MODES[t.best], **spread(t, "{f}.{o}", MODES), "age": t.age}),
    "mlogit numbered": wide(lambda t: {
        "choice": f"choice{t.best + 1}", "id": t.person, **spread(t, "{f}{o}"), "age": t.age,
        "hsg2": t.person % 2}),
    "cbcTools": long(lambda t, n, o: {
        "profileID": o["price"] + o["time"], "respID": t.person, "qID": t.number, "altID": n + 1,
        "obsID": t.serial, **o, "choice": int(n == t.best), "age": t.age}),
    "support.CEs": long(lambda t, n, o: {
        "ID": t.person, "BLOCK": t.person % 2, "QES": t.number, "ALT": n + 1, "RES": n == t.best,
        **o, "STR": 100 * t.person + t.number, "age": t.age}),
    "apollo modes": wide(lambda t: {
        "ID": t.person, "SP": 1, "SP_task": t.number, **{f"av_{m}": 1 for m in MODES},
        **spread(t, "{f}_{o}", MODES), "age": t.age, "choice": t.best + 1}),
    "Biogeme": wide(lambda t: {
        "ID": t.person, "AGE": t.age, **spread(t, "{o}_{f}", ("CAR", "BUS", "SM")),
        "CHOICE": t.best + 1}),
    "Sawtooth": long(lambda t, n, o: {
        "sys_RespNum": t.person, "Version": t.person % 3, "Task": t.number, "Concept": n + 1, **o,
        "Response": t.best + 1 if n == 0 else None, "age": t.age}),
    "conjointly": long(lambda t, n, o: {
        "participant_id": 90_000 + t.person, "set_seq_order": t.number,
        "alternative_seq_order": n + 1, "choice_indicator": int(n == t.best), **o, "age": t.age}),
    "cjoint": long(lambda t, n, o: {
        "CaseID": t.person, "contest_no": t.number, **o, "age": t.age, "profile": n + 1,
        "Chosen_Product": int(n == t.best)}),
    "Stata": shuffled(long(lambda t, n, o: {
        "pid": t.person, "gid": t.serial, "_j": n + 1, "y": int(n == t.best), **o, "age": t.age})),
    "no usual name": long(lambda t, n, o: {
        "Befragter": t.person, "Runde": t.number, **o, "gekauft": int(n == t.best), "age": t.age}),
    "no task column": long(lambda t, n, o: {
        "id": t.person, "alt": "ABC"[n], **o, "chosen": "x" * (n == t.best), "age": t.age}),
    "marks in a row": wide(lambda t: {
        "subject": f"s{t.person}", **spread(t, "alt{o}.{f}"), "age": t.age,
        **{f"choice{n + 1}": int(n == t.best) for n in range(3)}}),
    "a form's question": wide(lambda t: {
        "Email": f"{t.person}@example.org", "age": t.age, **spread(t, "{f} {o}", "ABC"),
        **{f"trust_{n}": (t.person + n) % 5 for n in range(1, 6)},
        "Q7": f"Flat {'ABC'[t.best]}", "Q8": t.reason}),
    "Qualtrics slots": by_person(lambda t: {
        f"Q{2 * t.number}": f"Option {t.best + 1}", f"Q{2 * t.number + 1}": t.reason,
        **dict(slots(t))}),
    "Qualtrics CBC": by_person(lambda t: {
        f"C{t.number}": t.best + 1, **spread(t, "{f}.{t}.{o}_CBCONJOINT")}),
    "task first": by_person(lambda t: {
        **spread(t, "task{t}_{o}_{f}", "abc"), f"task{t.number}_choice": "ABC"[t.best],
        f"task{t.number}_why": t.reason}),
    "task last": by_person(lambda t: {
        **spread(t, "{f}_{o}_{t}"), f"choice_{t.number}": t.best + 1}),
    "repeated headers": by_person(lambda t: {
        **spread(t, "{f} {o}\0{t}", "ABC"), f"Which one?\0{t.number}": "ABC"[t.best],
        f"Why?\0{t.number}": t.reason}),
    "repeated reasons": by_person(lambda t: {
        **spread(t, "Q{t} {o} {f}", "ABC"), f"Q{t.number}": "ABC"[t.best],
        f"Why?\0{t.number}": t.reason}),
    "Sawtooth's zeros": long(lambda t, n, o: {
        "CaseID": t.person, "Task#": t.number, "Concept#": n + 1, **o, "age": t.age,
        "Response": (t.best + 1) * (n == 0)}),
    "SAS": long(lambda t, n, o: {
        "Subj": t.person, "Set": t.number, "c": 1 + (n != t.best), **o, "age": t.age}),
    "row names": long(lambda t, n, o: {
        "": f"set{t.number}.alt{n + 1}", "ID": t.person, **o, "Y": int(n == t.best), "age": t.age}),
    "value labels": long(lambda t, n, o: {
        "id": t.person, "cs": t.number, **o, "age": t.age,
        "choice": "1. Chosen" if n == t.best else "0. Not chosen"}),
    "floats": long(lambda t, n, o: {
        "id": float(t.person), "t": float(t.number), "alt": n + 1.0, "choice": t.best + 1.0, **o,
        "age": float(t.age)}),
    "1 and 2 for yes and no": long(lambda t, n, o: {
        "id": t.person, "task": t.number, **o, "chosen": 2 - (n == t.best), "age": t.age}),
    "rows in threes": long(lambda t, n, o: {
        "id": t.person, "choice": int(n == t.best), **o, "age": t.age}),
    "by brand, long": long(lambda t, n, o: {
        "id": t.person, "task": t.number, "alt": n + 1, **o, "age": t.age,
        "choice": t.options[t.best]["brand"]}),
    "by id": long(lambda t, n, o: {
        "user": t.person, "session": t.number, "product_id": 100 + t.serial % 7 * 3 + n, **o,
        "chosen_id": 100 + t.serial % 7 * 3 + t.best, "age": t.age}),
    "by brand, wide": wide(lambda t: {
        "id": t.person, **spread(t, "{f}_{o}"), "choice": t.options[t.best]["brand"],
        "age": t.age}),
    "names that end in numbers": wide(lambda t: {
        "Panel.hid": t.person, **spread(t, "{f}.{o}", ("acme32", "bolt32", "acme41")),
        "age": t.age, "choice": ("acme32", "bolt32", "acme41")[t.best]}),
    "a status quo": wide(lambda t: {
        "id": t.person, **spread(t, "{f}_{o}", ("A", "B", "SQ")), "age": t.age,
        "choice": ("A", "B", "SQ")[t.best]}),
    "a status quo as 0": wide(lambda t: {
        "id": t.person, **spread(t, "{f}_{o}", ("current", 1, 2)), "age": t.age, "choice": t.best}),
    "Ngene": wide(lambda t: {
        "Respondent": t.person, "Design": 1, "Choice situation": t.number, "Block": t.person % 2,
        **spread(t, "alt{o}.{f}"), "Choice": t.best + 1, "age": t.age}),
    "a battery of statements": wide(lambda t: {
        "ID": t.person, **spread(t, "{f}_{o}", ("pt", "car", "bike")), "age": t.age,
        **{f"{s}{n:02}": t.serial * n % 5 for s in ("Envir", "Mobil") for n in range(1, 9)},
        "Choice": t.best}),
    "no name for the answer": wide(lambda t: {
        "trip_id": t.serial, "household_id": t.person, "trip_n": t.number, "mode": t.best + 1,
        **spread(t, "{f}_{o}", ("walk", "pt", "drive")), "age": t.age}),
    "a sentence": wide(lambda t: {
        "id": t.person, **spread(t, "{f} {o}", "ABC"), "age": t.age,
        "Choice": f"I prefer option {'ABC'[t.best]}"}),
    "Google Forms": by_person(lambda t: {
        **spread(t, "Q{t} {o} {f}", "ABC"), f"{t.number}. Which would you buy?": described(t),
        f"Why did you pick it?\0{t.number}": t.reason}),
    "SurveyMonkey": expanded,
    "Qualtrics with ratings": under_subheaders(by_person(lambda t: {
        f"Q{t.number}.1": f"Candidate {t.best + 1}", **dict(slots(t)),
        **{f"Q{t.number}.2_{n}": t.serial * n % 7 + 1 for n in (1, 2, 3)}})),
    "several tasks, named": by_person(lambda t: {
        **spread(t, "{f}_{o}_{t}", MODES), f"choice_{t.number}": MODES[t.best]}),
    "no gap, lettered": wide(lambda t: {
        "id": t.person, **spread(t, "{f}{o}", "abc"), "age": t.age, "choice": "ABC"[t.best]}),
    "no gap, named": wide(lambda t: {
        "id": t.person, **spread(t, "{o}{f}", ("car", "bus", "rail")), "age": t.age,
        "choice": t.best + 1}),
    "several tasks, marked": by_person(lambda t: {
        **spread(t, "t{t}_{f}_{o}"),
        **{f"t{t.number}_chosen_{n + 1}": int(n == t.best) for n in range(3)}}),
}
RANKINGS: dict[str, Export] = {
    "long": long(lambda t, n, o: {
        "id": t.person, "task": t.number, **o, "rank": t.order.index(n) + 1}),
    "long, as the choice": long(lambda t, n, o: {
        "id": t.person, "task": t.number, **o, "choice": t.order.index(n) + 1}),
    "a rank each": wide(lambda t: {
        "id": t.person, **spread(t, "{f}_{o}", "abc"),
        **{f"rank_{'abc'[n]}": t.order.index(n) + 1 for n in range(3)}}),
    "named": wide(lambda t: {
        "id": t.person, **spread(t, "{f}.{o}", MODES),
        **{f"ch.{MODES[n]}": t.order.index(n) + 1 for n in range(3)}}),
    "in one cell": wide(lambda t: {
        "id": t.person, **spread(t, "{f}_{o}", "abc"),
        "ranking": " > ".join("ABC"[n] for n in t.order)}),
    "a place each": wide(lambda t: {
        "ID": t.person, "task": t.number, "best": t.best + 1, "second_pref": t.order[1] + 1,
        "third_pref": t.order[2] + 1, **spread(t, "{f}_{o}")}),
    "several tasks": by_person(lambda t: {
        **{f"Q{t.number}_{n + 1}": t.order.index(n) + 1 for n in range(3)}, **dict(slots(t))}),
}
BEST_WORST: dict[str, Export] = {
    "two marks": long(lambda t, n, o: {
        "id": t.person, "task": t.number, **o, "best": int(n == t.best),
        "worst": int(n == t.order[2])}),
    "one mark": long(lambda t, n, o: {
        "id": t.person, "task": t.number, **o, "response": 1 - t.order.index(n)}),
    "wide": wide(lambda t: {
        "id": t.person, **spread(t, "{f}_{o}", "abc"), "Most preferred": "ABC"[t.best],
        "Least preferred": "ABC"[t.order[2]]}),
    "several tasks": by_person(lambda t: {
        **spread(t, "t{t}_{f}_{o}"), f"best{t.number}": t.best + 1,
        f"worst{t.number}": t.order[2] + 1}),
}
# fmt: on


def as_csv(rows: Rows) -> str:
    """What follows a NUL in a key only keeps repeated headers apart."""
    lines = [[key.partition("\0")[0] for key in rows[0]], *(row.values() for row in rows)]
    cells = (("" if cell is None else f'"{cell}"' for cell in line) for line in lines)
    return "".join(f"{','.join(line)}\n" for line in cells)
