import os
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from pragpref.core.errors import RunStopped
from pragpref.parsing.encoder import ENGLISH, MULTILINGUAL, WIDTH

TEXTS = ["I get dehydrated easily", "我很容易口渴", "", "a much longer one, " * 10]


@pytest.mark.parametrize("encoder", [ENGLISH, MULTILINGUAL], ids=["english", "multilingual"])
def test_its_vectors_are_those_of_the_models_own_library(encoder):
    from sentence_transformers import SentenceTransformer

    peer = SentenceTransformer(encoder.name, revision=encoder.revision)
    expected = peer.encode(TEXTS, normalize_embeddings=True)
    assert encoder.embed(TEXTS) == pytest.approx(expected, abs=1e-4)


def test_8_bit_vectors_are_close_and_the_same_in_any_batch():
    quantized = replace(ENGLISH, quantized=True)
    vectors = quantized.embed(TEXTS)
    assert (vectors * ENGLISH.embed(TEXTS)).sum(1).min() > 0.97
    assert np.array_equal(vectors, np.concatenate([quantized.embed([each]) for each in TEXTS]))
    assert quantized.embed([]).shape == (0, WIDTH)


def test_a_long_text_is_read_whole():
    text = "We talked it over for a while. " * 80 + "My dog comes too"
    [tokens] = ENGLISH.tokens([text])
    words = [text[start:end] for start, end in tokens.spans if start >= 0]
    assert "".join(words) == text.replace(" ", "")
    assert len(tokens.vectors) == len(tokens.spans) > 512


def test_a_model_that_cannot_be_had_is_named(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(RunStopped, match="cannot download nobody/nothing"):
        replace(ENGLISH, name="nobody/nothing").embed(["a"])


@pytest.mark.parametrize("fault", ["cut", "refused", "damaged"])
def test_a_failed_download_gives_one_message_and_leaves_no_file(tmp_path, fault):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(403 if fault == "refused" else 200)
            self.send_header("X-Repo-Commit", ENGLISH.revision)
            self.send_header("ETag", '"0123"')
            self.send_header("Content-Length", "1000")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"x" * (500 if fault == "cut" else 1000))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        }
        command = [sys.executable, "-m", "pragpref", "parse", "-", "--schema=flights"]
        result = subprocess.run(
            [*command, "--backend=learned"],
            input="cheap",
            env=os.environ | hub,
            capture_output=True,
            text=True,
        )
        server.shutdown()
    message = " ".join(result.stderr.split())
    assert (result.returncode, len(result.stderr.splitlines()) < 8) == (2, True), result.stderr
    assert f"cannot download {ENGLISH.name}" in message
    assert "Run the same command again" in message
    assert not list(tmp_path.glob("*/blobs/*")) + list(tmp_path.glob("*/snapshots/*/*"))


def test_the_runtime_keeps_no_telemetry(tmp_path):
    """With telemetry on, it writes a device's id and its events under the home folder."""
    script = (
        "import sys; from pragpref.parsing.encoder_graph import Bert;"
        "Bert(sys.argv[1], 1, {}, quantized=True).run([101, 102])"
    )
    home = {"HOME": str(tmp_path), "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    subprocess.run([sys.executable, "-c", script, ENGLISH.weights_file()], env=home, check=True)
    assert not list(tmp_path.iterdir())
