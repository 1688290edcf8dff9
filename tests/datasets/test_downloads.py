import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pragpref.datasets import downloads


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server with a stand-in at each pinned path, and checksums to match."""
    served = tmp_path / "served"
    for remote in (downloads.FILES | downloads.MAP_FILES).values():
        (served / remote).parent.mkdir(parents=True, exist_ok=True)
        (served / remote).write_text(remote)
        checksum = hashlib.sha256(remote.encode()).hexdigest()
        monkeypatch.setitem(downloads.SHA256, (served / remote).name, checksum)
    monkeypatch.setenv("PRAGPREF_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_fetch_lays_the_files_out_and_replaces_only_damaged_ones(cli, mirror, tmp_path):
    assert cli("data", "fetch", "--mirror", mirror).returncode == 0
    assert len(list(tmp_path.glob("data/*/*"))) == 9
    games = downloads.data_file("flightpref/eval.json")
    games.write_text("damaged")

    again = cli("data", "fetch", "--mirror", mirror)
    assert again.stderr.count("GET /") == 1
    assert games.read_text().endswith(
        "dd6b6d08d179ac5ddd1ad3ab0313df25b8a13d69/rewards/data/eval.json"
    )


def test_the_map_files_are_fetched_apart(cli, mirror, tmp_path):
    assert cli("data", "fetch", "--maps", "--mirror", mirror).returncode == 0
    assert sorted(each.name for each in tmp_path.glob("data/*")) == ["maps", "nlmaps"]
    assert len(list(tmp_path.glob("data/nlmaps/v2/*.tsv"))) == 16
    assert downloads.data_file("maps/monaco.osm.pbf").read_text().endswith("latest.osm.pbf")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda path: path.write_text("altered"), "SHA256"), (lambda path: path.unlink(), "404")],
)
def test_a_bad_download_is_explained_and_not_kept(cli, mirror, tmp_path, spoil, cause):
    spoil(next(tmp_path.glob("served/**/train.json")))
    result = cli("data", "fetch", "--mirror", mirror, "--data-dir", "elsewhere")
    assert result.returncode == 2
    assert cause in result.stderr.partition("could not fetch")[2]
    assert not list(tmp_path.glob("elsewhere/*/*"))
