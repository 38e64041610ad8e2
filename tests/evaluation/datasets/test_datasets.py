import gzip
import json
from compression import zstd

import pandas as pd
import pytest

from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.evaluation import read_dataset, score_keys
from graphwsd.evaluation.datasets.dataset import list_dataset_paths


@pytest.fixture
def write_file(tmp_path):
    def write_text(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding=encoding)
        return path

    return write_text


def mark_targets(dataset):
    return [f"{u.text[: u.start]}[{u.form}]{u.text[u.end :]}" for u in dataset.usages]


def test_json_lines_keep_their_labels_out_of_the_usages(tmp_path):
    row = {"id": "7", "lemma": "bank", "pos": "n", "text": "a bank", "start": 2, "end": 6, "senses": {"s": 2}}
    (tmp_path / "set.jsonl.gz").write_bytes(gzip.compress(json.dumps(row | {"sentence": [0, 6]}).encode()))
    dataset = read_dataset(tmp_path / "set.jsonl.gz")
    assert (dataset.name, mark_targets(dataset), dataset.usages[0].source) == ("set", ["a [bank]"], {})
    assert dataset.gold == {"bank.n": {"7": {"s": 2}}}


def test_semeval_2010_finds_the_word_in_the_marked_sentence(write_file):
    path = write_file(
        "verbs/deny.v.xml",
        "<deny.v.test><deny.v.1>I deny .<TargetSentence>He denied it .</TargetSentence>So .</deny.v.1>"
        "<deny.v.2><TargetSentence>Ah dinny it</TargetSentence></deny.v.2></deny.v.test>",
    )
    with pytest.warns(GraphWsdWarning, match=r"guessed.*deny\.v\.2"):
        dataset = read_dataset(
            path.parent, key=write_file("gold.key", "deny.v deny.v.1 a\nother.n other.n.1 b\n")
        )
    assert mark_targets(dataset)[0] == "I deny . He [denied] it . So ."
    assert dataset.gold == {"deny.v": {"deny.v.1": {"a": 1}}}
    with pytest.raises(InputError, match="key="):
        read_dataset(path)


def test_semeval_2013_offsets_are_checked_against_the_token(write_file):
    xml = (
        '<instances>\n<instance id="d.1" lemma="dark" partOfSpeech="j" token="dark" tokenStart="{}" '
        'tokenEnd="8">&amp; a dark room</instance></instances>'
    )
    key = {"dark.j": {"d.1": "a"}}
    assert mark_targets(read_dataset(write_file("dark.xml", xml.format(4)), key=key)) == ["& a [dark] room"]
    with pytest.raises(InputError, match=r"dark\.xml, line 2"):
        read_dataset(write_file("dark.xml", xml.format(3)), key=key)


@pytest.mark.parametrize(
    "context",
    [
        "R &amp; D is\n<head>hard</head> work",
        '<wf pos="N">R</wf> <wf pos=""">&</wf> D <p="N"/> is <head> <wf pos="J">hard</wf></head> work',
    ],
)
def test_senseval_need_not_be_well_formed(write_file, context):
    text = f'<lexelt item="hard-a">\n<instance id="h1"><answer senseid="H1"/><context>{context}</context>'
    dataset = read_dataset(write_file("hard.pos", text))
    assert (mark_targets(dataset), dataset.gold) == (["R & D is [hard] work"], {"hard.a": {"h1": {"H1": 1}}})
    assert read_dataset(write_file("hard.pos", text), key={"hard": {"h1": "K"}}).gold["hard.a"] == {
        "h1": {"K": 1}
    }
    with pytest.raises(InputError, match=r"hard\.pos, line 2"):
        read_dataset(write_file("hard.pos", text[:-12]))


def test_russe_uses_the_start_of_the_earliest_position(write_file):
    header = "context_id\tword\tgold_sense_id\tpredict_sense_id\tpositions\tcontext\n"
    dataset = read_dataset(write_file("train.csv", header + "1\tдар\t1.10\t3\t9-12,0-6\tдары или дар\n"))
    assert (mark_targets(dataset), dataset.gold) == (["[дары] или дар"], {"дар": {"1": {"1.10": 1}}})


def test_coarsewsd_reads_a_split_with_its_class_names(write_file, tmp_path):
    write_file("crane/classes_map.txt", '{"0": "machine", "1": "bird"}')
    for split in ("train", "test"):
        write_file(f"crane/{split}.data.txt", "1\tthe crane flew\n")
        write_file(f"crane/{split}.gold.txt", "1\n")
    dataset = read_dataset(tmp_path, split="test")
    assert (mark_targets(dataset), dataset.gold) == (
        ["the [crane] flew"],
        {"crane.n": {"crane.n.test.1": {"bird": 1}}},
    )
    write_file("crane/test.data.txt", "3\tthe crane flew\n")
    with pytest.raises(InputError, match=r"test\.data\.txt, line 1"):
        read_dataset(tmp_path)


