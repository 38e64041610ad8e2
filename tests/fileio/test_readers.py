"""Text, tables and records are read as their writers wrote them."""

import csv
import gzip
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.errors import InputError
from graphwsd.fileio.delimited import read_rows, read_table
from graphwsd.fileio.records import read_records
from graphwsd.fileio.text import BLOCK_SIZE, open_text

TEXT = "The café by the bank, “Zoë’s”, was closed.\nWe went home.\n"
CELLS = st.text("ab é漢😀,;|\t\n\"'=#", max_size=8).map("w{}z".format) | st.sampled_from(
    ["NA", "null", "007"]
)
RECORDS = st.lists(st.fixed_dictionaries({"id": CELLS, "text": CELLS}), min_size=1, max_size=5)
property_test = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.fixture(scope="module")
def write_file(tmp_path_factory):
    directory = tmp_path_factory.mktemp("files")

    def write_content(name, content):
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return directory / name

    return write_content


def read_values(path):
    return [record for _, record in read_records(path, columns=["text"])]


@property_test
@given(
    RECORDS,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_table_is_read_as_the_csv_module_wrote_it(
    write_file, records, delimiter, newline, encoding, quoting
):
    stream = io.StringIO()
    writer = csv.DictWriter(
        stream, ["id", "text"], delimiter=delimiter, lineterminator=newline, quoting=quoting
    )
    writer.writeheader()
    writer.writerows(records)
    assert read_values(write_file("a.csv", stream.getvalue().encode(encoding))) == records


@property_test
@given(RECORDS, st.booleans(), st.booleans(), st.sampled_from([None, 1]))
def test_records_are_read_as_the_json_module_wrote_them(write_file, records, is_array, ensure_ascii, indent):
    values = [records] if is_array else records
    content = "\n".join(json.dumps(value, ensure_ascii=ensure_ascii, indent=indent) for value in values)
    assert read_values(write_file("a.jsonl.gz", gzip.compress(content.encode()))) == records


@settings(property_test, max_examples=10)
@given(RECORDS, st.sampled_from([("a.parquet", "to_parquet"), ("a.xlsx", "to_excel")]))
def test_a_binary_table_is_read_as_pandas_wrote_it(write_file, records, format):
    path = write_file(format[0], b"")
    getattr(pd.DataFrame(records), format[1])(path, index=False)
    assert read_values(path) == records


@settings(property_test, max_examples=300)
@given(
    st.sampled_from(["csv", "tsv", "jsonl"]),
    st.sampled_from([b"", b"id,text\n", b'{"text": ']),
    st.binary(max_size=30) | st.text('a1 ,\t\r\n"{}[]:\\').map(str.encode),
)
def test_arbitrary_bytes_raise_only_input_errors(write_file, extension, head, body):
    try:
        lines = [
            line for line, _ in read_records(write_file(f"a.{extension}", head + body), columns=["text"])
        ]
    except InputError as error:
        assert f"a.{extension}" in str(error)
    else:
        assert lines == sorted(set(lines))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("times", [1, 3000])
def test_encodings_and_crlf_give_the_same_text(write_file, encoding, times):
    with open_text(write_file("a", (TEXT * times).replace("\n", "\r\n").encode(encoding))) as stream:
        assert stream.read() == TEXT * times


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("position", [BLOCK_SIZE - 1, 3 * BLOCK_SIZE])
def test_a_late_first_accent_is_read(write_file, encoding, position):
    text = ("plain words\n" * BLOCK_SIZE)[:position] + "écoles are schools"
    with open_text(write_file("a.txt", text.encode(encoding))) as stream:
        assert stream.read() == text


def test_rows_come_with_their_line_and_the_callers_names(write_file):
    path = write_file("a.csv", 'Word,bank\nWord,Gold Sense,Note\nbank,1,"a\nb"\nbank\n')
    assert list(read_table(path, columns=["word", "gold_sense"])) == [
        (3, {"word": "bank", "gold_sense": "1", "Note": "a\nb"}),
        (5, {"word": "bank", "gold_sense": "", "Note": ""}),
    ]


def test_unquoted_formats_keep_their_quotes(tmp_path):
    (path := tmp_path / "a.tsv").write_text('a\tb\n"\tx\n\n"y"\t"\n')
    assert list(read_rows(path)) == [(1, ["a", "b"]), (2, ['"', "x"]), (4, ['"y"', '"'])]
    assert [row["a"] for _, row in read_table(path, columns=["a"], quoted=False)] == ['"', '"y"']


def test_a_parquet_timestamp_out_of_range_is_an_error(tmp_path):
    pq.write_table(
        pa.table({"text": ["a"], "date": pa.array([10**17], pa.timestamp("ms"))}), tmp_path / "a.pq"
    )
    with pytest.raises(InputError, match="not a valid Parquet file"):
        read_values(tmp_path / "a.pq")
