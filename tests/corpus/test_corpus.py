import gc
import pickle
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import graphwsd as gw
from graphwsd.corpus import Target, sharding
from graphwsd.corpus.deduplication import append_new_documents
from graphwsd.errors import GraphWsdWarning, InputError, MissingDependencyError

TEXTS = [
    "We fished from the bank. Banks don't fish!\n\n  An embankment isn't a bank, Dr. Lee said.",
    "",
    'He asked: "Hot dogs?" A hot dog costs $3.50 in the U.S. today.\nIt was hot. Dogs slept.',
]


def get_token_spans(corpus):
    tokens = corpus.tokens
    positions = np.arange(corpus.n_tokens)
    columns = (
        tokens.locate_documents(positions),
        tokens.compute_document_offsets(positions),
        tokens.token_lengths,
    )
    return [
        (document, start, start + length) for document, start, length in np.column_stack(columns).tolist()
    ]


def assert_same_columns(corpus, other):
    for name in ("form", "lemma", "pos", "relation"):
        first, second = (
            [c.tokens.strings[string] for string in c.tokens.get_field(name, slice(None))]
            for c in (corpus, other)
        )
        assert first == second
    for name, column in corpus.tokens.columns().items():
        assert name == "token_types" or np.array_equal(column, getattr(other.tokens, name)), name


def read_conllu(path, rows):
    lines = [
        f"{n}\t{form}\t{lemma}\t{pos}\t_\t_\t0\troot\t_\t_" for n, (form, lemma, pos) in enumerate(rows, 1)
    ]
    path.write_text("\n".join(lines) + "\n\n", "utf-8")
    return gw.Corpus.read(path)


@pytest.fixture(scope="module")
def corpus():
    return gw.Corpus.from_texts(TEXTS, metadata=[{"n": n} for n in range(3)])


@pytest.fixture(scope="module")
def sample_texts():
    return [d.text for d in gw.corpus.readers.read_documents(gw.corpus.sample_path(), left_out={})]


def test_tokens_and_offsets_are_spacys(sample_texts):
    texts, nlp = TEXTS + sample_texts, spacy.blank("en")
    expected = [
        (n, t.idx, t.idx + len(t)) for n, doc in enumerate(nlp.pipe(texts)) for t in doc if not t.is_space
    ]
    assert get_token_spans(gw.Corpus.from_texts(texts)) == expected


def test_units_are_counted(corpus):
    sizes = corpus.n_documents, corpus.n_blank_documents, corpus.n_paragraphs, corpus.n_sentences
    assert sizes == (2, 1, 4, 7)
    firsts = [get_token_spans(corpus)[position] for position in corpus.tokens.sentence_starts[:-1]]
    assert [TEXTS[n][start:end] for n, start, end in firsts] == ["We", "Banks", "An", "He", "A", "It", "Dogs"]
    assert corpus.to_frame()["n"].tolist() == [0, 1, 2]
    assert corpus.to_frame()["n_tokens"].sum() == corpus.n_tokens


def test_a_parsed_corpus_has_the_pipelines_annotation(pipeline):
    text = "The banks raised their rates. She saw a red rose."
    doc, tokens = spacy.load(pipeline)(text), gw.Corpus.from_texts(text, pipeline=pipeline).tokens
    found = [
        [tokens.strings[s] for s in tokens.get_field(name, slice(None))]
        for name in ("lemma", "pos", "relation")
    ]
    assert found == [[t.lemma_.lower() for t in doc], [t.pos_ for t in doc], [t.dep_ for t in doc]]
    assert tokens.heads.tolist() == [t.head.i - t.i for t in doc]
    assert_same_columns(gw.Corpus.from_docs([doc]), gw.Corpus.from_texts(text, pipeline=pipeline))


def test_files_strings_and_docs_give_the_same_tokens(corpus, tmp_path):
    for number, text in enumerate(TEXTS):
        (tmp_path / f"{number}.txt").write_text(text)
    for other in (gw.Corpus.read(tmp_path), gw.Corpus.from_docs(spacy.blank("en").pipe(TEXTS))):
        assert get_token_spans(other) == get_token_spans(corpus)
        assert other.word_counts() == corpus.word_counts()


def test_the_index_finds_what_a_scan_finds(sample):
    tokens, expected = sample.tokens, {}
    for position, row in enumerate(tokens.types[tokens.token_types]):
        for word in {tokens.strings[row["form"]], tokens.strings[row["lemma"]]}:
            expected.setdefault(word, []).append(position)
    assert {word: sample.find(gw.corpus.Target((word,))).starts.tolist() for word in expected} == expected
    assert sample.word_counts() == Counter(tokens.strings[s] for s in tokens.get_field("lemma", slice(None)))


