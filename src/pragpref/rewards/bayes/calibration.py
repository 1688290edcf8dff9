"""The few numbers that say how people put their preferences into words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Calibration:
    """`python -m benchmarks.calibrate` fits these on the FlightPref games outside the dev split."""

    # Where trust starts, before any choice has tested it.
    word_trust: float = 0.85
    silence_trust: float = 0.3
    # A mention's emphasis, where a normal one has 1. Emphasis adds up over a person's reasons.
    weak: float = 0.5
    strong: float = 1.5
    with_amount: float = 0.8
    # A direction says that the weight is past `threshold + growth * log(emphasis)`, give or take.
    threshold: float = 0.3
    growth: float = 0.5
    blur: float = 0.5
    # The log-odds that words point to an option, for each cue of `words.pointing_cues`.
    pointing: tuple[float, ...] = (3.0, 1.0, 3.0, 3.0)


SHIPPED = Calibration()
