import json
from unittest.mock import Mock

import numpy as np
import pytest
from scipy import sparse

import graphwsd as gw
from graphwsd.cli import main
from graphwsd.errors import GraphWsdWarning, InputError, MissingDependencyError, UnknownWordError
from graphwsd.similarity import MEASURES, SimilarityTree, Thesaurus, compare
from graphwsd.similarity.thesaurus_keys import Entries

TEXTS = [
    *(f"She drove the fast {word}. He parked a {word}." for word in ("car", "truck")),
    *(f"She watered the green {word}. He picked a {word}." for word in ("plant", "flower", "plant", "plant")),
    *(f"They {word} seeds in spring." for word in ("plant", "scatter")),
]


@pytest.fixture(scope="module")
def corpus(pipeline):
    return gw.Corpus.from_texts(TEXTS, pipeline=pipeline)


@pytest.fixture(scope="module")
def thesaurus(corpus):
    return Thesaurus.build(corpus)


def test_nouns_and_verbs_have_their_own_neighbors(thesaurus):
    nearest = [
        thesaurus.neighbors(word, 1)[0][0] for word in ("car", "plant", " Plants", "plant.n", "plant.v")
    ]
    assert nearest == ["truck", "flower", "flower", "flower", "scatter"]
    assert thesaurus.similarity("plant", "scatter") == thesaurus.neighbors("plant.v", 1)[0][1]


def test_shared_contexts_are_those_of_both_words(thesaurus):
    shared = {context[:2] for context in thesaurus.shared_contexts("car", "truck")}
    assert shared == {("obj-of", "drove"), ("obj-of", "parked"), ("adj-mod", "fast")}


@pytest.mark.parametrize("measure", MEASURES)
def test_neighbors_are_the_nearest_nouns_by_the_measure(parsed_sample, measure):
    thesaurus = Thesaurus.build(parsed_sample, measure, k=5)
    (row,) = thesaurus.entries.find("bank.n").values()
    neighbors = thesaurus.neighbors("bank", 8)  # more than it keeps
    scores = [score for _, score in neighbors]
    assert len(scores) == 8
    assert scores[:5] == pytest.approx([score for _, score in thesaurus.neighbors("bank", 5)], rel=1e-4)
    assert scores == sorted(scores, reverse=not thesaurus.is_distance)
    for word, score in neighbors:
        other = thesaurus.weights[[thesaurus.entries.find(word)["n"]]]
        assert score == pytest.approx(compare(thesaurus.weights[[row]], other, measure), rel=1e-4)
        assert score == pytest.approx(thesaurus.similarity("bank.n", word), rel=1e-4)


def test_usages_of_an_unknown_word_have_neighbors(thesaurus, corpus):
    usage = gw.Usage(id="1", lemma="wug", text="She drove the fast wug.", start=19, end=22)
    occurrences = gw.corpus.Occurrences.from_usages([usage], corpus.annotator)
    assert {word for word, _ in thesaurus.neighbors_of(occurrences, 2)} == {"car", "truck"}


def test_each_word_is_attached_to_the_most_similar_before_it():
    scores = np.array([[1, 0.5, 0.4, 0.3], [0.5, 1, 0.1, 0.6], [0.4, 0.1, 1, 0.2], [0.3, 0.6, 0.2, 1]])
    tree = SimilarityTree.grow(["duty", "task", "tax", "job"], scores)
    assert repr(tree) == "duty\n├─ task 0.500\n│  └─ job 0.300\n└─ tax 0.400"
    assert tree.to_frame().iloc[2].tolist() == ["job", "task", 2, 0.3, 0.6]


def test_without_a_parse_it_uses_windows_and_says_so():
    corpus = gw.Corpus.from_texts(TEXTS)
    with pytest.warns(GraphWsdWarning, match="no parse"):
        thesaurus = Thesaurus.build(corpus)
    assert "window" in repr(thesaurus)
    assert thesaurus.neighbors("car", 1)[0][0] == "truck"
    assert ("left", "fast") in {context[:2] for context in thesaurus.shared_contexts("car", "truck")}
    with pytest.raises(MissingDependencyError, match="en_core_web_sm"):
        Thesaurus.build(corpus, contexts="dependency")


