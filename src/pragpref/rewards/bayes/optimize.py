"""Fisher scoring with momentum, for objectives whose gradient is only known approximately."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pragpref.rewards.arrays import Array

MAX_STEPS = 200
_MOMENTUM = 0.8
# The search ends when a step promises less than this many nats. Past 25 steps it is usually
# creeping along a ridge on which predictions hardly differ, so the tolerance then grows.
_TOLERANCE, _PATIENCE, _MAX_TOLERANCE = 0.05, 25, 1.0

Parameters = dict[str, Array]


class Step(NamedTuple):
    """For one block of parameters: the gradient, and that over the information."""

    gradient: Array
    change: Array


def maximize(
    start: Parameters, steps_at: Callable[[Parameters], dict[str, Step]], min_steps: int = 3
) -> tuple[Parameters, bool]:
    """The parameters at which the steps vanish, and whether they were reached.

    This is Nesterov's method, restarted whenever it runs downhill (O'Donoghue and Candès 2015).
    A block whose steps turn back overshoots, so its step size is cut.
    """
    here = dict(start)
    velocity = {name: np.zeros_like(value) for name, value in start.items()}
    last, sizes = dict(velocity), dict.fromkeys(start, 0.5)
    for number in range(MAX_STEPS):
        steps = steps_at(here)
        promised = sum(abs(float(np.vdot(*step))) for step in steps.values())
        uphill = sum(float(np.vdot(steps[name].gradient, velocity[name])) for name in steps)
        tolerance = min(_TOLERANCE * max(1, number / _PATIENCE) ** 8, _MAX_TOLERANCE)
        if number >= min_steps and promised + abs(uphill) < tolerance:
            return here, True
        for name, (gradient, change) in steps.items():
            turned = np.vdot(gradient, last[name]) < 0
            sizes[name] = sizes[name] * 0.7 if turned else min(sizes[name] * 1.15, 1.0)
            last[name] = sizes[name] * change
            velocity[name] = _MOMENTUM * velocity[name] * (uphill > 0) + last[name]
            here[name] = here[name] + _MOMENTUM * velocity[name] + last[name]
    return here, False


def conjugate_gradients(times: Callable[[Array], Array], target: Array, diagonal: Array) -> Array:
    """Roughly the x for which `times(x)` is `target`. SciPy's takes as long to import as a fit."""
    solution, residual = np.zeros_like(target), target
    direction = residual / diagonal
    size = first = np.vdot(residual, direction)
    for _ in range(30):
        if size <= 1e-3 * first:
            break
        product = times(direction)
        length = size / np.vdot(direction, product)
        solution, residual = solution + length * direction, residual - length * product
        before, size = size, np.vdot(residual, residual / diagonal)
        direction = residual / diagonal + size / before * direction
    return solution
