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
    from pragpref.core.parse import Parse
    from pragpref.feedback.review import typed_correction

    def make(confidence=None, **stances):
        mentions = [
            m for name, each in stances.items() for m in typed_correction(each, name, schema)
        ]
        return Parse.of(mentions, schema, "test", confidence)

    return make
