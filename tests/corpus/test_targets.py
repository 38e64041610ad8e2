from itertools import product
from string import ascii_lowercase

import pytest
import spacy

import graphwsd as gw
from graphwsd.corpus import Target
from graphwsd.corpus.targets import normalize_pos, split_pos
from graphwsd.counts import Vocabulary
from graphwsd.errors import InputError
from graphwsd.senses.tagging.matcher import Matcher

# Enough distinct words for the absence of a form to count as evidence.
FILLER = " ".join(f"zq{''.join(letters)}" for letters in product(ascii_lowercase[:13], repeat=3))


def find_forms(text, typed, language="en"):
    return [usage.form for usage in gw.Corpus.from_texts(text, language=language).usages(typed)]


def read_treebank(path, rows, language="en"):
    lines = [
        f"{n}\t{form}\t{lemma}\t{pos}\t_\t_\t0\troot\t_\t_" for n, (form, lemma, pos) in enumerate(rows, 1)
    ]
    path.write_text("\n".join(lines) + "\n\n", "utf-8")
    return gw.Corpus.read(path, language=language)


@pytest.mark.parametrize("typed", ["Ares", "goods", "saw", "banks"])
def test_a_typed_word_never_becomes_another_word(typed):
    text = "Ares saw that goods are good . We see banks and a bank ."
    assert find_forms(text, typed) == [typed]


def test_an_inflection_names_its_lemma():
    corpus = gw.Corpus.from_texts("Two banks and a bank.")
    assert "'bank'" in corpus.describe_inflection(corpus.resolve("banks"))
    assert corpus.describe_inflection(corpus.resolve("bank")) == ""


@pytest.mark.parametrize(
    ("language", "typed", "expected", "unrelated"),
    [
        ("en", "develop", "develops developed", "developer"),
        ("en", "mine", "mine mining", "miner mint"),
        ("en", "bear", "bears bore", "beard"),
        ("en", "mean", "meant means", "meantime"),
        ("en", "leave", "leaving left", "leaven"),
        ("en", "see", "saw seen", "seed"),
        ("en", "new", "newer", "news"),
        ("en", "car", "cars", "cared caring"),
        ("nl", "staan", "staan staat", "staal"),
        ("de", "Wein", "Wein Weine", "weine weinte"),
        ("ru", "сталь", "сталью стали", "стал"),
        ("ru", "ёлка", "ёлка елка ёлки елки", "белка"),
        ("tr", "ışık", "Işık ışıklar IŞIK", "işçi"),
        ("tr", "İlaç", "İlaç ilaçlar", "ilan"),
        ("hr", "kuća", "kuće kućama", "kum"),
        ("sr", "банка", "банке банци", "бан"),
        ("gl", "casa", "casa casas", "cabalo"),
    ],
)
def test_corpus_and_tagging_find_all_forms_of_a_lemma(language, typed, expected, unrelated):
    corpus = gw.Corpus.from_texts(f"{expected} {unrelated}", language=language)
    assert [usage.form for usage in corpus.usages(typed)] == expected.split()
    restored = Target.from_record(corpus.resolve(typed).to_record())
    assert Matcher([restored]).find(corpus.tokens)[0].starts.tolist() == list(range(len(expected.split())))


def test_lemmas_that_the_corpus_does_not_support_are_replaced():
    words = "inn inns inning innings develop developed developed fix fixed fixing "
    corpus = gw.Corpus.from_texts([FILLER, words * 6, "the " * 600])
    assert corpus.count_forms("inn") == {"inn": 6, "inns": 6}
    assert corpus.count_forms("fix") == {"fix": 6, "fixed": 6, "fixing": 6}
    vocabulary, tokens = Vocabulary.of(corpus), gw.Corpus.from_texts("inning developed fixed inns").tokens
    restored = Vocabulary.from_arrays(vocabulary.to_arrays())
    assert [restored.words[row] for row in restored.get_token_rows(tokens)] == [
        "inning",
        "develop",
        "fix",
        "inn",
    ]


def test_a_treebanks_lemmas_decide_between_homographs(tmp_path):
    corpus = read_treebank(tmp_path / "a.conllu", [("left", "leave", "VERB"), ("left", "left", "ADJ")])
    assert (corpus.count("leave"), corpus.count("left")) == (1, 2)


