import pytest

from pragpref.core.schema import Schema


@pytest.fixture(scope="session")
def schema():
    return Schema.model_validate(
        {
            "name": "flats",
            "features": [
                {"name": "rent", "type": "number", "range": [0, 1000]},
                {"name": "pets", "type": "boolean", "description": "animals are allowed"},
                {"name": "floor", "type": "category", "values": ["wood", "carpet"]},
            ],
        }
    )


@pytest.fixture(scope="session")
def parse_of(schema):
    """A parse from `feature="stance"` or `feature="stance value"`."""
    from pragpref.core.parse import Mention, Parse

    def make(confidence=None, **stances):
        said = {name: each.partition(" ") for name, each in stances.items() if each != "none"}
        mentions = [
            Mention(feature=name, stance=stance, value=value or None)
            for name, (stance, _, value) in said.items()
        ]
        return Parse.of(mentions, schema, "test", confidence)

    return make