@pytest.mark.parametrize(("word", "hint"), [("truk", "truck"), ("car.v", "car.n"), ("the", "stop word")])
def test_a_word_without_an_entry_gets_a_hint(thesaurus, word, hint):
    with pytest.raises(UnknownWordError, match=hint):
        thesaurus.neighbors(word)


def test_a_saved_corpus_keeps_its_thesaurus(thesaurus, corpus, tmp_path, monkeypatch):
    corpus.save(tmp_path / "corpus")
    monkeypatch.delattr("graphwsd.similarity.thesaurus.top_k")
    assert Thesaurus.build(gw.Corpus.load(tmp_path / "corpus")).to_frame().equals(thesaurus.to_frame())


def test_jobimtext_lists_the_word_itself_and_reads_back(thesaurus, tmp_path):
    thesaurus.write(tmp_path / "dt.tsv")
    assert "car.n\tcar.n\t1\ncar.n\ttruck.n\t1\n" in (tmp_path / "dt.tsv").read_text()
    read = Thesaurus.read(tmp_path / "dt.tsv")
    for word in ("plant", "plant.v"):
        assert dict(read.neighbors(word)) == pytest.approx(dict(thesaurus.neighbors(word)), rel=1e-5)
    with pytest.raises(InputError, match="no contexts"):
        read.shared_contexts("car", "truck")


def test_special_words_survive_the_file(tmp_path):
    words = ["nan", "a\tb", 'say "x', "#:,", r"c:\temp", "hot dog"]
    scores = sparse.csr_array([[0, 5, 4, 3, 2, 1]] + [[0] * 6] * 5, dtype=float)
    Thesaurus(Entries.from_names(words), scores).write(tmp_path / "dt.tsv")
    assert [word for word, _ in Thesaurus.read(tmp_path / "dt.tsv").neighbors("nan")] == words[1:]


@pytest.mark.parametrize(
    ("text", "cause"), [("a\tb\t1\na b 1\n", "line 2"), ("a\tb\tnan", "line 1"), ("", "empty")]
)
def test_a_bad_file_is_an_error_that_names_the_line(tmp_path, text, cause):
    (tmp_path / "dt.tsv").write_text(text)
    with pytest.raises(InputError, match=cause):
        Thesaurus.read(tmp_path / "dt.tsv")


def test_the_command_prints_neighbors_and_goes_on_after_an_unknown_word(corpus, tmp_path, capsys):
    corpus.save(tmp_path / "corpus")
    command = ["similar", str(tmp_path / "corpus"), "zxqv", "cars", "-k", "1"]
    assert main([*command, "--json"]) == 0
    printed = capsys.readouterr()
    assert "zxqv" in printed.err
    assert [neighbor["word"] for neighbor in json.loads(printed.out)["neighbors"]] == ["truck"]
    main([*command, "--tree"])
    assert capsys.readouterr().out == "car\n└─ truck 1.000\n"
    main(command)
    assert "obj-of drove" in capsys.readouterr().out
    assert main(command[:3]) == 1


def test_the_shift_drops_the_contexts_with_less_information(corpus, thesaurus):
    shifted = Thesaurus.build(corpus, shift=0.5)
    assert shifted.weights.toarray() == pytest.approx((thesaurus.weights.toarray() - 0.5).clip(0), abs=1e-6)
    assert shifted.weights.nnz < thesaurus.weights.nnz


def test_a_word_that_ends_like_a_part_of_speech_is_found():
    entries = Entries(["u.s.a", "u.s"], ["n", "a"], np.ones(2))
    assert entries.find("u.s.a") == entries.find("u.s.a.n") == {"n": 0}


def test_a_failed_write_keeps_the_previous_file(thesaurus, tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(28, "No space left on device")))
    (tmp_path / "export.txt").write_text("previous")
    with pytest.raises(gw.GraphWsdError, match="No space"):
        thesaurus.write(tmp_path / "export.txt")
    assert (tmp_path / "export.txt").read_text() == "previous"