@pytest.mark.parametrize("typed", ["bank", "Bank", " bank "])
def test_usages_are_whole_tokens_that_point_to_their_offsets(corpus, typed):
    usages = corpus.usages(typed)
    assert [u.offset + u.start for u in usages] == [
        match.start() for match in re.finditer(r"\b[Bb]anks?\b", TEXTS[0])
    ]
    assert [(u.form, u.source["n"]) for u in usages] == [("bank", 0), ("Banks", 0), ("bank", 0)]


def test_a_phrase_may_be_inflected_and_stays_within_a_sentence(corpus):
    assert [usage.form for usage in corpus.usages("Hot  dog")] == ["Hot dogs", "hot dog"]
    assert gw.Corpus.from_texts("It was hot\n\nDogs slept.").count("hot dog") == 0


@pytest.mark.parametrize(("typed", "form"), [("U.S.", "U.S."), ("dr.", "Dr."), ("isn't", "isn't")])
def test_targets_with_punctuation_are_found(corpus, typed, form):
    assert [usage.form for usage in corpus.usages(typed)] == [form]


def test_a_word_that_the_tokenizer_splits_is_found():
    assert gw.Corpus.from_texts("They cannot go.").count("cannot") == 1


def test_a_treebanks_hyphenated_and_spaced_tokens_are_found(tmp_path):
    corpus = read_conllu(
        tmp_path / "a.conllu", [("e-mails", "e-mail", "NOUN"), ("New York", "New York", "PROPN")]
    )
    assert (corpus.count("e-mail"), corpus.count("E-mails"), corpus.count("new york")) == (1, 1, 1)


def test_a_noun_is_not_lost_to_the_more_frequent_verb_that_it_resembles(tmp_path):
    corpus = gw.Corpus.from_texts(["I saw it, and see it."] * 20 + ["Both saws are sharp."])
    assert Counter(usage.form for usage in corpus.usages("saw")) == {"saw": 20, "saws": 1}
    parsed = read_conllu(tmp_path / "a.conllu", [("saw", "see", "VERB")] * 20 + [("saw", "saw", "NOUN")])
    assert [str(parsed.resolve(typed)) for typed in ("saw.n", "saw.v")] == ["saw.n", "saw.v"]
    assert [parsed.count(typed) for typed in ("saw.n", "saw.v", "see.v")] == [1, 20, 20]


def test_a_part_of_speech_needs_a_parse_in_a_language_without_seed_words():
    with pytest.raises(MissingDependencyError, match="sv_core_news_sm"):
        gw.Corpus.from_texts("En bank.", language="sv").find("bank.n")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text("ab .!\n\r\té\u0301\u00a0😀", max_size=30), max_size=4))
def test_tokens_cover_all_but_white_space(texts):
    texts = [*texts, "word"]
    found = [""] * len(texts)
    for number, start, end in get_token_spans(gw.Corpus.from_texts(texts)):
        found[number] += texts[number][start:end]
    assert found == ["".join(text.split()) for text in texts]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_shards_and_workers_change_nothing(sample_texts, monkeypatch, n_jobs):
    whole = gw.Corpus.from_texts(sample_texts)
    monkeypatch.setattr(sharding, "SHARD_CHARACTERS", 9000)
    sharded = gw.Corpus.from_texts(iter(sample_texts), n_jobs=n_jobs)
    assert_same_columns(sharded, whole)
    assert sharded.usages("bank") == whole.usages("bank")


def test_a_sum_is_the_corpus_of_all_the_texts():
    joined = gw.Corpus.from_texts(TEXTS[:2]) + gw.Corpus.from_texts(TEXTS[2:])
    assert_same_columns(joined, gw.Corpus.from_texts(TEXTS))
    assert joined.count("hot dog") == 2
    with pytest.raises(InputError, match="same language"):
        joined + gw.Corpus.from_texts("Een bank.", language="nl")


def test_appending_adds_only_what_is_new_and_keeps_true_repeats():
    with pytest.warns(GraphWsdWarning, match="2 of 4"):
        grown = append_new_documents(
            gw.Corpus.from_texts(["Yes.", "No."]), gw.Corpus.from_texts(["No.", "Yes.", "Yes.", "Oh."])
        )
    assert [grown.tokens.get_document_text(n) for n in range(len(grown))] == ["Yes.", "No.", "Yes.", "Oh."]


