from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.errors import InputError, StorageError
from graphwsd.evaluation import read_key, write_key

names = st.text("a2 0%/\t\né", min_size=1, max_size=5)
labels = st.dictionaries(names, st.floats(0, 9), min_size=1, max_size=3)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.dictionaries(names, st.dictionaries(names, labels, min_size=1, max_size=3), max_size=3))
def test_any_names_and_weights_round_trip(tmp_path_factory, key):
    path = tmp_path_factory.getbasetemp() / "any.key"
    write_key(key, path)
    assert read_key(path) == key


def test_the_heaviest_label_is_written_first_and_wordnet_keys_unchanged(tmp_path):
    write_key({"add.v": {1: {"add%2:32:01::": 1, "b": 4}, 2: "b", 3: None}}, tmp_path / "k")
    assert (tmp_path / "k").read_text() == "add.v 1 b/4.0 add%2:32:01::/1.0\nadd.v 2 b\n"


@pytest.mark.parametrize(("graded", "line"), [(False, "w 1 0\n"), (True, "w 1 0/0.75 1/0.25\n")])
def test_tags_are_written_without_the_declined_ones(tmp_path, graded, line):
    scores = {1: 0.25, 0: 0.75, 2: -0.1}
    tags = [SimpleNamespace(word="w", usage_id=i, sense=s, scores=scores) for i, s in [("1", 0), ("2", None)]]
    write_key(tags, tmp_path / "k", graded=graded)
    assert (tmp_path / "k").read_text() == line


@pytest.mark.parametrize(
    "line", ["w", "w 2 a/heavy", "w 2 a/-1", "w 2 a/nan", "w 2 /1", "w 2 a/0,5", "w 2 a/"]
)
def test_a_malformed_key_names_file_and_line(tmp_path, line):
    (tmp_path / "bad.key").write_text(f"w 1 a\n\n{line}\n")
    with pytest.raises(InputError, match=r"bad\.key, line 3"):
        read_key(tmp_path / "bad.key")


def test_a_failed_write_keeps_the_previous_key(tmp_path, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(28, "No space left on device")

    write_key({"w": {"1": "old"}}, tmp_path / "k")
    monkeypatch.setattr("os.fsync", raise_disk_full)
    with pytest.raises(StorageError, match="No space"):
        write_key({"w": {"1": "new"}}, tmp_path / "k")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["w 1 old\n"]
