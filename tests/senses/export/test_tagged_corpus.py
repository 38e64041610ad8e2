import gzip
import json
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphwsd as gw
from graphwsd.senses.export import tagged_corpus

MONEY, RIVER = "The loan cash bank debt.", "The otter mud (bank), é heron."
TREEBANK = """\
# newdoc id = d1
# meta::year = 1999
1	Smith	Smith	PROPN	_	_	2	nsubj	_	_
2	banks	bank	VERB	_	_	0	root	_	_
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	_	_
4	le	le	DET	_	_	5	det	_	_
5	loan	loan	NOUN	_	_	2	obl	_	SpaceAfter=No
6	.	.	PUNCT	_	_	2	punct	_	_

"""


@pytest.fixture(scope="module")
def shared_banks(three_topics, topics):
    return gw.induce(three_topics, ["bank"], topics.method())


def write_tagged(inventory, corpus, path, **options):
    inventory.write_tagged(corpus, path, **options)
    return path.read_bytes().decode()


def test_text_has_an_id_between_spaces_for_each_tagged_usage(nested, tmp_path):
    texts = [f"{MONEY}\n\n\n{RIVER}", "", "Bank.", "Banks loan cash"]
    expected = "The loan cash {0} debt.\nThe otter mud ( bank.2 ), é heron.\n\nBank.\n\n{0} loan cash\n\n"
    assert write_tagged(nested, texts, tmp_path / "a.txt") == expected.format("bank.1")
    assert write_tagged(nested, texts, tmp_path / "a.txt", subsenses=True) == expected.format("bank.1a")
    assert "Bank" not in write_tagged(nested, texts, tmp_path / "a.txt", abstain=False)


def test_json_lines_keep_text_and_metadata(nested, tmp_path):
    corpus = gw.Corpus.from_texts([MONEY, "", RIVER], metadata=[{"text": "x", "senses": 1}, {}, {"year": 5}])
    first, blank, last = map(json.loads, write_tagged(nested, corpus, tmp_path / "a.jsonl").splitlines())
    confidence = round(nested.tag(MONEY)[0].confidence, 2)
    tag = {"start": 14, "end": 18, "sense": "bank.1", "subsense": "bank.1a", "confidence": confidence}
    assert first == {"metadata_text": "x", "metadata_senses": 1, "text": MONEY, "senses": [tag]}
    assert (blank, last["year"], last["senses"][0]["subsense"]) == ({"text": "", "senses": []}, 5, None)


def test_conllu_keeps_annotation_multiword_tokens_and_metadata(nested, tmp_path):
    (tmp_path / "in.conllu").write_text(TREEBANK)
    comments = "# meta::source = in.conllu\n# newpar\n# sent_id = 0-1\n# text = Smith banks du loan.\n"
    expected = TREEBANK.replace("1999\n", f"1999\n{comments}")
    expected = expected.replace("root\t_\t_", "root\t_\tSense=bank.1|Subsense=bank.1a")
    corpus = gw.Corpus.read(tmp_path / "in.conllu")
    assert write_tagged(nested, corpus, tmp_path / "out.conllu", abstain=False) == expected


def test_conllu_of_a_parsed_corpus_has_one_root_in_each_sentence(inventory, parsed_sample, tmp_path):
    sentences = write_tagged(inventory, parsed_sample, tmp_path / "a.conllu").split("\n\n")[:-1]
    assert [sentence.count("\t0\troot\t") for sentence in sentences] == [1] * parsed_sample.n_sentences
    assert gw.Corpus.read(tmp_path / "a.conllu").tokens.heads.tolist() == parsed_sample.tokens.heads.tolist()