@pytest.mark.parametrize(
    "text",
    [
        *["the mill;--then", "the mill,—then", "the mill.[12] So", "the mill[3][4] ran", "a mill(s) ran"],
        *[
            "a mi\u00adll",
            "a \u200emill\u2060 ran",
            "a\u200bmill",
            "the mill!oh",
            "the mill.²",
            "the mill³ ran",
        ],
        *["the mill.4 So", "The old mi-\nll ran.", "e\u0301\u00ad mill\u200f"],
    ],
)
def test_typography_does_not_hide_a_word(text):
    (form,) = find_forms(text, "mill")
    assert form.replace("\u00ad", "").replace("-\n", "") == "mill"


def test_footnote_marks_do_not_join_sentences():
    assert gw.Corpus.from_texts("It ran.[1] It fell.[2][3] It rose.⁴ It sank.").n_sentences == 4


def test_broken_words_are_joined_and_compounds_keep_their_hyphen():
    corpus = gw.Corpus.from_texts(
        "The ﬂoor of the ſtable was re-\npaired by a well-\nknown carpen\u00ad\nter."
    )
    counts = [corpus.count(word) for word in ("floor", "stable", "repair", "carpenter", "well-known")]
    assert counts == [1] * 5


def test_a_paragraph_of_invisible_characters_keeps_later_offsets():
    (usage,) = gw.Corpus.from_texts("One.\n\n\u200b\u00ad\n\nA mill.").usages("mill")
    assert usage.text == "A mill."


@pytest.mark.parametrize("language", ["ja", "ko", "vi", "th", "cy", "ka", "sw"])
def test_a_treebank_needs_no_segmenter(tmp_path, language):
    corpus = read_treebank(tmp_path / "a.conllu", [("น้ำ", "น้ำ", "NOUN"), ("a b", "a b", "NOUN")], language)
    assert (corpus.language, corpus.count("น้ำ.n"), corpus.count("a b")) == (language, 1, 1)


def test_words_with_underscores_are_content_words():
    vocabulary = Vocabulary.of(gw.Corpus.from_texts("the_dt mill_nn and tax_rate x=1_y"))
    terms = zip(vocabulary.words, vocabulary.is_content, strict=True)
    assert {word for word, is_content in terms if is_content} == {"mill_nn", "tax_rate"}


def test_a_part_of_speech_is_predicted_where_some_usages_are_untagged(tmp_path):
    parsed = read_treebank(tmp_path / "a.conllu", [("mill", "mill", "NOUN"), ("oak", "oak", "NOUN")])
    corpus = parsed + gw.Corpus.from_texts("They mill the flour.")
    assert (corpus.count("mill"), corpus.count("oak.n")) == (2, 1)
    assert (corpus.count("mill.n"), corpus.count("mill.v")) == (1, 1)


def test_a_loaded_pipeline_is_used_unless_it_was_changed(pipeline):
    nlp = spacy.load(pipeline)
    nlp("A pipeline that has run is unchanged.")
    corpus = gw.Corpus.from_texts("The mill ran.", pipeline=nlp)
    assert (corpus.annotator.pipeline, corpus.count("mill.n")) == (pipeline, 1)
    nlp.add_pipe("sentencizer")
    with pytest.raises(InputError, match="to_disk"):
        gw.Corpus.from_texts("The mill ran.", pipeline=nlp)


def test_parts_of_speech_are_parsed_and_normalized():
    assert [split_pos(typed) for typed in ("Essen.n", "u.s.a")] == [("Essen", "n"), ("u.s.a", None)]
    assert [normalize_pos(name) for name in ("j", "PROPN", "verb", "DET")] == ["a", "n", "v", None]


def test_an_abbreviation_in_the_dictionary_is_no_form_of_its_expansion():
    assert find_forms("The springs were dry, and he had 2 spg in the spring.", "spring") == [
        "springs",
        "spring",
    ]


def test_a_parser_lemma_that_is_never_written_yields_to_the_regular_singular(pipeline):
    corpus = gw.Corpus.from_texts("They raised the taxes. The tax rose. Both axes cross.", pipeline=pipeline)
    assert corpus.count_forms("tax") == {"tax": 1, "taxes": 1}
    assert "taxis" not in corpus.word_counts()
