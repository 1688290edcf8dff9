"""The few numbers that say how people put their preferences into words."""

from typing import NamedTuple


class Calibration(NamedTuple):
    """`python -m benchmarks.calibrate` fits these on the FlightPref games outside the dev split."""

    # Where a stated direction puts a weight, in units of the feature's typical weight.
    weak: float = 1.0
    normal: float = 1.6
    strong: float = 2.8
    repeated: float = 0.2  # added per e-fold of mentions
    attribute: float = 1.0  # a factor for booleans and category values
    blur: float = 0.8
    # The log-odds that it holds: a base, and what each circumstance adds. Odds add over mentions.
    credence: float = 0.7
    if_amount: float = -3.0
    if_graded: float = 1.0  # called weak or strong
    if_dislike: float = 0.5  # of a boolean or category value
    if_listed: float = 1.0  # per e-fold of mentions in the same reason
    # The log-odds that silence means irrelevance, while a person's reasons still name new things.
    silence: float = -1.5
    # The log-odds that words point to an option, by how it stands on a mentioned feature.
    points_along: float = 1.7
    points_furthest: float = 1.8
    points_near: float = 3.0
    points_attribute: float = 3.0


SHIPPED = Calibration()