PIECES = [
    "bank",
    "Banks",
    "ba-\nnk",
    "loan",
    "otter",
    *" " * 6,
    *'\n\t\r.,#_|é\u0301\u2028\xa0\ud800\x00🙂"\\',
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), max_size=4))
def test_every_format_agrees_with_tag_on_any_text(shared_banks, tmp_path_factory, texts):
    directory = tmp_path_factory.mktemp("tagged")
    text, lines, conllu = (
        write_tagged(shared_banks, texts, directory / name) for name in ("a.txt", "a.jsonl", "a.conllu")
    )
    expected = [[(t.start, t.end, t.sense) for t in shared_banks.tag(text) if t.sense] for text in texts]
    records = map(json.loads, lines.splitlines())
    assert [[(t["start"], t["end"], t["sense"]) for t in record["senses"]] for record in records] == expected
    ids = [sense for tags in expected for _, _, sense in tags]
    assert re.findall(r"(?<!\S)bank\.\d(?!\S)", text) == re.findall(r"Sense=([\w.]+)", conllu) == ids
    assert unicodedata.is_normalized("NFC", conllu)
    for sentence in conllu.split("\n\n")[:-1]:
        rows = [line.split("\t") for line in sentence.split("\n") if not line.startswith("#")]
        assert [row[0] for row in rows] == [str(number + 1) for number in range(len(rows))]
        assert all(len(row) == 10 and all(row) for row in rows)
        spelled = "".join(row[1] + " " * ("SpaceAfter=No" not in row[9]) for row in rows).removesuffix(" ")
        assert f"# text = {unicodedata.normalize('NFC', spelled)}\n" in sentence


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.conllu"])
def test_output_is_the_same_for_any_shard_size_and_for_strings(shared_banks, tmp_path, monkeypatch, name):
    texts = [MONEY, "", f"{RIVER}\n{MONEY}", "No target.", RIVER]
    expected = write_tagged(shared_banks, gw.Corpus.from_texts(texts), tmp_path / name)
    monkeypatch.setattr(tagged_corpus, "SHARD_TOKENS", 5)
    assert write_tagged(shared_banks, gw.Corpus.from_texts(texts), tmp_path / name) == expected
    monkeypatch.setattr("graphwsd.corpus.sharding.SHARD_CHARACTERS", 100)
    assert write_tagged(shared_banks, iter(texts), tmp_path / name, n_jobs=1) == expected


def test_workers_write_the_same_compressed_output(shared_banks, three_topics, tmp_path, monkeypatch):
    expected = write_tagged(shared_banks, three_topics, tmp_path / "a.conllu")
    monkeypatch.setattr(tagged_corpus, "SHARD_TOKENS", 100)
    shared_banks.write_tagged(three_topics, tmp_path / "a.conllu.gz", n_jobs=2)
    assert gzip.decompress((tmp_path / "a.conllu.gz").read_bytes()).decode() == expected


def test_a_phrase_is_one_token_and_replaces_the_word_inside_it(topics, tmp_path):
    texts = [text for topic in ("money", "river") for text in topics.texts(topic, 20, "hot dog")]
    corpus = gw.Corpus.from_texts(texts + topics.texts("money", 20, "hot"))
    inventory = gw.induce(corpus, ["hot", "hot dog"], topics.method())
    text = write_tagged(inventory, corpus, tmp_path / "a.txt", abstain=False)
    assert (text.count(" hot_dog."), text.count(" hot.")) == (40, 20)
    assert gw.Corpus.read(tmp_path / "a.txt").count("hot dog.1") == 20


def test_tagged_text_read_back_gives_each_sense_usages_and_neighbors(nested, three_topics, tmp_path):
    nested.write_tagged(three_topics, tmp_path / "a.txt", subsenses=True)
    tagged = gw.Corpus.read(tmp_path / "a.txt")
    counts = {id: len(tagged.usages(id)) for id in ("bank.1", "bank.1a", "bank.1b", "bank.2")}
    assert counts == {"bank.1": 80, "bank.1a": 60, "bank.1b": 20, "bank.2": 40}
    space = gw.lsa.LsaSpace.fit(tagged, dimensions=4)
    assert space.similarity("bank.2", "otter") > 0.9 > space.similarity("bank.2", "loan")
    assert space.neighbors("bank.1a")


