"""What tokens cost, about how many a text has, and what else litellm lists of a model."""

import json
import os
import re
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from types import ModuleType
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from pragpref.core.errors import InputError
from pragpref.files.writing import always, writing
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage

BATCH_PRICE_SHARE = 0.5

_BYTES_PER_TOKEN = 3.5  # English prose has about 4, JSON about 3.
_UNTESTED_TOKEN_RATIO = 2  # How far off that may be, before a provider has counted a request.
_CACHE_WRITE_RATIO = 1.25  # To the input price, at OpenAI and Anthropic.
_LISTED = re.compile(r"cost(_per_token)?$|^supports_(sampling|forced|output_config)|_min_tokens$")


class Tokens(NamedTuple):
    """What a request is billed for. `output` includes reasoning.

    `input` includes those that were read from the provider's cache, and those `written` to it.
    """

    input: int
    output: int
    cached: int = 0
    written: int = 0


class Size(NamedTuple):
    """A request's estimated `tokens`, and the bytes of the part that differs from row to row."""

    tokens: int
    own_bytes: int


class Price(NamedTuple):
    """Dollars per token, for each of `Tokens`."""

    input: float
    output: float
    cached: float
    written: float

    def of(self, tokens: Tokens) -> float:
        plain = tokens.input - tokens.cached - tokens.written
        cache = tokens.cached * self.cached + tokens.written * self.written
        return plain * self.input + tokens.output * self.output + cache

    def at_most(self, size: Size, reply_tokens: int, token_ratio: float | None = None) -> float:
        """The most that a request can cost. A row's text may take a token for every byte."""
        prompt = size.tokens * (token_ratio or _UNTESTED_TOKEN_RATIO) + size.own_bytes
        return prompt * max(self.input, self.cached, self.written) + reply_tokens * self.output


class CacheMark(NamedTuple):
    """What has a provider cache the system message: fields of that message, and of the request."""

    on_message: dict[str, Any]
    on_request: dict[str, Any]
    fewest_tokens: float


def cache_mark(settings: LlmSettings) -> CacheMark | None:
    """None for a model that finds a repeated opening by itself, or has no cache."""
    name = (settings.model or "").lower()
    if settings.provider == "anthropic" or "claude" in name:
        fewest = listing(name).get("prompt_cache_min_tokens", 1024)
        return CacheMark({"cache_control": {"type": "ephemeral"}}, {}, fewest)
    number = re.search(r"gpt-(\d)(?:\.(\d+))?(?!\d)", name)
    if number and (int(number[1]), int(number[2] or 0)) >= (5, 6):
        # Without the second, each row's own text would be written too, at the higher price.
        mode = {"mode": "explicit"}
        return CacheMark({"prompt_cache_breakpoint": mode}, {"prompt_cache_options": mode}, 1024)
    return None


def prompt_tokens(completion: object) -> int:
    """How many a reply says that its prompt had, or 0."""
    return _count(getattr(completion, "usage", None), "prompt_tokens")


def billed_tokens(completion: Any, estimated_input: int) -> Tokens:
    """The tokens that a reply says it took, or estimates where it doesn't say."""
    usage = getattr(completion, "usage", None)
    details = getattr(usage, "prompt_tokens_details", None)
    prompt = prompt_tokens(completion) or estimated_input
    # Gemini counts reasoning in the total alone.
    output = max(_count(usage, "completion_tokens"), _count(usage, "total_tokens") - prompt)
    # The second names are DeepSeek's, and those of gateways to Anthropic.
    cached = _count(details, "cached_tokens") or _count(usage, "prompt_cache_hit_tokens")
    written = _count(details, "cache_write_tokens") or _count(usage, "cache_creation_input_tokens")
    written = min(written, prompt)
    output = output or estimate_tokens(completion.choices)
    return Tokens(prompt, output, min(cached, prompt - written), written)


def add_tokens(usage: Usage, tokens: Tokens, price: Price | None) -> None:
    """Count a reply's tokens, and their cost."""
    usage.input_tokens += tokens.input
    usage.output_tokens += tokens.output
    usage.cached_tokens += tokens.cached
    usage.cost = (usage.cost or 0.0) + price.of(tokens) if price else None


def estimate_tokens(content: object) -> int:
    return round(len(str(content).encode()) / _BYTES_PER_TOKEN)


def find_price(settings: LlmSettings) -> Price | None:
    """The price that was given, else the list price. A spending cap needs one of them."""
    given = settings.input_price, settings.output_price, settings.cached_input_price
    per_input, per_output, cached = (None if each is None else each / 1e6 for each in given)
    listed = {} if settings.free or None not in given[:2] else listing(settings.model or "")
    default, written = 0.0 if settings.free else None, None
    if per_output is None:
        per_output = listed.get("output_cost_per_token", default)
    if per_input is None:  # The cache's list prices belong to the listed input price.
        per_input = listed.get("input_cost_per_token", default)
        written = listed.get("cache_creation_input_token_cost")
        cached = listed.get("cache_read_input_token_cost") if cached is None else cached
    if per_input is not None and per_output is not None:
        written = max(written or 0, per_input * _CACHE_WRITE_RATIO)
        return Price(per_input, per_output, per_input if cached is None else cached, written)
    if settings.max_cost is not None:
        raise InputError(
            f"--max-cost needs a price, and none is listed for {settings.model}: give "
            "--input-price and --output-price, in dollars per million tokens"
        )
    return None


def listing(model: str) -> dict[str, Any]:
    """What litellm lists of a model, with or without its provider's prefix."""
    models = _model_list()
    return models.get(model) or models.get(model.partition("/")[2], {})


def import_litellm() -> ModuleType:
    # Without these it loads any `.env`, and fetches prices, headers and tokenizers.
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "True")
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True  # It prints to standard output, where the data goes.
    return litellm


@cache
def _model_list() -> dict[str, dict[str, Any]]:
    """Importing litellm takes seconds and 250 MB, so its list is saved once for each version."""
    path = user_cache_path("pragpref") / f"litellm-{version('litellm')}-models.json"
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    models = {
        name: {key: value for key, value in facts.items() if _LISTED.search(key)}
        for name, facts in import_litellm().model_cost.items()
    }
    with suppress(OSError, InputError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with writing(path, replaceable=always) as draft:
            draft.write_text(json.dumps(models))
    return models


def _count(holder: object, name: str) -> int:
    number = getattr(holder, name, None)
    return max(number, 0) if isinstance(number, int) else 0
