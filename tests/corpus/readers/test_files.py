import bz2
import gzip
import json
import lzma
import random
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.corpus.readers import plain_text, read_documents
from graphwsd.errors import GraphWsdWarning, InputError

TEXT = "The café by the bank, “Zoë’s”, was closed.\nWe went home.\n"


@pytest.fixture
def write_file(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


def read_all(paths, **options):
    return list(read_documents(paths, left_out={}, **options))


def read_texts(paths, **options):
    return [document.text for document in read_all(paths, **options)]


@pytest.mark.parametrize("line_count", [2, 20_000])
def test_damaged_utf8_is_an_error_with_its_line(write_file, line_count):
    path = write_file("a.txt", ("café\n" * line_count).encode() + b"caf\xe9 noir\n")
    with pytest.raises(InputError, match=f"a.txt, line {line_count + 1}: .*encoding="):
        read_all(path)


def test_another_encoding_has_to_be_named(write_file):
    text = "Мы ловили рыбу с берега реки."
    path = write_file("a.txt", text.encode("cp1251"))
    assert read_texts(path, encoding="cp1251") == [text]
    with pytest.raises(InputError, match="encoding="):
        read_all(path)
    with pytest.raises(InputError, match="Unknown encoding"):
        read_all(path, encoding="cyrillic-ish")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_are_read_and_truncation_is_noticed(write_file, suffix, module):
    data = module.compress(json.dumps({"text": TEXT}).encode())
    assert read_texts(write_file(f"a.JSONL.{suffix}", data)) == [TEXT]
    with pytest.raises(InputError, match="truncated"):
        read_all(write_file(f"b.jsonl.{suffix}", data[:-9]))


def test_a_directory_is_read_in_order_and_the_rest_is_reported(write_file, tmp_path):
    for name in ["z.txt", "b/2.md", "b/1", "a.txt"]:
        write_file(name, name)
    others = {
        ".DS_Store": "x",
        "paper.txt": "%PDF-1.4 all in ASCII",
        "logo.svg": "<svg/>",
        "noise.bin": random.Random(0).randbytes(5000),
    }
    for name, content in others.items():
        with pytest.raises(InputError, match=name):
            read_all(write_file(name, content))
    with pytest.raises(InputError, match=r"Corpus\.load"):
        read_all(write_file("saved/graphwsd.json", "{}").parent)
    left_out = {}
    documents = list(read_documents(tmp_path, left_out=left_out))
    assert [document.metadata["source"] for document in documents] == ["a.txt", "b/1", "b/2.md", "z.txt"]
    assert set(left_out) == {*others, "saved"}


def test_links_neither_loop_nor_stop_the_reading(write_file, tmp_path):
    write_file("a.txt", "bank")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "broken").symlink_to(tmp_path / "gone")
    assert read_texts(tmp_path) == ["bank"]


@pytest.mark.parametrize("bad", ["absent.txt", "", None, "a text, not a name " * 100])
def test_a_bad_path_is_an_error_before_any_reading(write_file, bad):
    with pytest.raises(InputError):
        read_documents([write_file("a.txt", "bank"), bad], left_out={})


