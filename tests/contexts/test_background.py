import pickle
from functools import partial

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.contexts import DiscriminantEncoder, sharing
from graphwsd.errors import MissingDependencyError
from graphwsd.methods import CooccurrenceEdges, LsaEdges, UsageGraph
from graphwsd.methods.pipeline import WordPipeline
from graphwsd.methods.requests import build_word_requests


def test_a_loaded_model_has_no_text_and_induces_the_same_senses(sample, tmp_path):
    gw.BackgroundModel.fit(sample).save(tmp_path / "model")
    content = b"".join(file.read_bytes() for file in (tmp_path / "model").rglob("*.*"))
    assert sample.usages("bank")[0].text[:30].encode() not in content
    pipeline = WordPipeline.fit(UsageGraph(), sample, background=gw.BackgroundModel.load(tmp_path / "model"))
    (request,), _ = build_word_requests(sample, "bank")
    actual, expected = (
        pipeline.induce_senses(pipeline.load_word(request, 0)),
        gw.induce(sample, "bank")["bank"],
    )
    assert [(sense.share, sense.usages) for sense in actual] == [(s.share, s.usages) for s in expected]


def test_a_method_fits_only_the_parts_that_it_requires(sample, monkeypatch):
    monkeypatch.delattr(DiscriminantEncoder, "fit")
    assert len(gw.induce(sample, "bank", "chinese-whispers")["bank"]) > 1
    monkeypatch.delattr(gw.lsa.LsaSpace, "fit")
    assert len(gw.induce(sample, "bank", "context")["bank"]) > 1
    with pytest.raises(MissingDependencyError, match="space=True"):
        _ = gw.BackgroundModel.fit(sample, space=False, encoder=False).space


def test_vectors_may_be_a_path(sample, tmp_path):
    gw.lsa.LsaSpace.fit(sample).normalized.write(tmp_path / "words.vec")
    by_path = gw.induce(sample, "bank", UsageGraph(vectors=str(tmp_path / "words.vec")))
    assert by_path == gw.induce(
        sample, "bank", UsageGraph(vectors=gw.lsa.WordVectors.read(tmp_path / "words.vec"))
    )


@pytest.mark.parametrize("edges", [LsaEdges(), CooccurrenceEdges()])
def test_a_word_outside_the_vocabulary_has_no_edges(sample, edges):
    background = gw.BackgroundModel.fit(sample, encoder=False)
    words = ["zxqv", *background.vocabulary.words]
    weights = edges.compute_weights(words, edges.fit_model(background, sample, 1))
    assert weights[-1].any()
    assert not weights[0].any()


def test_large_arrays_reach_workers_by_path(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "MAX_INLINE_BYTES", 1000)
    values = np.arange(100_000)
    np.save(tmp_path / "values.npy", values)
    mapped = np.asarray(np.load(tmp_path / "values.npy", mmap_mode="r"))
    for array, is_saved_file in [(values, False), (mapped, True), (mapped[5:], False), (mapped[::-1], False)]:
        task = sharing.SharedTask(partial(np.take, array))
        payload = pickle.dumps(task)
        assert len(payload) < 1000
        assert (b"values.npy" in payload) == is_saved_file
        assert pickle.loads(payload)(3) == array[3]


def encode_lengths(usages):
    return np.array([[len(usage.text) % 2, 1 - len(usage.text) % 2, 1] for usage in usages])


def test_neural_senses_on_a_pretrained_background_can_be_loaded(sample, tmp_path):
    gw.lsa.LsaSpace.fit(sample).normalized.write(tmp_path / "words.vec")
    background = gw.BackgroundModel.from_pretrained(tmp_path / "words.vec")
    inventory = gw.induce(sample, "bank", gw.methods.UsageGraph(neural=encode_lengths), background=background)
    inventory.save(tmp_path / "senses")
    loaded = gw.Inventory.load(tmp_path / "senses", neural=encode_lengths)
    assert loaded.tag("The river bank.") == inventory.tag("The river bank.")


def test_inducing_again_keeps_the_saved_metadata_fields(sample, tmp_path):
    gw.induce(sample, "bank").save(tmp_path / "first", metadata_fields=["genre"])
    gw.induce(sample, "crane", previous=gw.Inventory.load(tmp_path / "first")).save(tmp_path / "second")
    assert "genre" in gw.Inventory.load(tmp_path / "second")["bank"][0].examples[0].source
