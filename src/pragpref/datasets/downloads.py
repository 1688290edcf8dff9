"""Where the public datasets come from, and where they are kept."""

from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pragpref.core.errors import InputError, PragprefError
from pragpref.datasets.map_files import MAP_FILES
from pragpref.files.resources import Folders

HOST = "https://raw.githubusercontent.com"
_FLIGHTPREF = "jlin816/rewards-from-language/dd6b6d08d179ac5ddd1ad3ab0313df25b8a13d69/rewards"
_STUDY = "andipeng/feature-preference/208d944ebccea964dd406329f2c474264b2926b1/user_study/results"
_CASINO = "kushalchawla/CaSiNo/2f6ed4a6a55110152a7699fbaa8150d6036314be/data/split"


class Download(NamedTuple):
    folder: str
    remote: str
    sha256: str
    name: str | None = None


DOWNLOADS = (
    Download(
        "flightpref",
        f"{_FLIGHTPREF}/data/train.json",
        "d270986be41fbdc1a058e19ef08d2371b77b7b1d570d92b3295b4d9091a7f8e3",
    ),
    Download(
        "flightpref",
        f"{_FLIGHTPREF}/data/eval.json",
        "5b504b16453dac64ed80aa426de2c75f843621245251289b83e74a83bc7502f5",
    ),
    Download(
        "flightpref",
        f"{_FLIGHTPREF}/evaluate/eval_sets.npy",
        "a65f3167edd7fc585f55ef0ba16f3f71d81c745c24777c92f6b4c86f9523368c",
    ),
    Download(
        "mushroom-study",
        f"{_STUDY}/0results-rlhf.xlsx",
        "8dc6156a23f9a05045cd5c62166e58b1e187a7f1cac9aa21f8723bffe7761028",
    ),
    Download(
        "mushroom-study",
        f"{_STUDY}/0results-featpref.xlsx",
        "883f23e88476b91106243b683753d692390d2179aafe4da99ed90a7bc41cd469",
    ),
    Download(
        "mushroom-study",
        f"{_STUDY}/0results-featprefpragmatic.xlsx",
        "a3d52a5fd033e55a5dc67b92691d7993905cd38fe8bdd2eb71b395c00502c72a",
    ),
    Download(
        "mushroom-study",
        f"{_STUDY}/mushroom_features_groundtruthRewards.csv",
        "beabf599c748a15a2cf5b64ce1ac7ec715cc72f0eb99542b2244e4164886d8c8",
    ),
    Download(
        "casino",
        f"{_CASINO}/casino_valid.json",
        "91f2d1f09accedf98667ac081fd5083752738390734e991601b036643da077e0",
    ),
    Download(
        "casino",
        f"{_CASINO}/casino_train.json",
        "6b953d153fc8c78f27e911c1439b93b9b3519357e3ba825091b2e567845ba3a7",
    ),
)


def data_file(name: str, data_dir: Path | None = None) -> Path:
    """The path of a dataset's file, such as `flightpref/train.json`, which must be there."""
    path = (data_dir or Folders().data_dir) / name
    if not path.is_file():
        flag = " --maps" if name.startswith(("maps/", "nlmaps/")) else ""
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
    for download in [Download(*each) for each in MAP_FILES] if maps else DOWNLOADS:
        url = f"{host.rstrip('/')}/{download.remote}"
        folder = (data_dir or Folders().data_dir) / download.folder
        name = download.name or PurePosixPath(download.remote).name
        try:
            pooch.retrieve(url, f"sha256:{download.sha256}", fname=name, path=folder)
        except (OSError, ValueError) as error:
            raise PragprefError(f"could not fetch {url}: {error}") from None
        paths.append(folder / name)
    return paths
