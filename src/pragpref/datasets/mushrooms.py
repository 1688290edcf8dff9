"""The mushroom-foraging task of Peng et al. (2024): 729 mushrooms and six rewards."""

from functools import cache
from itertools import product

from pragpref.core.choice import Option
from pragpref.core.schema import Schema
from pragpref.files.schemas import load_schema

# The authors' rewards: what each value of a feature is worth, in the schema's order.
_REWARDS = (
    {
        "texture": (-2, 0, 1),
        "color": (1, -1, 2),
        "shape": (0, 2, -2),
        "size": (1, -2, 2),
        "weight": (-1, 0, 1),
        "smell": (2, -1, 1),
    },
    {
        "texture": (-2, 1, 0),
        "color": (2, -1, 0),
        "shape": (1, -2, 2),
        "size": (0, 0, 1),
        "weight": (1, 2, -1),
        "smell": (0, -2, 2),
    },
    {"color": (-1, 0, 2)},
    {"smell": (1, -2, 0)},
    {"texture": (1, -2, 2), "color": (-2, 0, 1), "size": (2, -1, -2)},
    {"texture": (2, -1, -2), "shape": (0, 2, -1), "weight": (-2, 1, 0)},
)


@cache
def mushrooms_schema() -> Schema:
    return load_schema("mushrooms")


def mushroom_rewards() -> list[list[int]]:
    """The six rewards, each as the worth of all 18 values."""
    return [
        [worth for name in mushrooms_schema().names for worth in reward.get(name, (0, 0, 0))]
        for reward in _REWARDS
    ]


def all_mushrooms() -> list[Option]:
    schema = mushrooms_schema()
    return [
        dict(zip(schema.names, values, strict=True))
        for values in product(*(feature.values for feature in schema.features))
    ]