def test_a_corpus_survives_saving_over_itself_and_pickling(corpus, tmp_path):
    gw.Corpus.from_texts(TEXTS, metadata=[{"n": n} for n in range(3)]).save(tmp_path / "c")
    loaded = gw.Corpus.load(tmp_path / "c")
    loaded.save(tmp_path / "c")
    for other in (loaded, pickle.loads(pickle.dumps(loaded)), gw.Corpus.load(tmp_path / "c")):
        assert_same_columns(other, corpus)


def test_the_temporary_directory_is_deleted_with_the_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    corpus = gw.Corpus.from_texts("A bank.")
    assert list(tmp_path.glob("graphwsd-*"))
    del corpus
    gc.collect()
    assert not list(tmp_path.glob("graphwsd-*"))


def test_metadata_from_a_table_keeps_numbers_and_missing_values():
    table = pd.DataFrame(
        {"text": ["A bank.", "No bank."], "score": [0.5, np.nan], "day": pd.to_datetime(["2001-02-03", None])}
    )
    expected = [{"score": 0.5, "day": "2001-02-03 00:00:00"}, {"score": None, "day": None}]
    corpus = gw.Corpus.from_texts(table["text"], metadata=table.drop(columns="text"))
    assert [corpus.tokens.get_document_metadata(n) for n in range(2)] == expected
    record = {"year": np.int64(1999), "tags": np.array(["a"]), np.int64(3): pd.NA, "ok": np.True_}
    corpus = gw.Corpus.from_texts(np.array(["A bank."]), metadata=[record])
    assert corpus.tokens.get_document_metadata(0) == {"year": 1999, "tags": ["a"], "3": None, "ok": True}


@pytest.mark.parametrize(
    ("texts", "metadata", "message"),
    [
        (Path("texts"), None, "Corpus.read"),
        ([Path("a.txt")], None, "Corpus.read"),
        (pd.DataFrame({"text": ["A bank."]}), None, "one column"),
        ({"a": "A bank."}, None, "not dict"),
        (None, None, "not NoneType"),
        (["A bank.", np.nan], None, "Text 1 is float"),
        (["a", "b"], [{}], "Text 1 has no metadata"),
        (["a"], [{}, {}], "more metadata"),
        ([], None, "empty"),
    ],
)
def test_what_is_not_texts_is_named(texts, metadata, message):
    with pytest.raises(InputError, match=message):
        gw.Corpus.from_texts(texts, metadata=metadata)


def test_a_path_given_as_a_text_is_pointed_out(tmp_path):
    with pytest.warns(GraphWsdWarning, match="Corpus.read"):
        gw.Corpus.from_texts(str(tmp_path))


def test_usages_from_a_table_hold_plain_values_and_can_be_saved(sample, tmp_path):
    fields = {"id": np.int64(7), "lemma": np.str_("bank"), "pos": np.nan, "text": "the muddy bank"}
    usage = gw.Usage(**fields, start=10.0, end=np.int32(14), source={"year": np.int64(1999), "x": np.nan})
    assert (usage.form, usage.target, type(usage.id)) == ("bank", "bank", int)
    gw.induce(sample, usages=[usage]).save(tmp_path / "senses", metadata_fields=["year", "x"])
    (example,) = gw.Inventory.load(tmp_path / "senses")["bank"][0].examples
    assert (example, example.source) == (usage, {"year": 1999, "x": None})


@pytest.mark.parametrize(
    "change", [{"start": 1.5}, {"start": "0"}, {"end": pd.NA}, {"text": np.nan}, {"lemma": None}, {"end": 9}]
)
def test_a_usage_with_an_unusable_field_is_named(change):
    with pytest.raises(InputError, match="Usage 'u'"):
        gw.Usage(**{"id": "u", "lemma": "bank", "text": "bank", "start": 0, "end": 4} | change)


def test_an_abbreviation_is_not_a_word_before_a_full_stop():
    corpus = gw.Corpus.from_texts(["In Salem, Mass. they sang.", "It has mass.", "They went to mass."])
    assert [usage.form for usage in corpus.usages("Mass.")] == ["Mass."]


def test_an_abbreviation_takes_a_part_of_speech():
    assert Target.unsplit("U.S..n") == Target(("u.s.",), "n")
    assert Target.unsplit("U.S.A") == Target.unsplit("u.s.a") == Target(("u.s.a",))


def test_terms_with_full_stops_are_induced_by_name_and_with_the_whole_vocabulary():
    texts = ["The U.S. army left Salem, Mass. today.", "Farms in the U.S. and Mass. grow corn."] * 4
    corpus = gw.Corpus.from_texts([*texts, *["Corn has mass."] * 9])
    for words in (["u.s.", "mass."], None):
        inventory = gw.induce(corpus, words, min_count=3, n_jobs=1)
        assert inventory["u.s."].n_usages == inventory["mass."].n_usages == 8
