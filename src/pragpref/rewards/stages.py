"""An answer as a series of contests, in each of which one alternative beats some others."""

from collections.abc import Sequence

# Later places would add a comparison for each option that is left, and say little.
MAX_PLACES = 30
NONE = -1


def stages(
    count: int, chosen: int | str | None, ranking: Sequence[int], worst: int | None, none: bool
) -> list[list[tuple[int, int]]]:
    """An answer's contests, each as pairs of a better and a worse position. "None" is -1.

    A ranking is a pick from what is left, place by place. The worst is a pick with the rewards
    negated. Only the first pick could have been "none".
    """
    if chosen == "tie":
        return [[(0, other)] for other in range(1, count)]
    left, contests = list(range(count)), []
    if chosen == "none" and none:
        contests.append([(NONE, other) for other in left])
    for winner in ranking[:MAX_PLACES] or ([chosen] if isinstance(chosen, int) else []):
        left.remove(winner)
        contests.append([(winner, other) for other in left + [NONE] * (none and not contests)])
    if worst in left:
        contests.append([(other, worst) for other in left if other != worst])
    return list(filter(None, contests))
