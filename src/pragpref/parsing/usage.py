"""The counts of what a parser has done."""

from dataclasses import dataclass


@dataclass
class Usage:
    """What a parser has done. `cost` is in dollars, and None when the model's price is unknown.

    `last_fault` is why the latest request failed while its retries go on, such as a 429. It is None
    again after a reply. `cached_tokens` are the input tokens that the provider had cached.
    """

    rows: int = 0
    failures: int = 0
    cache_hits: int = 0
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    last_fault: str | None = None
    cached_tokens: int = 0
