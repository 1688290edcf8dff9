import json
from itertools import islice
from pathlib import Path

import pytest
import safetensors.torch
import torch

from pragpref import InputError
from pragpref.maps import Map
from pragpref.maps.language.tokens import is_valid
from pragpref.maps.parser.generator import generate, plain_words
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.parser.storage import PACKAGED, load_model, save_model
from pragpref.maps.words.masking import is_placeholder

EXAMPLES = list(islice(generate(seed=1), 300))
QUESTIONS = [each.question for each in EXAMPLES]


@pytest.fixture(scope="module")
def packaged():
    return load_model()


def test_the_packaged_parser_is_small_and_fits_todays_grammar(packaged):
    assert PACKAGED.stat().st_size < 20_000_000
    assert {word for word in packaged.words if word[0] not in "@<"} == set(plain_words())
    parses = [list(beam[0].tokens) for beam in packaged.search(QUESTIONS, 1)]
    assert sum(parse == each.tokens for parse, each in zip(parses, EXAMPLES, strict=True)) > 270


def test_even_random_weights_emit_only_valid_queries_with_the_questions_placeholders(packaged):
    torch.manual_seed(0)
    model = Model(packaged.words, packaged.tokens, 8)
    with torch.no_grad():
        # Else it refuses, or goes on until it runs out of room.
        for token, nudge in {"none": -30, "end": 30, "count": 5, "nwr": 5, ")": 5}.items():
            model.network.output.bias[model.tokens[token]] = nudge
    beams = model.search(QUESTIONS[:30], 6)
    assert sum(len(each.tokens) > 2 for beam in beams for each in beam) > 30
    for question, beam in zip(QUESTIONS, beams, strict=False):
        for tokens, _ in beam:
            assert is_valid(tokens)
            assert set(filter(is_placeholder, tokens)) <= question.fills.keys()


def test_search_and_training_agree_on_probabilities_whatever_the_padding(packaged):
    for question, beam in zip(QUESTIONS, packaged.search(QUESTIONS[:8], 3), strict=False):
        alone = packaged.log_probs([Example(question, each.tokens) for each in beam]).sum(1)
        assert alone.tolist() == pytest.approx([each.log_prob for each in beam], abs=1e-3)
        assert alone.exp().sum() <= 1.001


def test_growing_keeps_what_was_learnt(packaged):
    grown = packaged.grown(["zorblax"], ["tag:shop=zorblax"])
    assert [b[0].tokens for b in grown.search(QUESTIONS[:20], 1)] == [
        b[0].tokens for b in packaged.search(QUESTIONS[:20], 1)
    ]


def test_a_saved_parser_reads_back_and_a_bad_one_is_named(packaged):
    path = Path("parser.safetensors")
    save_model(packaged, path)
    assert path.read_bytes() == PACKAGED.read_bytes()
    path.write_bytes(PACKAGED.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"parser\.safetensors: .*damaged"):
        load_model(path)
    safetensors.torch.save_file({}, path, {"parser": json.dumps({"format": 2})})
    with pytest.raises(InputError, match="format 2 needs a newer"):
        load_model(path)


def test_a_parser_of_format_1_answers():
    with Map("demo", Path(__file__).with_name("parser-format-1.safetensors")) as town:
        assert town.ask("how many pubs are there").answer == 3


def test_only_a_parser_that_knows_no_more_is_replaced_without_a_backup():
    path, fresh, trained = Path("p"), load_model(), load_model()
    trained.seen = {1}
    path.write_text("id,choice")
    for model in (fresh, fresh, trained, fresh):
        save_model(model, path)
    assert sorted(each.name for each in Path().glob("p*")) == ["p", "p.bak", "p.bak2"]
    assert (Path("p.bak").read_text(), load_model(Path("p.bak2")).seen) == ("id,choice", {1})


def test_one_command_rebuilds_it(cli):
    assert cli("maps", "rebuild", "-o", "new.safetensors", "--questions", 100).returncode == 0
    assert Map("demo", "new.safetensors").reader.model.words.keys() >= set(plain_words())
