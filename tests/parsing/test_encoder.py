import os
import subprocess
import sys
from dataclasses import replace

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
    with pytest.raises(RunStopped, match="cannot load nobody/nothing"):
        replace(ENGLISH, name="nobody/nothing").embed(["a"])


def test_the_runtime_keeps_no_telemetry(tmp_path):
    """With telemetry on, it writes a device's id and its events under the home folder."""
    script = (
        "import sys; from pragpref.parsing.encoder_graph import Bert;"
        "Bert(sys.argv[1], 1, {}, quantized=True).run([101, 102])"
    )
    home = {"HOME": str(tmp_path), "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    subprocess.run([sys.executable, "-c", script, ENGLISH.weights_file()], env=home, check=True)
    assert not list(tmp_path.iterdir())
