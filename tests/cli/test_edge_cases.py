"""Edge cases of input, through both the API and the command line."""

import csv
import importlib.util
import json
import re
import sys
import textwrap
import unicodedata
from collections import Counter
from pathlib import Path

import pytest

import graphwsd as gw
from graphwsd.corpus.annotation.language import load_blank_pipeline
from graphwsd.errors import GraphWsdWarning, InputError, MissingDependencyError, UnknownWordError

CHINESE = ["我今天下午去银行存了一些钱。", "这家银行提高了贷款的利率。", "银行的工作人员非常热情。"]


@pytest.fixture
def read_corpus(cli):
    """Return the corpus of some bytes, after checking that `index` and `Corpus.read` agree."""

    def read_corpus(content, name="a.txt", language="en"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        assert cli("index", name, "-o", "c", "--language", language).status == 0
        corpus = gw.Corpus.read(name, language=language)
        assert gw.Corpus.load("c").word_counts() == corpus.word_counts()
        return corpus

    return read_corpus


@pytest.fixture
def induce(cli):
    """Return the senses in the corpus that `read_corpus` saved, after checking that `induce` agrees."""

    def induce(corpus, *words):
        printed = cli("induce", "c", *words, "--json", "-o", "s").json["words"]
        inventory = gw.induce(corpus, words)
        for word in words:
            assert [sense["words"] for sense in printed[word]["senses"]] == [s.words for s in inventory[word]]
        return inventory

    return induce


@pytest.fixture(scope="module")
def paragraphs(sample):
    return [sample.tokens.get_paragraph_text(number) for number in range(sample.n_paragraphs)]


def test_more_neighbours_than_words_gives_those_that_exist(cli, read_corpus):
    corpus = read_corpus("river bank water fish\nmoney bank loan cash\nriver fish water boat")
    neighbors = dict(gw.lsa.LsaSpace.fit(corpus, 300).neighbors("river", 99))
    assert neighbors.keys() == {"bank", "water", "fish", "money", "loan", "cash", "boat"}
    printed = cli("similar", "c", "river", "-k", "99").out
    assert 0 < len(re.findall(r"\d\.\d\d", printed)) <= len(neighbors)


def test_a_bad_target_is_named_and_does_not_lose_the_others(cli, indexed, sample):
    with pytest.warns(GraphWsdWarning, match="'jagaur' occurs 0 times.*jaguar"):
        assert list(gw.induce(sample, ["jagaur", "bank"])) == ["bank"]
    run = cli("induce", indexed, "jagaur", "bank", "--json")
    assert "bank" in run.json["words"]
    assert "jaguar" in run.json["skipped"]["jagaur"]
    assert run.json["skipped"]["jagaur"] in run.err
    assert cli("induce", indexed, "jagaur").has_error("jaguar")


def test_a_target_filtered_out_by_its_part_of_speech_is_named(cli, parsed_sample):
    with pytest.raises(UnknownWordError, match="With any part of speech, 'jaguar' occurs"):
        gw.induce(parsed_sample, "jaguar.r")
    (parsed_sample + parsed_sample).save("c")
    assert cli("induce", "c", "jaguar.r").has_error("With any part of speech")


@pytest.mark.parametrize("typed", ["Bank", " bank "])
def test_a_target_may_be_typed_loosely(cli, sample, inventory, typed):
    expected = [sense.words for sense in inventory["bank"]]
    assert [sense.words for sense in gw.induce(sample, typed)[typed]] == expected
    printed = cli("induce", "sample", typed, "--json").json["words"][typed.strip()]["senses"]
    assert [sense["words"] for sense in printed] == expected


def test_words_that_look_like_inflections_are_found_and_shown_as_themselves(read_corpus, induce):
    lines = [
        "He picked a red rose from the garden.",
        "Prices rose by a large number.",
        "A number of prices rose.",
    ]
    lines += ["She saw the saw on the ground.", "He left by the left door and ground the coffee."]
    inventory = induce(read_corpus("\n".join(lines * 3)), "rose", "saw", "ground", "left", "number", "price")
    assert [senses.n_usages for senses in inventory.values()] == [9, 6, 6, 6, 6, 6]
    cues = {cue for sense in inventory["price"] for cue in sense.words}
    assert "number" in cues
    assert "numb" not in cues


def test_only_whole_tokens_are_tagged_each_at_its_own_offset(cli, senses, inventory):
    text = "  😀 The embankment\r\nby the Bank, and the cafe\u0301's bank. Zxqv"
    expected = [match.span() for match in re.finditer(r"\b[Bb]ank\b", text)]
    assert [(tag.start, tag.end) for tag in inventory.tag(text)] == expected
    assert [(tag["start"], tag["end"]) for tag in cli("tag", senses, "-t", text, "--json").lines] == expected


def test_unknown_words_are_no_evidence(cli, senses):
    (tag,) = cli("tag", senses, "-t", "Zxqv blorf bank", "--json").lines
    assert (tag["status"], tag["sense"]) == ("no-evidence", None)


def test_blank_documents_are_counted_and_skipped(cli, read_corpus, induce, paragraphs):
    texts = ["", " \n", "of the and", *paragraphs]
    corpus = read_corpus("\n".join(json.dumps({"text": text}) for text in texts), "a.jsonl")
    assert (corpus.n_blank_documents, corpus.n_documents) == (2, len(texts) - 2)
    assert len(induce(corpus, "jaguar")["jaguar"]) > 1
    Path("empty.txt").touch()
    assert cli("index", "empty.txt", "a.jsonl", "-o", "c", "--json").json["blank_documents"] == 3
    assert cli("induce", "empty.txt", "bank").has_error("empty")
    assert cli("tag", "s", "empty.txt") == (0, "", "")


@pytest.mark.parametrize(
    ("unit", "times"),
    [("A long sentence goes on. ", 100_000), ("word\n", 20_000), ("x", 300_000), ("!", 100_000)],
)
def test_huge_texts_and_tokens_keep_their_offsets(cli, senses, inventory, unit, times):
    text = f"{unit * times} The river bank."
    assert [tag.start for tag in inventory.tag(text)] == [len(text) - 5]
    (tag,) = cli("tag", senses, "--json", stdin=text.encode()).lines
    assert tag["start"] == len(text) - 5


@pytest.mark.parametrize(
    "format_paragraphs",
    [
        lambda paragraphs: "\n\n".join(textwrap.fill(p, 70, break_on_hyphens=False) for p in paragraphs),
        lambda paragraphs: "\n".join(paragraphs).replace(". ", ".\n"),
        "\n".join,
        " ".join,
    ],
    ids=["wrapped", "sentence a line", "paragraph a line", "one line"],
)
def test_any_layout_gives_the_sentences_and_a_usable_space(
    read_corpus, sample, paragraphs, format_paragraphs
):
    corpus = read_corpus(format_paragraphs(paragraphs))
    assert corpus.n_sentences == pytest.approx(sample.n_sentences, rel=0.02)
    space = gw.lsa.LsaSpace.fit(corpus)
    assert space.similarity("loan", "interest") > space.similarity("loan", "fish") + 0.3


@pytest.mark.parametrize(
    ("encoding", "form"), [("utf-8", "NFC"), ("utf-8-sig", "NFD"), ("utf-16", "NFD"), ("cp1252", "NFC")]
)
def test_encodings_and_accents_give_the_same_words(read_corpus, encoding, form):
    text = "The café by the river served a soufflé.\nHer fiancé didn’t like the café.\n"
    corpus = read_corpus(unicodedata.normalize(form, text).replace("\n", "\r\n").encode(encoding))
    assert corpus.word_counts() == gw.Corpus.from_texts(text).word_counts()
    assert corpus.count("café") == corpus.count("cafe\u0301") == 2


def test_an_irregular_table_reads_as_the_clean_one_and_an_ambiguous_one_is_an_error(cli, read_corpus):
    irregular = read_corpus("Survey 2020;\r\n;\r\nid;Text\r\n1;A bank, too\r\n;\r\n2;No bank\r\n", "a.csv")
    assert irregular.usages("bank") == read_corpus('id,text\n1,"A bank, too"\n2,No bank\n', "a.csv").usages(
        "bank"
    )
    Path("b.csv").write_text("body,content\na,b\n")
    assert cli("index", "b.csv", "-o", "c").has_error("'body', 'content'")


def test_files_that_are_not_text_are_reported(cli, senses):
    Path("texts").mkdir()
    for name, content in {
        "a.txt": b"A bank.",
        "b.pdf": b"%PDF bank",
        "logo": b"\x89PNG bank",
        ".DS_Store": b"bank",
    }.items():
        Path("texts", name).write_bytes(content)
    with pytest.warns(GraphWsdWarning, match="b.pdf"):
        assert gw.Corpus.read("texts").count("bank") == 1
    for run in (cli("index", "texts", "-o", "c", "--json"), cli("tag", senses, "texts", "--json")):
        assert len(run.lines) == 1
        assert all(name in run.err for name in ("b.pdf", "logo", ".DS_Store"))


def test_special_words_survive_saving_and_exporting(cli, read_corpus, induce):
    words = ["nan", "null", "NA", "IS_ALPHA", "New York", "c#", "a:b", "x,y", "=1+1", "<script>"]
    rows = [f"{n}\t{word}\t{word}\tNOUN\t_\t_\t0\troot\t_\t_\n" for n, word in enumerate(words, 1)]
    corpus = read_corpus("\n".join(["".join(rows), "".join(rows[:5])] + ["".join(rows)] * 2), "a.conllu")
    assert gw.Corpus.load("c").word_counts().keys() == {word.lower() for word in words}
    inventory, loaded = induce(corpus, *words[:-2], "<script>"), gw.Inventory.load("s")
    assert {word: list(senses) for word, senses in loaded.items()} == {
        w: list(s) for w, s in inventory.items()
    }
    loaded.write_table("senses.tsv")
    with Path("senses.tsv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["word"] for row in csv.DictReader(file, delimiter="\t")} == set(inventory)
    cli("induce", "c", "<script>", "--html", "report.html")
    cli("induce", "c", "null", "--html", "plain.html")
    assert (
        Path("report.html").read_text("utf-8").count("<script")
        == Path("plain.html").read_text("utf-8").count("<script")
        < 5
    )


def test_the_names_of_spacys_symbols_are_words(read_corpus):
    assert read_corpus("IS_ALPHA NOUN nsubj nan").word_counts() == Counter(
        ["is_alpha", "noun", "nsubj", "nan"]
    )


def test_escape_codes_do_not_reach_the_terminal(cli, senses):
    assert "\x1b" not in cli("tag", senses, "-t", "\x1b[2J the bank").out
    assert "\x1b" not in cli("induce", "sample", "\x1b[2J").err


@pytest.mark.parametrize(
    ("language", "word", "text"),
    [
        ("nl", "bank", "De bank leent geld.\nBanken vragen rente.\nHij zit op de bank."),
        ("de", "Bank", "Die Bank ist alt.\nIm Park stehen Bänke.\nEine Bank vergibt Kredite."),
        ("ru", "ключ", "Ключ лежит на столе.\nОн открыл дверь ключом.\nМы потеряли ключи."),
        ("eu", "etxe", "Etxe handia dago mendian.\nHau etxe zuria da.\nEtxe berria erosi dut."),
    ],
    ids=["Dutch", "German", "Russian", "Basque"],
)
def test_other_languages_work_with_or_without_a_lemmatiser(cli, read_corpus, induce, language, word, text):
    corpus = read_corpus("\n".join([text] * 2), language=language)
    forms = {usage.form for usage in corpus.usages(word)}
    assert len(forms) == {"nl": 2, "de": 2, "ru": 3, "eu": 2}[language]
    assert len(induce(corpus, word).tag(text)) == len(cli("tag", "s", "-t", text).out.splitlines()) > 1


def test_without_a_list_of_stop_words_the_most_frequent_words_are_used(paragraphs):
    corpus = gw.Corpus.from_texts(paragraphs, language="xx")
    assert {"the", "a", "of", "and", "with"} <= corpus.stop_words
    assert not {"the", "a", "of"} & {
        cue for sense in gw.induce(corpus, "jaguar")["jaguar"] for cue in sense.words
    }


def test_chinese_is_split_into_words(read_corpus, induce):
    if importlib.util.find_spec("jieba") is None:
        pytest.skip("needs jieba")
    inventory = induce(read_corpus("\n".join(CHINESE), language="zh"), "银行")
    assert [(tag.start, tag.end) for tag in inventory.tag(CHINESE[1])] == [(2, 4)]


def test_chinese_without_its_language_or_its_segmenter_names_what_to_install(cli, monkeypatch):
    with pytest.raises(InputError, match="pip install jieba"):
        gw.Corpus.from_texts(CHINESE)
    monkeypatch.setitem(sys.modules, "jieba", None)
    load_blank_pipeline.cache_clear()
    with pytest.raises(MissingDependencyError, match="install jieba"):
        gw.Corpus.from_texts(CHINESE, language="zh")
    assert cli("index", "sample", "-o", "c", "--language", "zh").has_error("pip install jieba")


def test_a_truncated_or_newer_save_is_one_message(cli, read_corpus):
    read_corpus("A bank.")
    next(Path("c").rglob("text.npy")).write_bytes(b"")
    assert cli("induce", "c", "bank").has_error("damaged")
    manifest = Path("c/graphwsd.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 999}))
    assert cli("induce", "c", "bank").has_error("Upgrade")


def test_edits_are_kept_on_the_command_line(cli, senses, indexed):
    edited = gw.Inventory.load(senses)
    edited.rename("bank.2", "mine")
    edited.merge(*edited["jaguar"])
    edited.save("s")
    words = cli("induce", indexed, "bank", "jaguar", "--previous", "s", "-o", "s", "--json").json["words"]
    assert ("bank.2", "mine") in [(sense["id"], sense["label"]) for sense in words["bank"]["senses"]]
    assert [sense.id for sense in gw.Inventory.load("s")["jaguar"]] == ["jaguar.1"]
