import gzip
from compression import zstd

import pandas as pd
import pytest

from graphwsd.corpus.readers import read_documents
from graphwsd.errors import InputError

TEXTS = ["A crane flew & called.", "The crane lifted it."]
JSON_LINES = '{"text": "A crane flew & called."}\n{"text": "The crane lifted it."}\n'


def read_texts(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [document.text for document in read_documents(path, left_out={}, **options)]


@pytest.mark.parametrize("name", ["wiki_00", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        JSON_LINES,
        zstd.compress(JSON_LINES.encode()),
        JSON_LINES.replace("{", "{\n"),
        '<doc id="1" title="A "b""> \nA "b"\n\nA crane flew &amp; called.\n</doc>\n'
        '<doc id="2" title="C">\nThe crane lifted it.\n</doc>\n',
        "<all><entry><by>Al</by><text>A crane flew &amp; called.</text></entry>"
        "<entry><by>Bo</by><text>The crane lifted it.</text></entry></all>",
        "id\ttext\n1\tA crane flew & called.\n2\tThe crane lifted it.\n",
    ],
    ids=["jsonl", "zstd", "indented", "wikiextractor", "xml", "tsv"],
)
def test_records_and_markup_are_recognized_without_their_extension(tmp_path, name, content):
    assert read_texts(tmp_path / name, content) == TEXTS


@pytest.mark.parametrize(
    "content",
    [
        "<TEI><teiHeader><title>Birds</title></teiHeader><text><p>A <hi>cr</hi>ane flew<note>Sic</note> &amp;"
        "\n <choice><sic>caled</sic><corr>called</corr></choice>.</p><p><w>The</w><w>crane</w> lif-\n"
        '<lb break="no"/>ted it.</p></text></TEI>',
        "<html><title>Birds</title><nav>Home</nav><p>A <b>cr</b>ane&nbsp;flew &amp; called.<script>x</script>"
        "<li>The crane<br>lifted <!-- no -->it.",
    ],
    ids=["tei", "html"],
)
def test_markup_gives_only_its_running_text(tmp_path, content):
    assert read_texts(tmp_path / "a", content) == ["\n\n".join(TEXTS)]


def test_external_entities_are_not_resolved(tmp_path):
    (tmp_path / "other.txt").write_text("included")
    content = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{tmp_path}/other.txt">]><a>A &e;</a>'
    with pytest.raises(InputError, match="External entities"):
        read_texts(tmp_path / "a.xml", content)


@pytest.mark.parametrize(
    "text", ["<b>Cranes</b> are tall.\n", "Well, yes\nWell, no\nOh, good\n", "[1] A note."]
)
def test_prose_that_resembles_another_format_stays_prose(tmp_path, text):
    assert read_texts(tmp_path / "a.txt", text) == [text]


def test_format_overrides_the_extension(tmp_path):
    assert read_texts(tmp_path / "a.csv", JSON_LINES, format="jsonl") == TEXTS
    assert read_texts(tmp_path / "a.jsonl", JSON_LINES, format="text") == [JSON_LINES]
    with pytest.raises(InputError, match="format must be one of"):
        read_texts(tmp_path, format="yaml")


@pytest.mark.parametrize(("name", "writer"), [("a.parquet", "to_parquet"), ("a.xlsx", "to_excel")])
def test_binary_tables_are_read(tmp_path, name, writer):
    getattr(pd.DataFrame({"year": [1, 2, 3], "Text": [*TEXTS, "NA"]}), writer)(tmp_path / name)
    assert read_texts(tmp_path / name) == [*TEXTS, "NA"]
    with pytest.raises(InputError, match="not a valid"):
        read_texts(tmp_path / name, "words")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,note,kind\n1,Hello,text\n2,A photo,image\n", "'id', 'note', 'kind'"),
        ("1,We saw a crane.,text\n2,It flew away.,image\n", "no column named"),
        ("Text\nid,note\n1,We saw a crane.\n", "'id', 'note'"),
        ("text," + ",".join(f"c{i}" for i in range(20_000)), "limit of 16,384"),
    ],
    ids=["data", "headerless", "title", "wide"],
)
def test_a_table_without_a_usable_header_is_an_error(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_texts(tmp_path / "a.csv", content)


@pytest.mark.parametrize("title", ["Body", "Body,,", "Content, May"])
def test_a_title_is_not_the_header(tmp_path, title):
    assert read_texts(tmp_path / "a.csv", f"{title}\nid,sentence\n1,{TEXTS[0]}\n2,{TEXTS[1]}") == TEXTS


@pytest.mark.parametrize(
    ("name", "head"), [("a.jsonl", '{"text": "'), ("a.csv", "text\n"), ("a.xml", "<a>"), ("a.conllu", "1\t")]
)
def test_an_oversized_record_is_refused(tmp_path, monkeypatch, name, head):
    monkeypatch.setattr("graphwsd.fileio.text.MAX_RECORD_SIZE", 1000)
    with pytest.raises(InputError, match="limit of 1,000"):
        read_texts(tmp_path / f"{name}.gz", gzip.compress((head + "a " * 200_000).encode()))


def test_deep_nesting_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 100 levels"):
        read_texts(tmp_path / "a.jsonl", '{"text": "a", "b": ' + "[" * 500 + "]" * 500 + "}")
    (tmp_path / ("d/" * 110)).mkdir(parents=True)
    with pytest.raises(InputError, match="limit of 100 nested"):
        read_texts(tmp_path / "d")


def test_repeated_paths_reports_and_vectors_are_left_out(tmp_path):
    (tmp_path / "a.txt").write_text("crane")
    (tmp_path / "r.html").write_text('<!doctype html><meta name="generator" content="graphwsd"><p>crane')
    (tmp_path / "v.txt").write_text("2 3\ncrane 0.1 -0.2 0.3\nbird 0.4 0.5 0.6\n")
    left_out = {}
    documents = read_documents([tmp_path, tmp_path / "a.txt"], left_out=left_out)
    assert [document.text for document in documents] == ["crane"]
    assert set(left_out) == {"a.txt", f"{tmp_path.name}/r.html", f"{tmp_path.name}/v.txt"}