def test_a_table_without_offsets_has_its_words_found_whole(write_file):
    rows = "bank;The embankment Banks;NA\nmouse;café mice;a\nhot dog;hot, two hot dogs;a\n银行;去银行了;a\n"
    dataset = read_dataset(write_file("own.csv", "My labels\n\nWord;Sentence;Label\n" + rows, "utf-16"))
    assert mark_targets(dataset) == [
        "The embankment [Banks]",
        "café [mice]",
        "hot, two [hot dogs]",
        "去[银行]了",
    ]
    assert dataset.gold["bank"] == {"bank.1": {"NA": 1}}


def test_a_row_without_its_word_is_reported_and_counts_as_unanswered(write_file):
    with pytest.warns(GraphWsdWarning, match=r"not found.*own\.csv, line 3"):
        dataset = read_dataset(write_file("own.csv", "word,text,sense\nbank,a bank,a\nbank,a band,b\n"))
    assert score_keys(dataset.gold, {"bank": {u.id: "x" for u in dataset.usages}})["coverage"] == 0.5


@pytest.mark.parametrize("cells", ["2,4,80", "2,5,9", "2,3,9", "2,0,3", "2,x,9", "2,,9", "2,-5,9", "1,4,9"])
def test_wrong_offsets_and_repeated_ids_name_file_and_line(write_file, cells):
    path = write_file(
        "own.csv", f"word,text,sense,id,start,end\nbank,a bank,a,1,2,6\nbank,the banks,a,{cells}\n"
    )
    with pytest.raises(InputError, match=r"own\.csv, line 3"):
        read_dataset(path)


@pytest.mark.parametrize(
    ("header", "message"),
    [("word,text,note", "no sense among"), ("word,text,sentence,sense", "text and sentence")],
)
def test_missing_or_ambiguous_columns_are_named(write_file, header, message):
    with pytest.raises(InputError, match=message):
        read_dataset(write_file("own.csv", header + "\nbank,a bank,a\n"))


@pytest.mark.parametrize("row", ["Bank,a bank,river", "bank,a bank,River"])
def test_a_word_or_sense_in_two_spellings_warns(write_file, row):
    with pytest.warns(GraphWsdWarning, match=r"line 3: .* is distinct from"):
        read_dataset(write_file("own.csv", f"word,text,sense\nbank,a bank,river\n{row}\n"))


ROWS = [
    {"word": "seal", "text": "A seal broke the seal.", "start": 17, "end": 21, "sense": 1},
    {"word": "seal", "text": "Two seals swam.", "start": None, "end": None, "sense": 2},
    {"word": "seal", "text": "No seal.", "start": 3, "end": 7, "sense": None},
]


@pytest.mark.parametrize("suffix", [".jsonl.zst", ".csv.zst", ".parquet", ".xlsx"])
def test_every_record_format_gives_the_same_data_set(tmp_path, suffix):
    table, path = pd.DataFrame(ROWS), tmp_path / f"seals{suffix}"
    match suffix:
        case ".jsonl.zst":
            path.write_bytes(zstd.compress("\n".join(map(json.dumps, ROWS)).encode()))
        case ".csv.zst":
            path.write_bytes(zstd.compress(table.astype({"sense": "Int64"}).to_csv(index=False).encode()))
        case ".parquet":
            table.to_parquet(path)
        case ".xlsx":
            table.to_excel(path, index=False)
    assert list_dataset_paths(tmp_path) == [path]
    dataset = read_dataset(path)
    assert mark_targets(dataset) == ["A seal broke the [seal].", "Two [seals] swam.", "No [seal]."]
    assert (dataset.name, dataset.gold) == ("seals", {"seal": {"seal.1": {"1": 1}, "seal.2": {"2": 1}}})


@pytest.mark.parametrize(
    "offsets",
    [
        {"indexes_target_token": "17:21"},
        {"span": [17, 21]},
        {"offsets": "17-21"},
        {"char_start": 17, "char_end": 21},
        {"begin": 17},
    ],
)
def test_offsets_select_a_later_occurrence(write_file, offsets):
    row = {"word": "seal", "text": "A seal broke the seal.", "sense": "wax"} | offsets
    for path in (
        write_file("a.jsonl", json.dumps(row)),
        write_file("a.tsv", pd.DataFrame([row]).to_csv(sep="\t")),
    ):
        assert mark_targets(read_dataset(path)) == ["A seal broke the [seal]."]


