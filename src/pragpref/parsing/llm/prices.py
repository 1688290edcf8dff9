"""What tokens cost, and about how many a text has."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pragpref.core.errors import InputError
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage

_BYTES_PER_TOKEN = 3.5  # English prose has about 4, JSON about 3.


@dataclass(frozen=True)
class Price:
    """Dollars per token."""

    input: float
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return input_tokens * self.input + output_tokens * self.output


def reprice(usage: Usage, price: Price | None) -> None:
    """Set the cost from the tokens."""
    usage.cost = price.of(usage.input_tokens, usage.output_tokens) if price else None


def estimate_tokens(content: object) -> int:
    return round(len(str(content).encode()) / _BYTES_PER_TOKEN)


def find_price(settings: LlmSettings) -> Price | None:
    """The price that was given, else the list price. A spending cap needs one of them."""
    listed = {} if settings.free else listing(settings.model or "")
    default = 0.0 if settings.free else None
    per_input, per_output = (
        listed.get(f"{side}_cost_per_token", default) if given is None else given / 1e6
        for side, given in [("input", settings.input_price), ("output", settings.output_price)]
    )
    if per_input is not None and per_output is not None:
        return Price(per_input, per_output)
    if settings.max_cost is not None:
        raise InputError(
            f"--max-cost needs a price, and none is listed for {settings.model}: give "
            "--input-price and --output-price, in dollars per million tokens"
        )
    return None


def listing(model: str) -> dict[str, Any]:
    """What litellm's bundled price list says of a model, with or without its provider prefix."""
    models = _price_list()
    return models.get(model) or models.get(model.partition("/")[2], {})


@cache
def _price_list() -> dict[str, dict[str, Any]]:
    # Read as a file, because importing litellm takes ten seconds.
    package = find_spec("litellm")
    assert package is not None
    path = Path(str(package.origin)).with_name("model_prices_and_context_window_backup.json")
    return json.loads(path.read_bytes())
