"""Where the public datasets come from, and where they are kept."""

from pathlib import Path

from pragpref.core.errors import InputError, PragprefError
from pragpref.datasets.checksums import SHA256
from pragpref.files.resources import Folders

HOST = "https://raw.githubusercontent.com"
_FLIGHTPREF = "jlin816/rewards-from-language/dd6b6d08d179ac5ddd1ad3ab0313df25b8a13d69/rewards"
_STUDY = "andipeng/feature-preference/208d944ebccea964dd406329f2c474264b2926b1/user_study/results"
_CASINO = "kushalchawla/CaSiNo/2f6ed4a6a55110152a7699fbaa8150d6036314be/data/split"
_NLMAPS_1 = "mlappe/Softwareprojekt_NLmaps/6fab937d88353fa0d6a6323fb86368e97f04e6ea/data"
_NLMAPS_2 = "zhuang-li/cl_nsp/ceb0c25ac8264613314d25591a472682c3cd0818/datasets/nlmap_city"
_PLANETILER = "onthegomap/planetiler/8b836847a50f97112f8f170dc149c1317167921a/planetiler-core"
_NOMINATIM = "osm-search/Nominatim/86e7932db2ebcce941a189b942539e76dcd8a148"


def _listed(folder: str, remote: str, start: str) -> dict[str, str]:
    """The files of a remote folder whose names start so."""
    return {f"{folder}/{name}": f"{remote}/{name}" for name in SHA256 if name.startswith(start)}


# By a file's path in the data folder, its path on the host.
FILES = {
    "flightpref/train.json": f"{_FLIGHTPREF}/data/train.json",
    "flightpref/eval.json": f"{_FLIGHTPREF}/data/eval.json",
    "flightpref/eval_sets.npy": f"{_FLIGHTPREF}/evaluate/eval_sets.npy",
    **_listed("mushroom-study", _STUDY, "0results"),
    **_listed("mushroom-study", _STUDY, "mushroom"),
    **_listed("casino", _CASINO, "casino"),
}
# NLmaps is CC BY-NC-SA, and the two OpenStreetMap extracts are ODbL.
MAP_FILES = {
    **_listed("nlmaps", f"{_NLMAPS_1}/original_dataset", "nlmaps"),
    **_listed("nlmaps/v2", f"{_NLMAPS_2}/continual_split", "task"),
    "maps/monaco.osm.pbf": f"{_PLANETILER}/src/test/resources/monaco-latest.osm.pbf",
    "maps/liechtenstein.osm.pbf": f"{_NOMINATIM}/test/testdb/apidb-test-data.pbf",
}


def data_file(name: str, data_dir: Path | None = None) -> Path:
    """The path of a dataset's file, such as `flightpref/train.json`, which must be there."""
    path = (data_dir or Folders().data_dir) / name
    if not path.is_file():
        flag = " --maps" if name in MAP_FILES else ""
        raise InputError(
            f"not found. Run `pragpref data fetch{flag}` to download it, "
            f"or set PRAGPREF_DATA_DIR to a folder that holds {name}",
            source=path,
        )
    return path


def fetch_data(data_dir: Path | None = None, host: str = HOST, *, maps: bool = False) -> list[Path]:
    """Download each file that is missing or fails its checksum.

    Args:
        data_dir: Where to keep them. By default, PRAGPREF_DATA_DIR or the user's data folder.
        host: A server that has the files at REPOSITORY/COMMIT/PATH.
        maps: Fetch the map experiments' files instead, of which NLmaps is non-commercial.

    Returns:
        The paths of all the files.

    Raises:
        PragprefError: A download failed, or has the wrong checksum.
    """
    import pooch

    pooch.get_logger().setLevel("WARNING")
    paths = []
    for name, remote in (MAP_FILES if maps else FILES).items():
        url, path = f"{host.rstrip('/')}/{remote}", (data_dir or Folders().data_dir) / name
        checksum = SHA256[remote.rpartition("/")[2]]
        try:
            pooch.retrieve(url, f"sha256:{checksum}", fname=path.name, path=path.parent)
        except (OSError, ValueError) as error:
            raise PragprefError(f"could not fetch {url}: {error}") from None
        paths.append(path)
    return paths
