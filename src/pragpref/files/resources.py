"""Where the packaged prompts and data are, and where runs keep their files."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic_settings import BaseSettings, SettingsConfigDict

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries prompts/ and data/ inside the package; a checkout has them at its root.
_INSTALLED = (_PACKAGE / "_resources").is_dir()
_ROOT = _PACKAGE / "_resources" if _INSTALLED else _PACKAGE.parents[1]

PROMPTS = _ROOT / "prompts"
DATA = _ROOT / "data"


class Folders(BaseSettings):
    """`PRAGPREF_CACHE_DIR` and `PRAGPREF_DATA_DIR`, with their defaults."""

    model_config = SettingsConfigDict(env_prefix="PRAGPREF_", env_ignore_empty=True)

    cache_dir: Path = user_cache_path("pragpref") if _INSTALLED else _ROOT / "cache"
    data_dir: Path = user_data_path("pragpref")
