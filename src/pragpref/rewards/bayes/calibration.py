"""The few numbers that say how people put their preferences into words."""

from typing import NamedTuple


class Calibration(NamedTuple):
    """Fitted on the FlightPref games outside the dev split, apart from the last.

    That was under format 1's inference. `python -m benchmarks.calibrate` fits them under today's.
    """

    # Where a stated direction puts a weight, in units of the feature's typical weight.
    weak: float = 1.16
    normal: float = 1.58
    strong: float = 2.68
    repeated: float = 0.3  # added per e-fold of mentions
    blur: float = 0.8  # give or take this much
    # The log-odds that it holds: a base, and what each circumstance adds. Odds add over mentions.
    credence: float = 0.7
    if_amount: float = -2.49
    if_graded: float = 0.84  # called weak or strong
    if_dislike: float = 0.41  # of a boolean or category value
    if_listed: float = 1.17  # per e-fold of mentions in the same reason
    # The log-odds that silence means irrelevance, while a person's reasons still name new things.
    silence: float = -1.75
    # The log-odds that words point to an option, by how it stands on a mentioned feature.
    points_along: float = 2.09
    points_furthest: float = 1.89
    points_near: float = 2.82
    points_attribute: float = 3.03
    # The odds of a whole vote for a direction, by a pick with a bare mention.
    bare_odds: float = 1.5


SHIPPED = Calibration()
