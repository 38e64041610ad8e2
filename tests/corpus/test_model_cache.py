import errno
import pickle
import shutil

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.corpus import model_cache
from graphwsd.errors import StorageError


@pytest.fixture
def path(tmp_path):
    gw.Corpus.from_texts("A bank.").save(tmp_path / "corpus")
    return tmp_path / "corpus"


def get_model(corpus, value, key=("model", 1)):
    """Return `value` on a cache miss, and otherwise the cached value."""
    return corpus.store.get(
        key, lambda: {"a": np.full(99, value), "b": np.zeros(1)}, lambda arrays: arrays["a"][0]
    )


def test_a_model_is_built_once_for_each_key_and_persists(path):
    corpus = gw.Corpus.load(path)
    assert [get_model(corpus, 1), get_model(corpus, 2), get_model(corpus, 3, ("model", 2))] == [1, 1, 3]
    assert get_model(gw.Corpus.load(path), 4) == 1


def test_models_built_before_a_save_are_saved(path):
    corpus = gw.Corpus.from_texts("A river.")
    get_model(corpus, 1)
    corpus.save(path)
    assert get_model(gw.Corpus.load(path), 2) == 1


def test_cache_is_invalidated_by_corpus_change(path):
    previous = gw.Corpus.load(path)
    get_model(previous, 1)
    (previous + previous).save(path)
    get_model(previous, 1, ("late",))
    assert [get_model(gw.Corpus.load(path), 2), get_model(gw.Corpus.load(path), 2, ("late",))] == [2, 2]


def test_cache_is_invalidated_by_revision_change(path, monkeypatch):
    get_model(gw.Corpus.load(path), 1)
    monkeypatch.setattr(model_cache, "REVISION", model_cache.REVISION + 1)
    assert get_model(gw.Corpus.load(path), 2) == 2


def test_the_cache_may_be_deleted_while_in_use(path):
    corpus = gw.Corpus.load(path)
    get_model(corpus, 1)
    shutil.rmtree(path / "cache")
    assert [get_model(corpus, 2), get_model(corpus, 3, ("other",)), get_model(gw.Corpus.load(path), 4)] == [
        1,
        3,
        4,
    ]


@pytest.mark.parametrize("name", ["a.npy", "b.npy", "checksums.json"])
@pytest.mark.parametrize("kept_fraction", [None, 0, 0.1, 0.95])
def test_a_damaged_model_is_rebuilt_and_cached(path, name, kept_fraction):
    get_model(gw.Corpus.load(path), 1)
    (file,) = path.rglob(f"cache/*/*/{name}")
    content = file.read_bytes()
    file.unlink()
    if kept_fraction is not None:
        file.write_bytes(content[: int(kept_fraction * len(content))])
    assert [get_model(gw.Corpus.load(path), 2), get_model(gw.Corpus.load(path), 3)] == [2, 2]


def test_a_read_only_corpus_serves_its_models_and_builds_new_ones_elsewhere(path, monkeypatch):
    get_model(gw.Corpus.load(path), 1)
    before, write = sorted(path.rglob("*")), model_cache.write_arrays

    def write_unless_read_only(directory, arrays):  # permissions would not stop a test that runs as root
        if directory.is_relative_to(path):
            raise OSError(errno.EROFS, "Read-only file system")
        write(directory, arrays)

    monkeypatch.setattr(model_cache, "write_arrays", write_unless_read_only)
    corpus = gw.Corpus.load(path)
    assert [get_model(corpus, 2, ("new",)), get_model(corpus, 3, ("new",)), get_model(corpus, 4)] == [2, 2, 1]
    assert sorted(path.rglob("*")) == before


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_link_in_the_cache_is_not_followed(path, tmp_path, is_nested):
    get_model(gw.Corpus.load(path), 1)
    link = next((path / "cache").iterdir()) if is_nested else path / "cache"
    outside = link.rename(tmp_path / "outside")
    (outside / "thesis").mkdir()
    link.symlink_to(outside)
    before = sorted(outside.rglob("*"))
    corpus = gw.Corpus.load(path)
    assert get_model(corpus, 2) == 2
    corpus.save(path)
    assert sorted(outside.rglob("*")) == before


@pytest.mark.parametrize("event", ["saved over", "deleted"])
def test_a_loaded_corpus_can_be_saved_once_its_directory_is_deleted(path, tmp_path, event):
    loaded = gw.Corpus.load(path)
    if event == "deleted":
        shutil.rmtree(path)
    else:
        gw.Corpus.from_texts("Another text altogether.").save(path)
    with pytest.raises(StorageError, match="saved over or deleted"):
        pickle.loads(pickle.dumps(loaded))
    loaded.save(tmp_path / "copy")
    for corpus in (gw.Corpus.load(tmp_path / "copy"), pickle.loads(pickle.dumps(loaded))):
        assert [usage.text for usage in corpus.usages("bank")] == ["A bank."]


@pytest.mark.parametrize(("name", "index"), [("a.npy", 128), ("a.npy", 10), ("checksums.json", 14)])
def test_a_model_with_one_changed_byte_is_rebuilt(path, name, index):
    get_model(gw.Corpus.load(path), 1)
    (file,) = path.rglob(f"cache/*/*/{name}")
    content = bytearray(file.read_bytes())
    content[index] ^= 4
    file.write_bytes(content)
    assert get_model(gw.Corpus.load(path), 2) == 2
