"""Needs the neural extra, so it runs only with `pytest -m neural`."""

import json
import logging

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.contexts import Transformer
from graphwsd.methods import UsageGraph

pytestmark = pytest.mark.neural
MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def build_usage(text, word):
    return gw.Usage(id="1", lemma=word, text=text, start=text.index(word), end=text.index(word) + len(word))


def test_a_usages_vector_is_that_of_the_targets_own_pieces():
    import torch
    from transformers import AutoModel, AutoTokenizer

    text = "She plays the sousaphone in a band."
    inputs = AutoTokenizer.from_pretrained(MODEL)(text, return_tensors="pt")
    pieces = [index for index, word in enumerate(inputs.word_ids()) if word == 3]
    with torch.no_grad():
        layers = AutoModel.from_pretrained(MODEL)(**inputs, output_hidden_states=True).hidden_states
    expected = (layers[-1] + layers[-2])[0, pieces].sum(dim=0).numpy()

    longer = build_usage("A much longer text " * 20 + "about a drum.", "drum")
    found = Transformer(MODEL)([longer, build_usage(text, "sousaphone")])[1]
    assert len(pieces) > 1
    assert found @ expected / np.linalg.norm(found) / np.linalg.norm(expected) > 0.999


def test_senses_found_with_a_model_tag_again_after_loading(sample, tmp_path):
    inventory = gw.induce(sample, "bank", UsageGraph(neural=MODEL))
    inventory.save(tmp_path / "senses")
    (tag,) = gw.Inventory.load(tmp_path / "senses").tag("We fished from the muddy bank of the river.")
    assert "river" in inventory["bank"][tag.sense].words


def test_a_directory_without_a_model_is_a_clear_error(sample, tmp_path):
    with pytest.raises(gw.GraphWsdError, match="Cannot load the model"):
        gw.induce(sample, "bank", UsageGraph(neural=tmp_path))


@pytest.fixture
def with_head(tmp_path):
    """A tiny model saved as BERT is: with a prediction head, and without a pooler."""
    from transformers import AutoTokenizer, BertConfig, BertForMaskedLM

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1, "num_hidden_layers": 2}
    BertForMaskedLM(BertConfig(**sizes)).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(MODEL).save_pretrained(tmp_path)
    return tmp_path


def test_unused_weights_are_not_reported(with_head, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    assert Transformer(str(with_head))([build_usage("A drum.", "drum")]).shape == (1, 8)
    assert caplog.messages == []


def test_a_model_with_missing_weights_is_refused(with_head):
    config = with_head / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 3}))
    with pytest.raises(gw.GraphWsdError, match=r"lacks some weights, such as encoder\.layer\.2"):
        Transformer(str(with_head))([build_usage("A drum.", "drum")])


def test_a_target_beyond_the_truncation_length_gets_a_vector(monkeypatch):
    monkeypatch.setattr("graphwsd.contexts.transformer.MAX_PIECES", 16)
    text = "!" * 100 + " a drum " + "?" * 100
    cropped, expected = Transformer(MODEL)(
        [build_usage(text, "drum"), build_usage("!!!!!! a drum ??????", "drum")]
    )
    assert cropped @ expected / np.linalg.norm(cropped) / np.linalg.norm(expected) > 0.999


def test_a_tokenizer_without_offsets_is_a_clear_error(monkeypatch):
    from transformers import AutoTokenizer

    from graphwsd.contexts.transformer import _load_model

    _load_model.cache_clear()
    monkeypatch.setattr(AutoTokenizer, "from_pretrained", lambda *_, **__: object())
    with pytest.raises(gw.GraphWsdError, match="no character offsets"):
        Transformer(MODEL)([build_usage("A drum.", "drum")])
