import json
import shutil
import signal
import socket
import sqlite3
import time
from contextlib import closing

import httpx

from benchmarks.service_process import serving
from tests.service.conftest import FLATS, TWO_FLATS


def test_it_refuses_to_start_unsafely_or_wrongly(cli_process, tmp_path):
    (tmp_path / "one.csv").write_text("texture,color,shape,size,weight,smell\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for flags, cause in [
            (["--host", "0.0.0.0"], "needs a token"),
            (["--port", taken.getsockname()[1]], "cannot listen"),
            (["--port", 0, "--options", "one.csv"], "one.csv: a question needs two"),
        ]:
            result = cli_process("serve", "--schema", "mushrooms", *flags)
            assert result.returncode == 2
            assert cause in result.stderr


def test_an_answer_survives_a_kill_and_ctrl_c_is_clean(tmp_path):
    with serving(tmp_path, "--schema", "mushrooms") as service:
        pair = httpx.get(f"{service.url}/v1/people/p1/question?selection=random").json()
        httpx.post(f"{service.url}/v1/choices", json=pair | {"person": "p1", "chosen": 1})
        service.process.kill()
    with serving(tmp_path, "--schema", "mushrooms") as service:
        [row] = httpx.get(f"{service.url}/v1/export/choices.json").json()
        assert (row["options"], row["chosen"]) == (pair["options"], 1)
        service.process.send_signal(signal.SIGINT)
        assert service.process.wait() == 0
    assert {json.loads(line)["level"] for line in service.log.read_text().splitlines()} == {"info"}


def choose(service, id, **fields):
    choice = {"id": id, "person": "p1", "options": TWO_FLATS, "chosen": 0} | fields
    httpx.post(f"{service.url}/v1/choices", json=choice, timeout=60).raise_for_status()


def get(service, path):
    return httpx.get(f"{service.url}/v1/{path}", timeout=120).raise_for_status()


def test_a_warning_is_logged_once_and_as_json(tmp_path):
    with serving(tmp_path, "--schema", FLATS) as service:
        choose(service, 1, reason="Die Miete ist günstiger und die Wohnung ist nicht so klein")
        while get(service, "people/p1").json()["unparsed"]:
            time.sleep(0.05)
    lines = map(json.loads, service.log.read_text().splitlines())
    [warning] = (line["event"] for line in lines if line["level"] == "warning")
    assert "reads only English" in warning


def answers_in_a_copy(file):
    with closing(sqlite3.connect(shutil.copy(file, file.with_name("copy.db")))) as copy:
        return copy.execute("SELECT count(*) FROM answers").fetchone()[0]


def test_the_file_alone_is_whole_while_serving_and_after_ctrl_c(tmp_path):
    file = tmp_path / "pragpref.db"
    with serving(tmp_path, "--schema", FLATS) as service:
        choose(service, 1)
        get(service, "weights")  # The fitting process then has the file open too.
        choose(service, 2)
        deadline = time.monotonic() + 20
        while file.with_name("pragpref.db-wal").stat().st_size:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert answers_in_a_copy(file) == 2
        choose(service, 3)
        (tmp_path / "backup.db").write_bytes(get(service, "export/backup.db").content)
        choose(service, 4)
        service.process.send_signal(signal.SIGINT)
        service.process.wait()
    assert answers_in_a_copy(file) == 4
    with serving(tmp_path, "--schema", FLATS, "--db", "backup.db") as service:
        assert len(get(service, "export/choices.json").json()) == 3


def test_corrections_follow_the_database_and_a_deletion_reaches_every_folder(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    flags = "--schema", FLATS, "--db", tmp_path / "study.db", "--backend", "stub"
    text = "I am saving up for a zebra"
    for folder in (first, second):
        folder.mkdir()
    with serving(first, *flags) as service:
        choose(service, 1, reason=text)
        while get(service, "people/p1").json()["unparsed"]:
            time.sleep(0.05)
        fix = {"text": text, "corrections": {"rent": [{"feature": "rent", "stance": "less"}]}}
        httpx.post(f"{service.url}/v1/feedback", json=fix, timeout=60).raise_for_status()
    with serving(second, *flags) as service:
        assert get(service, "export/choices.json").json()[0]["mentions"][0]["stance"] == "less"
        logs = [(each / "pragpref-feedback.jsonl").read_text() for each in (first, second)]
        assert logs[0] == logs[1]
        httpx.delete(f"{service.url}/v1/people/p1", timeout=60).raise_for_status()
    assert not [
        each for each in tmp_path.rglob("*") if each.is_file() and b"zebra" in each.read_bytes()
    ]


def test_another_unit_for_stored_numbers_is_refused(tmp_path, cli):
    with serving(tmp_path, "--schema", FLATS) as service:
        choose(service, 1)
    (tmp_path / "pounds.yaml").write_text(FLATS.read_text().replace("EUR", "GBP"))
    refused = cli("serve", "--schema", "pounds.yaml", "--port", 0)
    assert refused.returncode == 2
    assert "would be relabelled GBP" in refused.stderr
