import pytest

from pragpref.maps import Map


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """Elmwick, which `scripts/make_demo_map.py` lays out in metres."""
    with Map("demo", cache_dir=tmp_path_factory.mktemp("maps")) as atlas:
        yield atlas
