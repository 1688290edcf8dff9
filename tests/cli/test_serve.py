import json
import signal
import socket

import httpx

from benchmarks.service_process import serving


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
