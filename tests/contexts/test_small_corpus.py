import numpy as np
import pytest
from model2vec import StaticModel
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

import graphwsd as gw
from graphwsd.cli import main
from graphwsd.errors import InputError
from graphwsd.methods import UsageGraph

RIVER = ["river", "water", "muddy", "fish", "reed", "boat"]
MONEY = ["loan", "money", "deposit", "credit", "customer", "account"]


def build_texts(words, new_word):
    pairs = [(first, second) for first in words for second in words if first < second]
    return [f"The {first} and the {second} were by the bank with the {new_word}." for first, second in pairs]


@pytest.fixture(scope="module")
def corpus():
    texts = build_texts(RIVER, "glorp") + build_texts(MONEY, "snerf")
    return gw.Corpus.from_texts(texts, metadata=[{"topic": topic} for topic in "rm" for _ in range(15)])


@pytest.fixture(scope="module")
def vectors():
    noise = 0.2 * np.random.default_rng(0).standard_normal((14, 16))
    return gw.lsa.WordVectors.from_words(
        [*RIVER, *MONEY, "bank", "the"], np.eye(16)[[0] * 6 + [1] * 6 + [2, 3]] + noise
    )


def list_topics(inventory):
    return sorted(sorted({usage.source["topic"] for usage in sense.usages}) for sense in inventory["bank"])


def test_a_model_a_corpus_and_their_paths_give_the_same_senses(sample, corpus, tmp_path):
    model, large = gw.BackgroundModel.fit(sample), gw.Corpus.sample()
    model.save(tmp_path / "model")
    large.save(tmp_path / "corpus")
    expected = gw.induce(corpus, "bank", background=model)
    assert list_topics(expected) == [["m"], ["r"]]
    assert expected["bank"].n_usages == 30
    for background in sample, tmp_path / "model", str(tmp_path / "corpus"), gw.corpus.sample_path():
        assert gw.induce(corpus, "bank", background=background) == expected
    assert list_topics(gw.induce(corpus, usages=corpus.usages("bank"), background=model)) == [["m"], ["r"]]


def test_words_that_the_background_lacks_are_targets_context_and_cue_words(sample, corpus, tmp_path):
    gw.induce(corpus, ["bank", "glorp"], background=sample).save(tmp_path / "senses")
    inventory = gw.Inventory.load(tmp_path / "senses")
    assert inventory["glorp"].n_usages == 15
    for new_word, known_word in ("glorp", "river"), ("snerf", "loan"):
        (tag,) = [
            tag for tag in inventory.tag(f"A {new_word} by the bank.", abstain=False) if tag.word == "bank"
        ]
        assert {new_word, known_word} <= set(inventory.sense(tag.sense).words)


@pytest.mark.parametrize("name", gw.methods.base.named_methods())
def test_every_method_accepts_a_background(sample, corpus, name):
    method = gw.methods.base.resolve_method(name)
    if "dependencies" in method.requirements:
        with pytest.raises(gw.GraphWsdError, match="dependencies"):
            gw.induce(corpus, "bank", method, background=sample)
    else:
        assert gw.induce(corpus, "bank", method, background=sample)["bank"].n_usages == 30


def test_an_unusable_background_is_an_error(corpus, vectors, tmp_path):
    dutch = gw.Corpus.from_texts("De bank staat aan de rivier.", language="nl")
    (tmp_path / "other.vec").write_text("2 2\ntulip 1 0\nbloom 0 1\n")
    for background, message in [
        (dutch, "language 'nl'"),
        (gw.BackgroundModel.from_pretrained(vectors, language="nl"), "language 'nl'"),
        (gw.Corpus.from_texts("Tulips bloom early."), "background covers 0.0%"),
        (gw.BackgroundModel.from_pretrained(tmp_path / "other.vec"), "background covers 0.0%"),
        (3, "must be of type"),
        (tmp_path / "missing", "does not exist"),
    ]:
        with pytest.raises(InputError, match=message):
            gw.induce(corpus, "bank", background=background)
    with pytest.raises(InputError, match="Both background and"):
        gw.induce(corpus, "bank", UsageGraph(vectors=vectors), background=corpus)


def test_a_static_model_contributes_its_whole_words(corpus, vectors, tmp_path):
    tokens = [*vectors.words, "[UNK]", "##ish", "rivers"]
    tokenizer = Tokenizer(models.WordPiece({token: i for i, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    StaticModel(np.vstack([vectors.vectors, np.ones((3, 16), np.float32)]), tokenizer).save_pretrained(
        tmp_path
    )
    background = gw.BackgroundModel.from_pretrained(tmp_path)
    assert background.vocabulary.words == vectors.words
    assert background.space.similarity("river", "boat") > 0 > background.space.similarity("river", "loan")
    assert list_topics(gw.induce(corpus, "bank", background=background)) == [["m"], ["r"]]


def test_an_unusable_pretrained_source_is_an_error(tmp_path):
    for source in "vectors.vec", "data/vectors.vec", tmp_path / "missing":
        with pytest.raises(InputError, match="is no file"):
            gw.BackgroundModel.from_pretrained(source)
    with pytest.raises(InputError, match="Cannot load"):
        gw.BackgroundModel.from_pretrained(tmp_path)


def test_the_command_saves_a_fitted_or_a_pretrained_background(corpus, vectors, tmp_path, capsys):
    vectors.write(tmp_path / "words.vec")
    for source in ["sample"], ["--pretrained", str(tmp_path / "words.vec")]:
        assert main(["background", *source, "-o", str(tmp_path / "model")]) == 0
        assert "Saved a background" in capsys.readouterr().out
        assert list_topics(gw.induce(corpus, "bank", background=tmp_path / "model")) == [["m"], ["r"]]


def test_the_sample_of_a_word_ignores_the_order_of_documents(sample):
    texts = [sample.tokens.get_document_text(document) for document in range(len(sample))]
    forward, backward = (
        [usage.text for usage in source.find("bank").sample_by_hash(20).to_usages("bank")]
        for source in (sample, gw.Corpus.from_texts(texts[::-1]))
    )
    assert len(forward) == 20
    assert forward == backward