def test_an_unknown_offset_column_is_an_error_only_where_it_matters(write_file):
    header = "word,text,sense,token_index\n"
    assert mark_targets(read_dataset(write_file("a.csv", header + "seal,A seal.,a,1"))) == ["A [seal]."]
    with pytest.raises(InputError, match=r"line 2.*'token_index'.*start and end"):
        read_dataset(write_file("a.csv", header + "seal,A seal broke the seal.,a,4"))


@pytest.mark.parametrize("separator", ["_", " "])
def test_a_multiword_lemma_is_read_with_or_without_offsets(write_file, separator):
    text = f"He took{separator}off, and we take{separator}off too."
    rows = f"take_off;{text};a;3;11\ntake_off;It took{separator}off.;a;;\n"
    dataset = read_dataset(write_file("a.csv", "word;text;sense;start;end\n" + rows))
    assert [(usage.start, usage.end) for usage in dataset.usages] == [(3, 11), (3, 11)]


@pytest.mark.parametrize(
    ("word", "longer_word"), [("கல", "கலை"), ("படி", "படிக்கட்டு"), ("কল", "কলা"), ("कल", "कला")]
)
def test_a_lemma_does_not_match_the_start_of_a_longer_word(write_file, word, longer_word):
    dataset = read_dataset(write_file("a.csv", f"word,text,sense\n{word},{longer_word} {word}.,a"))
    assert mark_targets(dataset) == [f"{longer_word} [{word}]."]


def test_a_rare_irregular_form_keeps_its_offsets(write_file):
    rows = "sein,Das war sein Hut.,a,4,7\n" + "sein,Lass es sein.,a,8,12\n" * 10
    with pytest.warns(GraphWsdWarning, match="used as given.*line 2"):
        dataset = read_dataset(write_file("a.csv", "word,text,sense,start,end\n" + rows))
    assert dataset.usages[0].form == "war"


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_usage_graphs_have_periods_clusters_and_gold_change(write_file, tmp_path, suffix):
    tables = {
        "data/web_nn/uses": [
            "lemma|pos|date|grouping|identifier|context|indexes_target_token",
            'web_nn|nn1|1850|1|a|"A web on a web"|12:15',
            'web_nn|nn2|1999|3|b|"Webs of pages|1:5',
            "web_nn|nn1|1920|2|c|Web?|0:3",
        ],
        "data/web_nn/judgments": ["identifier1|identifier2|judgment", "a|b|1"],
        "clusters/opt/web_nn": ["identifier|cluster", "b|1", "a|0", "c|-1"],
        "stats/opt/stats_groupings": [
            "lemma|grouping|change_binary|change_graded",
            "web_nn|1_2|0|0.25",
            "web_nn|1_3|1|0.75",
            "web_nn|2_3|0|0.5",
            "other_nn|1_3|0|0.0",
        ],
    }
    for name, lines in tables.items():
        for collection in "old", "new":
            write_file(f"{collection}/{name}{suffix}", "\n".join(lines).replace("|", "\t"))
    assert list_dataset_paths(tmp_path) == [tmp_path / "new", tmp_path / "old"]
    dataset = read_dataset(tmp_path / "old")
    assert mark_targets(dataset) == ['"A web on a [web]"', '"[Webs] of pages', "[Web]?"]
    assert [usage.source for usage in dataset.usages[:2]] == [
        {"period": "1", "date": "1850"},
        {"period": "3", "date": "1999"},
    ]
    assert dataset.gold == {"web.n": {"a": {"0": 1}, "b": {"1": 1}}}
    assert (dataset.graded_change, dataset.binary_change) == ({"web.n": 0.75}, {"web.n": True})


def test_gold_change_is_read_from_the_table_beside_a_file(write_file, tmp_path):
    path = write_file(
        "set.jsonl", json.dumps({"lemma": "web", "pos": "NOUN", "text": "web", "senses": "a", "group": 2})
    )
    write_file("set-change.tsv", "lemma\tgraded\tbinary\nweb\t0.5\t0\n")
    assert list_dataset_paths(tmp_path) == [path]
    dataset = read_dataset(path)
    assert dataset.usages[0].source == {"period": "2"}
    assert (dataset.graded_change, dataset.binary_change) == ({"web.NOUN": 0.5}, {"web.NOUN": False})


def test_an_unspaced_script_needs_no_language(write_file):
    text = "他今天早上很早就出门去银行办理贷款手续了然后回家吃饭" * 3
    rows = f"银行,{text},a,1990.0\n" * 20
    usage = read_dataset(write_file("a.csv", "word,text,sense,period\n" + rows)).usages[0]
    assert (usage.start, usage.form, usage.source) == (11, "银行", {"period": "1990"})