def test_an_id_that_a_corpus_lacks_is_an_error_that_names_find_usages():
    corpus = gw.Corpus.from_texts(["A high pitch.5 It hurt.", "They use web 2.0 here."])
    with pytest.raises(gw.GraphWsdError, match=r"find_usages\(corpus, 'pitch.5'\)"):
        corpus.usages("pitch.5")
    assert (corpus.count("pitch"), corpus.count("web 2.0")) == (1, 1)


def test_ids_are_tokens_for_a_parser_too(pipeline):
    corpus = gw.Corpus.from_texts("The plant.n.1 near an e-mail.2b grew by the bank.2.", pipeline=pipeline)
    assert [corpus.usages(id)[0].form for id in ("plant.n.1", "e-mail.2", "bank.2")] == [
        "plant.n.1",
        "e-mail.2b",
        "bank.2",
    ]


def test_an_input_is_never_replaced(shared_banks, tmp_path):
    (tmp_path / "a.txt").write_text(MONEY)
    for corpus in gw.Corpus.read(tmp_path / "a.txt"), gw.Corpus.from_texts("x") + gw.Corpus.read(tmp_path):
        with pytest.raises(gw.GraphWsdError, match="would overwrite"):
            shared_banks.write_tagged(corpus, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == MONEY


def test_a_failed_write_keeps_the_previous_file(shared_banks, tmp_path, monkeypatch):
    monkeypatch.setattr("graphwsd.corpus.sharding.SHARD_CHARACTERS", 10)
    (tmp_path / "a.txt").write_text("previous")
    with pytest.raises(gw.GraphWsdError, match="Text 9 is int"):
        shared_banks.write_tagged([MONEY] * 9 + [5], tmp_path / "a.txt", n_jobs=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["previous"]


def test_an_unknown_format_names_the_choices(shared_banks, tmp_path):
    with pytest.raises(gw.GraphWsdError, match="text, jsonl, conllu"):
        shared_banks.write_tagged([MONEY], tmp_path / "a.csv")
    with pytest.raises(gw.GraphWsdError, match=r"Corpus\.read"):
        shared_banks.write_tagged("texts/", tmp_path / "a.txt")


@pytest.mark.parametrize(("sense", "count"), [("bank.1", 80), ("bank.1b", 20), ("bank.2", 40)])
def test_find_usages_returns_what_tag_all_tags(nested, three_topics, sense, count):
    expected = [
        f"{index}:{tag.start}"
        for index, tags in enumerate(nested.tag_all(three_topics))
        for tag in tags
        if sense in (tag.sense, tag.subsense)
    ]
    assert [usage.id for usage in nested.find_usages(three_topics, sense)] == expected
    assert len(expected) == count
    assert [usage.id for usage in nested.find_usages(three_topics, sense, limit=4)] == expected[:: count // 4]


def test_find_usages_leaves_a_token_to_the_phrase_that_has_it(topics):
    corpus = gw.Corpus.from_texts(topics.texts("money", 20, "hot dog") + topics.texts("money", 9, "dog"))
    inventory = gw.induce(corpus, ["dog", "hot dog"], topics.method())
    found = [inventory.find_usages(corpus, id, abstain=False) for id in ("dog.1", "hot dog.1")]
    assert [[usage.form for usage in usages] for usages in found] == [["dog"] * 9, ["hot dog"] * 20]


def test_find_usages_names_a_bad_argument(nested, three_topics):
    assert nested.find_usages(gw.Corpus.from_texts("No target."), "bank.1") == []
    for arguments, message in [
        ((three_topics, "bank.9"), "no sense 'bank.9'"),
        ((three_topics, "bank.1", -1), "limit"),
        ((["A bank."], "bank.1"), "Corpus"),
        ((gw.Corpus.from_texts("Die Bank.", language="de"), "bank.1"), "same language"),
    ]:
        with pytest.raises(gw.GraphWsdError, match=message):
            nested.find_usages(*arguments)
