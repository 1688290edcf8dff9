"""An answer as a series of choice sets, in each of which one alternative beats some others."""

from collections.abc import Sequence

# Later places would add a comparison for each option that is left, and say little.
MAX_PLACES = 30
NONE = -1


def stages(
    count: int, chosen: int | str | None, ranking: Sequence[int], worst: int | None, none: bool
) -> list[list[tuple[int, int]]]:
    """An answer's choice sets, each as pairs of a better and a worse position. "None" is -1.

    This is the exploded logit: a ranking is a pick from what is left, place by place. The worst is
    a pick with the rewards negated. Only the first pick could have been "none".
    """
    if chosen == "tie":
        return [[(0, other)] for other in range(1, count)]
    left, sets = list(range(count)), []
    if chosen == "none" and none:
        sets.append([(NONE, other) for other in left])
    for winner in ranking[:MAX_PLACES] or ([chosen] if isinstance(chosen, int) else []):
        left.remove(winner)
        sets.append([(winner, other) for other in left + [NONE] * (none and not sets)])
    if worst in left:
        sets.append([(other, worst) for other in left if other != worst])
    return list(filter(None, sets))
