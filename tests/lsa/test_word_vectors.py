import gzip
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.lsa import LsaSpace, WordVectors, write_word2vec
from graphwsd.methods import Context, VectorEdges, named_methods

WORDS = ["bank", "hot dog", "a\tb\nc", "50%", "%20", "%2520", "nan", "Één", "#1"]
TABLE = np.random.default_rng(0).standard_normal((len(WORDS), 4)).astype(np.float32)


def test_special_words_and_every_digit_survive_the_text_format(tmp_path):
    WordVectors.from_words(WORDS, TABLE).write(tmp_path / "v.txt")
    read = WordVectors.read(tmp_path / "v.txt")
    assert read.words == WORDS
    assert np.array_equal(read.vectors, TABLE)


def test_gensim_reads_what_we_write(gensim, tmp_path):
    write_word2vec(tmp_path / "v.txt", WORDS, TABLE)
    words, rows, hot_dog = gensim(
        "keyed = KeyedVectors.load_word2vec_format('v.txt');"
        "show(keyed.index_to_key, keyed.vectors.tolist(), keyed['hot%20dog'].tolist())"
    )
    assert np.array_equal(hot_dog, TABLE[1])
    keyed = SimpleNamespace(index_to_key=words, vectors=np.array(rows))
    assert np.array_equal(WordVectors.from_gensim(keyed).vectors, TABLE)


@pytest.mark.parametrize(("name", "binary"), [("v.txt", False), ("v.bin", True), ("v.bin.gz", True)])
def test_we_read_what_gensim_writes(gensim, tmp_path, name, binary):
    gensim(
        f"keyed = KeyedVectors(4); keyed.add_vectors(['bank', 'Één', 'river'], {TABLE[:3].tolist()});"
        f"keyed.save_word2vec_format({name!r}, binary={binary})"
    )
    read = WordVectors.read(tmp_path / name)
    assert read.words == ["bank", "Één", "river"]
    assert np.array_equal(read.vectors, TABLE[:3])


def test_text_needs_no_header_and_may_hold_plain_spaces(tmp_path):
    (tmp_path / "glove.gz").write_bytes(gzip.compress(b"bank 1 0 \r\nhot dog 3 4\r\n\r\n"))
    assert WordVectors.read(tmp_path / "glove.gz").similarity("Bank", "hot dog") == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.txt", b""),
        ("v.txt", b"2 2\nbank 1 0\n"),
        ("v.txt", b"1 2\nbank 1\n"),
        ("v.txt", b"2 2\nbank 1 0 0.5\nloan 0 1 -1e-3\n"),
        ("v.txt", b"bank 1\nloan 0 1\nfish 1 0\n"),
        ("v.bin", b"1 99999999999999\nbank \0"),
        ("v.txt", b"just some prose\n"),
        ("v.txt", b"1 2\nbank nan 1\n"),
        ("v.bin", b"1 2\nbank \0\0\0\0"),
    ],
)
def test_a_broken_file_is_an_error(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(gw.GraphWsdError):
        WordVectors.read(tmp_path / name)


def test_spacys_vectors_are_taken_by_word():
    import spacy

    nlp = spacy.blank("en")
    with pytest.raises(gw.GraphWsdError, match="table of vectors"):
        WordVectors.from_spacy(nlp)
    nlp.vocab.set_vector("River", TABLE[0])
    nlp.vocab.set_vector("loan", TABLE[1])
    assert np.array_equal(WordVectors.from_spacy(nlp)["river"], TABLE[0])


def test_vectors_are_aligned_whatever_their_case_or_inflection():
    corpus = gw.Corpus.from_texts("The banks, a bank, a jaguar, a loan and loans by the river.")
    user_vectors = WordVectors.from_words(
        ["Bank", "bank", "banks", "JAGUAR", "Loans", "the", "zxqv"], np.eye(7)
    )
    space = LsaSpace.from_vectors(corpus, user_vectors)
    assert [space[word].argmax() for word in ("bank", "jaguar", "loan")] == [1, 3, 4]
    assert np.count_nonzero(space.lengths) == 3


def test_other_vectors_for_the_same_words_are_not_served_from_the_store():
    corpus = gw.Corpus.from_texts("A bank by the river.")
    spaces = [LsaSpace.from_vectors(corpus, WordVectors.from_words(["bank"], [[x, 1]])) for x in (2, 3)]
    assert [space["bank"][0] for space in spaces] == [2, 3]


def test_unusable_vectors_are_errors(sample):
    with pytest.raises(gw.GraphWsdError, match="a row for each"):
        WordVectors.from_words(["bank"], TABLE)
    with pytest.raises(gw.GraphWsdError, match="corpus's language"):
        gw.induce(sample, "bank", Context(vectors=WordVectors.from_words(["zxqv"], [[1, 2]])))
    with pytest.raises(gw.GraphWsdError, match="from_gensim"):
        LsaSpace.from_vectors(sample, TABLE)


@pytest.fixture(scope="module")
def user_vectors(sample):
    space = LsaSpace.fit(sample, 11)
    return WordVectors.from_words([word.upper() for word in space.words], space.vectors)


@pytest.mark.parametrize("name", named_methods())
def test_every_method_takes_the_users_vectors(request, monkeypatch, sample, user_vectors, name):
    monkeypatch.delattr(LsaSpace, "fit")  # any use of our own space fails
    others = WordVectors.from_words(user_vectors.words, user_vectors.vectors[:, :-1])
    methods = [named_methods()[name](vectors=vectors) for vectors in (user_vectors, others)]
    try:
        inventories = [gw.induce(sample, "bank", method) for method in methods]
    except gw.errors.MissingDependencyError:
        inventories = [gw.induce(request.getfixturevalue("parsed_sample"), "bank", m) for m in methods]
    assert not np.array_equal(*(inventory.encoder.vectors["loan"] for inventory in inventories))


def test_edges_are_the_cosines_of_the_centred_vectors():
    words = ["bank", "loan", "river", "water"]
    edges = VectorEdges(WordVectors.from_words(words, [[5, 0], [1, 0], [0, 2], [0, 1]]))
    model = edges.fit_model(None, gw.Corpus.from_texts(" ".join(words)), 1)
    assert edges.compute_weights(words, model)[0] == pytest.approx([1, 1, -1, -1])


def test_a_failed_write_keeps_the_previous_file(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(28, "No space left on device")))
    (tmp_path / "export.txt").write_text("previous")
    with pytest.raises(gw.GraphWsdError, match="No space"):
        WordVectors.from_words(WORDS, TABLE).write(tmp_path / "export.txt")
    assert (tmp_path / "export.txt").read_text() == "previous"


def test_vectors_that_cover_almost_none_of_the_corpus_are_rejected(sample):
    vectors = WordVectors.from_words(["bank", "loan", "river"], np.eye(3))
    with pytest.raises(gw.GraphWsdError, match=r"cover \d\.\d% of the corpus's content tokens"):
        gw.induce(sample, "bank", Context(vectors=vectors))
