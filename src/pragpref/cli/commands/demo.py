"""`pragpref demo`."""

from rich.table import Table

from pragpref import pipeline
from pragpref.cli.console import out
from pragpref.core.choice import Choice, Option
from pragpref.core.schema import Schema
from pragpref.files.resources import DATA
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import read_choices
from pragpref.parsing.parser import Parser

_EXAMPLES = DATA / "examples"


def demo() -> None:
    """Parse, augment, fit and rank the example data, with no key and no download."""
    from pragpref.rewards.analysis.summary import summary

    schema = load_schema(_EXAMPLES / "laptops.yaml")
    choices = read_choices(_EXAMPLES / "laptop-choices.jsonl", schema)

    out.rule("1. Parse each reason (with the stub backend, a stand-in for an LLM)")
    with Parser(schema, "stub", cache_only=False) as parser:
        choices = pipeline.with_mentions(choices, parser)
    out.print(_parses(choices[::3], schema))
    out.print(
        f"These are {len(choices[::3])} of {len(choices)}. A mask: {', '.join(schema.names)}."
    )

    out.rule("2. Augment: swap the features that a reason leaves out")
    augmented = pipeline.augment(choices, schema)
    out.print(
        f"{len(choices)} choices became {len(augmented)} comparisons. The paper's methods train on "
        "all of them; bayes weighs the words themselves."
    )

    out.rule("3. Fit a reward model per person")
    model = pipeline.fit(augmented, schema)
    out.print(summary(model))

    out.rule("4. Rank three new laptops")
    shortlist = read_choices(_EXAMPLES / "laptop-shortlist.jsonl", schema)
    rankings = pipeline.rank(model, shortlist)
    table = Table("Laptop", *(str(choice.person) for choice in shortlist))
    for position, option in enumerate(shortlist[0].options):
        chances = (f"{ranking.probabilities[position]:.0%}" for ranking in rankings)
        table.add_row(_described(option, schema), *chances)
    out.print(table)
    out.print(f"The model-written data behind this is in {_EXAMPLES}", soft_wrap=True)


def _parses(choices: list[Choice], schema: Schema) -> Table:
    table = Table("Reason", "Mask", "Mentions")
    for choice in choices:
        mask = "".join(map(str, choice.relevance(schema) or []))
        said = (f"{each.value or each.feature}: {each.stance}" for each in choice.mentions or [])
        table.add_row(choice.reason, mask, "\n".join(said))
    return table


def _described(option: Option, schema: Schema) -> str:
    parts = []
    for feature in schema.features:
        value = option[feature.name]
        if feature.type == "number":
            parts.append(f"{value:g} {feature.unit}")
        elif value:
            parts.append(feature.label if value is True else str(value))
    return ", ".join(parts)
