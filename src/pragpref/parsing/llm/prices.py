"""What tokens cost, and about how many a text has."""

import json
from dataclasses import astuple, dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, Self

from pragpref.core.errors import InputError
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage

BATCH_PRICE_SHARE = 0.5

_BYTES_PER_TOKEN = 3.5  # English prose has about 4, JSON about 3.


class Tokens(NamedTuple):
    """What a request is billed for. `output` includes reasoning, and `input` includes `cached`."""

    input: int
    output: int
    cached: int = 0


@dataclass(frozen=True)
class Price:
    """Dollars per token."""

    input: float
    output: float
    cached: float

    def of(self, input_tokens: float, output_tokens: float, cached_tokens: float = 0) -> float:
        fresh = input_tokens - cached_tokens
        return fresh * self.input + cached_tokens * self.cached + output_tokens * self.output

    def in_a_batch(self) -> Self:
        return type(self)(*(BATCH_PRICE_SHARE * each for each in astuple(self)))


def billed_tokens(completion: Any, estimated_input: int) -> Tokens:
    """The tokens that a reply says it took, or estimates where it doesn't say."""
    usage = getattr(completion, "usage", None)

    def count(holder: object, name: str) -> int:
        number = getattr(holder, name, None)
        return max(number, 0) if isinstance(number, int) else 0

    prompt = count(usage, "prompt_tokens") or estimated_input
    # Gemini counts reasoning in the total alone.
    output = max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt)
    cached = count(getattr(usage, "prompt_tokens_details", None), "cached_tokens")
    cached = cached or count(usage, "prompt_cache_hit_tokens")  # DeepSeek's name for it.
    return Tokens(prompt, output or estimate_tokens(completion.choices), min(cached, prompt))


def add_tokens(usage: Usage, tokens: Tokens, price: Price | None) -> None:
    """Count a reply's tokens, and their cost."""
    usage.input_tokens += tokens.input
    usage.output_tokens += tokens.output
    usage.cached_tokens += tokens.cached
    usage.cost = (usage.cost or 0.0) + price.of(*tokens) if price else None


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
        # The listed discount belongs to the listed price.
        cached = listed.get("cache_read_input_token_cost") if settings.input_price is None else None
        if settings.cached_input_price is not None:
            cached = settings.cached_input_price / 1e6
        return Price(per_input, per_output, per_input if cached is None else cached)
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
