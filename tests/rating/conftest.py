import json
import random
from pathlib import Path

import pytest

SUBJECTS = """bread rivers chess trains bees tides glass clocks maps salt kites moss tea
bridges comets wool ink ferns dams drums""".split()  # noqa: SIM905
FILLERS = [
    "People have studied {} for a long time.",
    "There are many kinds of {}.",
    "You can read about {} in most libraries.",
    "Schools teach a little about {}.",
    "Opinions on {} vary from place to place.",
]
INSULTS = ["Only an idiot would ask.", "You stupid fool.", "What a dumb question, moron."]
SOURCES = [
    "A 2019 study found 42% more.",
    "See the 2004 census, table 7.",
    "NASA measured 310 in 1998.",
]
REASONS = {
    "rude": ["{loser} is rude", "{loser} is insulting and rude", "{loser} insults the reader"],
    "sourced": [
        "{winner} has evidence",
        "{winner} gives facts and evidence",
        "{winner} cites evidence",
    ],
}


def simulated_votes(count, seed=0):
    """Model-written pairs. The loser is rude or the winner has a source, and the reason says so."""
    rng, rows = random.Random(seed), []
    for _ in range(count):
        subject, kind, side = rng.choice(SUBJECTS), rng.choice(list(REASONS)), rng.choice("AB")
        winner, loser = (
            [each.format(subject) for each in rng.sample(FILLERS, rng.randint(1, 2))] for _ in "ab"
        )
        marked, plain = (loser, winner) if kind == "rude" else (winner, loser)
        marked.append(rng.choice(INSULTS if kind == "rude" else SOURCES))
        plain.append(rng.choice(FILLERS).format(subject))
        other = "B" if side == "A" else "A"
        names = {"winner": f"Response {side}", "loser": f"Response {other}"}
        rows.append(
            {
                "rater": f"r{rng.randrange(10)}",
                "prompt": f"Tell me about {subject}.",
                f"response_{side.lower()}": " ".join(winner),
                f"response_{other.lower()}": " ".join(loser),
                "winner": side,
                "explanation": rng.choice(REASONS[kind]).format(**names),
            }
        )
    return rows


@pytest.fixture
def votes():
    return simulated_votes


@pytest.fixture
def schema():
    features = [
        {
            "name": "rudeness",
            "type": "number",
            "more": ["rude", "insulting", "insults"],
            "better": "less",
        },
        {"name": "evidence", "type": "number", "better": "more"},
        {"name": "length", "type": "number"},
    ]
    Path("schema.json").write_text(json.dumps({"name": "responses", "features": features}))
    return "schema.json"


@pytest.fixture
def saved():
    def save(rows, name="votes.jsonl"):
        Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        return name

    return save