def test_the_home_directory_is_expanded(write_file, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_file("a.txt", "bank")
    assert read_texts("~/a.txt") == ["bank"]


@pytest.mark.parametrize("suffix", ["txt", "jsonl", "json", "csv", "conllu", "spacy", "txt.gz"])
def test_an_empty_file_is_one_blank_document(write_file, suffix):
    assert read_texts(write_file(f"a.{suffix}", "")) == [""]


def test_a_long_file_comes_in_parts_cut_between_paragraphs(write_file, monkeypatch):
    monkeypatch.setattr(plain_text, "PART_CHARACTERS", 50_000)
    paragraph = "The river rose through the night and by\nmorning had covered the path along the\nbank.\n\n"
    documents = read_all(write_file("a.txt", paragraph * 2000))
    assert [document.metadata["part"] for document in documents] == [1, 2, 3, 4]
    assert "".join(document.text for document in documents) == paragraph * 2000
    assert all(document.text.endswith("bank.\n\n") for document in documents)


@pytest.mark.parametrize(
    ("name", "head", "unit", "tail"),
    [("a.txt", "", "{} ", ""), ("a.csv", "text\n", "{}\n", ""), ("a.json", "[", '"{}",', '""]')],
)
def test_a_file_is_never_held_whole(write_file, monkeypatch, name, head, unit, tail):
    monkeypatch.setattr(plain_text, "PART_CHARACTERS", 100_000)
    monkeypatch.setattr("graphwsd.fileio.json_records.MAX_LOADED_ARRAY_SIZE", 100_000)
    path = write_file(name, head + unit.format("bank " * 1000) * 4000 + tail)
    tracemalloc.start()
    word_count = sum(document.text.count("bank") for document in read_documents(path, left_out={}))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert word_count == 4_000_000 and peak < path.stat().st_size / 3


def test_other_fields_become_metadata(write_file):
    path = write_file(
        "a.jsonl", '{"Text": "a", "n": NaN}\n\n{"text": null, "source": "Times", "tags": [1]}\n{}\n'
    )
    assert [(document.text, document.metadata) for document in read_all(path)] == [
        ("a", {"n": None, "source": "a.jsonl"}),
        ("", {"source": "Times", "tags": [1], "file": "a.jsonl"}),
        ("", {"source": "a.jsonl"}),
    ]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1, max_size=4), st.sampled_from([None, 1]))
def test_json_arrays_read_as_the_json_module_wrote_them(tmp_path_factory, strings, indent):
    records = [{"text": string * 9000, "flags": [True, None, -1.5e-3] * 9000} for string in strings]
    path = tmp_path_factory.mktemp("json") / "a.json"
    path.write_text(json.dumps(records, indent=indent))
    assert [
        {"text": document.text, "flags": document.metadata["flags"]} for document in read_all(path)
    ] == records


def test_a_lone_surrogate_is_replaced_with_a_warning(write_file):
    path = write_file("a.jsonl", '{"text": "\\ud83d\\ude00"}\n{"text": "cut \\ud83d", "by": "\\uDE00"}')
    with pytest.warns(GraphWsdWarning, match="surrogates"):
        whole, cut = read_all(path)
    assert (whole.text, cut.text, cut.metadata["by"]) == ("😀", "cut \ufffd", "\ufffd")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n' * 9000 + '{"text": "b}\n{"text": "c"}', "line 9001: .*not valid JSON"),
        ("a.json", '[{"text": "a"},\n', "line 2: .*not valid JSON"),
        ("a.jsonl", '["the", "bank"]\n["a", "plant"]', "line 2: .*one object a line"),
        ("a.jsonl", '{"text": ["a"]}', "record 1: .*not a string"),
        ("a.jsonl", '{"id": 1, "review": "a"}', "'id', 'review'.*text_field"),
        ("a.csv", "Reviews\nid;review\n1;a", "'id', 'review'.*text_field"),
        ("a.csv", "sentence,context\na,b", "several .*'sentence', 'context'"),
        ("a.csv", "text,Text\na,b", "several columns"),
        ("a.csv", "id,text\n1,a\n2,b, c", "line 3: .*3 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b', "line 2: a quoted cell"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_records_are_errors_that_say_where_and_why(write_file, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_all(write_file(name, content))


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"a, b"\n2,NA\n3,null\n',
        "sep=;\nMy export, May\n\n ID ;Text;\n1;a, b;\n;;\n2;NA\n3;null",
        "id\ttext\n1\ta, b\n2\tNA\nid\ttext\n3\tnull\n",
        '```csv\nid, text\n1, "a, b"\n2, NA\n3, null\n```\n',
        "Text\na, b\nNA\n\nnull\n",
    ],
)
def test_untidy_tables_read_as_the_clean_one(write_file, content):
    assert read_texts(write_file("a.csv", content)) == ["a, b", "NA", "null"]


def test_text_field_chooses_the_column_and_cells_may_be_huge(write_file):
    assert read_texts(write_file("a.csv", "text,Review\na," + "b" * 300_000), text_field="review") == [
        "b" * 300_000
    ]


def test_stray_quotes_in_tsv_are_text_and_proper_ones_quote(write_file):
    path = write_file("a.tsv", 'id\ttext\n1\t"Go\n2\thome"\n3\t"No," she said\n4\t"two\n""lines"""\n5\t"end')
    assert read_texts(path) == ['"Go', 'home"', '"No," she said', 'two\n"lines"', '"end']
