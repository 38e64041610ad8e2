import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphwsd as gw
from graphwsd.contexts import WORD_CLASSES, WordClassTagger
from graphwsd.corpus import Occurrences
from graphwsd.corpus.document import Document
from graphwsd.errors import MissingDependencyError


def locate_tokens(corpus, text):
    tokens = corpus.annotator.annotate([Document(text)])
    return Occurrences(tokens, np.arange(len(tokens)), np.arange(len(tokens)) + 1)


def predict_class(corpus, marked_text):
    """Return the class of the token after the "*" in `marked_text`."""
    occurrences = locate_tokens(corpus, marked_text.replace("*", ""))
    (index,) = np.flatnonzero(occurrences.compute_spans()[0] == marked_text.index("*"))
    return WORD_CLASSES[corpus.word_classes.predict(occurrences)[index].argmax()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We *bank our money.", "v"),
        ("They sat on the *bank of the river.", "n"),
        ("She asked for a *bank loan.", "n"),
        ("It was a very *gorgeous house.", "a"),
        ("He walked *briskly to the door.", "r"),
        ("They wrote to the *Bank of England.", "name"),
        ("She met a *French teacher.", "a"),
        ("*Water runs to the river.", "n"),
        ("THEY SAT ON THE *BANK OF THE RIVER.", "n"),
        ("A Walk Along the *River in the Morning", "n"),
    ],
)
def test_english_classes_follow_context_ending_and_case(sample, text, expected):
    assert predict_class(sample, text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Sie kommt mit der *Zeitung nach Hause.", "n"),
        ("de", "Er will das Haus nicht *kaufen.", "v"),
        ("nl", "Hij leest de *vertaling van het boek.", "n"),
        ("nl", "Zij wil het huis niet *kopen.", "v"),
        ("ru", "Он долго *читал письмо.", "v"),
        ("ru", "Это был *красивый дом.", "a"),
        ("fr", "Il parle de la *situation.", "n"),
        ("es", "Ella quiere *comprar una casa.", "v"),
        ("it", "Lui parla *lentamente.", "r"),
        ("pt", "Ela quer *comprar uma casa.", "v"),
    ],
)
def test_seeds_alone_classify_regular_words(language, text, expected):
    assert predict_class(gw.Corpus.from_texts(text.replace("*", ""), language=language), text) == expected


def test_a_form_keeps_the_class_that_its_other_contexts_show():
    texts = ["They zorp the house. They will zorp it. She saw the blick of it."] * 30
    tagger = gw.Corpus.from_texts(texts).word_classes
    assert tagger.predict_words(["blick", "zorp"]).argmax(axis=1).tolist() == [0, 1]


def test_a_language_without_seeds_has_no_classes_unless_it_has_tags(tmp_path):
    raw = gw.Corpus.from_texts("ka mo ri . ka tu ri .", language="xx")
    assert not raw.word_classes.predict(raw.find("ka")).any()
    with pytest.raises(MissingDependencyError, match="parts of speech"):
        raw.find("mo.n")
    tags = {"ka": "DET", "mo": "NOUN", "su": "PRON", "lem": "VERB"}
    sentences = ["ka mo lem", "su lem ka mo"] * 20
    rows = [
        "".join(f"{i}\t{w}\t{w}\t{tags[w]}\t_\t_\t_\t_\t_\t_\n" for i, w in enumerate(sentence.split(), 1))
        for sentence in sentences
    ]
    (tmp_path / "text.conllu").write_text("\n".join(rows) + "\n")
    tagged = gw.Corpus.read(tmp_path / "text.conllu", language="xx")
    assert tagged.word_classes.predict(tagged.find("lem")).tolist() == [[0, 1, 0, 0, 0]] * 40
    assert [predict_class(tagged, text) for text in ("su *lem ka mo", "su lem ka *mo")] == ["v", "n"]


def test_a_given_part_of_speech_is_kept(sample):
    occurrences = locate_tokens(sample, "We bank our money at the Bank of England.")[np.array([1, 6])]
    assert sample.word_classes.predict(occurrences, "v").tolist() == [[0, 1, 0, 0, 0]] * 2
    assert sample.word_classes.predict(occurrences, "n").argmax(axis=1).tolist() == [0, 4]


def test_targets_with_a_part_of_speech_need_no_parse(sample, tmp_path):
    corpus = sample + gw.Corpus.from_texts("They will plant the trees. We plant a tree.")
    assert [usage.text for usage in corpus.usages("plant.v")][-1].endswith("We plant a tree.")
    assert corpus.count("plant.n") + corpus.count("plant.v") <= corpus.count("plant")
    gw.induce(sample, ["bank.n", "plant.n"]).save(tmp_path / "senses")
    inventory = gw.Inventory.load(tmp_path / "senses")
    assert len(inventory["plant.n"]) == 2
    assert [tag.start for tag in inventory.tag("We bank our money. The bank gave a loan.")] == [23]


def test_words_that_occur_once_are_not_stored():
    keys = gw.Corpus.from_texts("The patient Zabrowski left. The patient came.").word_classes.table.keys
    assert "patient" in keys
    assert not any("wski" in key for key in keys)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text("aB .'\"^-+9\né", min_size=1, max_size=30).filter(str.strip))
def test_predictions_are_probabilities_and_survive_storage(sample, text):
    occurrences, tagger = locate_tokens(sample, text), sample.word_classes
    actual = tagger.predict(occurrences)
    assert actual.dtype == np.float32
    assert actual.shape == (len(occurrences), 5)
    assert (actual >= 0).all()
    assert (actual.sum(axis=1) <= 1.001).all()
    assert np.array_equal(WordClassTagger.from_arrays(tagger.to_arrays()).predict(occurrences), actual)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.text("aB .'\"^-+9\né", min_size=1, max_size=30).filter(str.strip))
@pytest.mark.filterwarnings("ignore::graphwsd.errors.GraphWsdWarning")
def test_any_text_can_be_trained_on(text):
    corpus = gw.Corpus.from_texts([text, text], n_jobs=1)
    assert np.isfinite(corpus.word_classes.predict(locate_tokens(corpus, text))).all()
