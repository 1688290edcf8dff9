import pytest

from pragpref.files.schemas import load_schema


@pytest.fixture
def laptops():
    return load_schema(
        {
            "name": "laptops",
            "features": [
                {"name": "price", "type": "number"},
                {"name": "touch_screen", "type": "boolean"},
                {"name": "finish", "type": "category", "values": ["silver", "matte black"]},
            ],
        }
    )


@pytest.fixture
def prices():
    return load_schema({"features": [{"name": "price", "type": "number"}]})


@pytest.fixture
def file(tmp_path):
    def write(content, name="in.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write
