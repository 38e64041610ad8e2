import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
import spacy

import graphwsd as gw
from graphwsd.corpus import column_store
from graphwsd.errors import GraphWsdWarning, MissingDependencyError, StorageError
from graphwsd.fileio import storage

TEXT = "The bank raised the interest on my loan."
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and limits on file size")

# Saves `new` over copies of `old`. Each forked child is killed one file operation later than the last.
KILL_SCRIPT = """
import itertools, os, shutil, signal, sys
import graphwsd as gw

EVENTS = ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir")
kind, new, old, directory = sys.argv[1:]
saved = getattr(gw, kind).load(new)
os.fsync = lambda _: None  # it guards against a power cut, and only slows a test of kills
for kill_index in itertools.count():
    destination = f"{directory}/{kill_index}/saved"
    if old:
        shutil.copytree(old, destination)
    if not os.fork():
        counter = itertools.count()

        def kill_at_index(event, _):
            if event in EVENTS and next(counter) == kill_index:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(kill_at_index)
        saved.save(destination)
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


@pytest.fixture(scope="module", params=["Corpus", "Inventory"])
def versions(request, sample):
    """Two different corpora, or two different inventories."""
    if request.param == "Corpus":
        return gw.Corpus.from_texts("An old bank."), gw.Corpus.from_texts(["A new bank. " * 500, TEXT])
    return gw.induce(sample, "bank", "context"), gw.induce(sample, ["bank", "crane"], "context")


@pytest.fixture
def saved(versions, tmp_path):
    versions[0].save(tmp_path / "saved")
    return tmp_path / "saved"


def get_content(artifact):
    if isinstance(artifact, gw.Corpus):
        return [array.tobytes() for array in artifact.tokens.to_arrays().values()], artifact.usages("bank")
    return {word: list(senses) for word, senses in artifact.items()}, artifact.tag(TEXT)


def edit_json(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text("utf-8")) | changes))


def remove_checksums(saved):
    """Make the manifest that of a save without checksums, so that its files can be edited."""
    manifest = json.loads((saved / storage.MANIFEST).read_text())
    (saved / storage.MANIFEST).write_text(
        json.dumps({key: manifest[key] for key in ("kind", "format_version", "data")})
    )


def set_saved_annotator(saved, **annotator):
    remove_checksums(saved)
    (file,) = [*saved.glob("data-*/corpus.json"), *saved.glob("data-*/inventory.json")]
    edit_json(file, annotator=annotator)


@posix_only
@pytest.mark.parametrize("is_first_save", [False, True])
def test_a_kill_at_any_moment_leaves_the_previous_save_or_the_new_one(
    versions, saved, tmp_path, is_first_save
):
    old, new = versions
    new.save(tmp_path / "new")
    arguments = [type(new).__name__, tmp_path / "new", "" if is_first_save else saved, tmp_path / "runs"]
    subprocess.run([sys.executable, "-c", KILL_SCRIPT, *arguments], check=True, timeout=300)
    runs = sorted((tmp_path / "runs").iterdir(), key=lambda run: int(run.name))
    states = [None if is_first_save else get_content(old), get_content(new)]
    contents = [get_content(new.load(run / "saved")) if (run / "saved").exists() else None for run in runs]
    outcomes = [states.index(state) for state in contents]
    assert outcomes == sorted(outcomes)
    assert outcomes.count(0) > 20
    assert outcomes.count(1) > 1
    for run in runs[outcomes.index(1) - 2 : outcomes.index(1) + 2]:  # the next save clears what was left
        old.save(run / "saved")
        assert (list(run.iterdir()), len(list(run.glob("saved/data-*")))) == ([run / "saved"], 1)


@posix_only
@pytest.mark.parametrize("max_file_size", [0, 200, 4000])
def test_a_full_disk_is_an_error_and_keeps_the_previous_save(versions, saved, tmp_path, max_file_size):
    import resource

    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_size, limits[1]))
    try:
        with pytest.raises(StorageError, match="previous save is unchanged"):
            versions[1].save(saved)
        with pytest.raises(StorageError, match="TMPDIR"):
            gw.Corpus.from_texts("A new bank. " * 500)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert get_content(versions[0].load(saved)) == get_content(versions[0])
    assert list(tmp_path.iterdir()) == [saved]


def test_concurrent_saves_are_serialized(tmp_path):
    def save_arrays(index):
        with storage.save_atomically(tmp_path / "saved", "test", 1) as directory:
            storage.write_arrays(directory, {name: np.array([index]) for name in "abcdefgh"})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save_arrays, range(24)))
    arrays = storage.load_saved(
        tmp_path / "saved", "test", 1, lambda saved: storage.read_arrays(saved.directory)
    )
    assert (len(arrays), len({int(array[0]) for array in arrays.values()})) == (8, 1)


@pytest.mark.parametrize("kept_fraction", [None, 0, 0.5, 0.999])
def test_any_missing_or_truncated_file_is_an_error(versions, saved, kept_fraction):
    for file in [saved / storage.MANIFEST, *saved.glob("data-*/**/*.*")]:
        original = file.read_bytes()
        file.unlink()
        if kept_fraction is not None:
            file.write_bytes(original[: int(kept_fraction * len(original))])
        with pytest.raises(StorageError):
            versions[0].load(saved)
        file.write_bytes(original)


def test_a_column_from_another_corpus_is_an_error_without_checksums(tmp_path):
    gw.Corpus.from_texts("A bank.").save(tmp_path)
    remove_checksums(tmp_path)
    np.save(next(tmp_path.rglob("breaks.npy")), np.zeros(2, np.uint8))
    with pytest.raises(StorageError, match="number of tokens"):
        gw.Corpus.load(tmp_path)


def test_a_newer_format_is_neither_loaded_nor_replaced(versions, saved):
    edit_json(saved / storage.MANIFEST, format_version=999)
    with pytest.raises(StorageError, match="Upgrade"):
        versions[0].load(saved)
    with pytest.raises(StorageError, match="format version 999"):
        versions[1].save(saved)
    assert json.loads((saved / storage.MANIFEST).read_text())["format_version"] == 999


def test_other_files_and_other_kinds_are_never_replaced_or_loaded(versions, saved, tmp_path):
    for destination in (tmp_path, saved / storage.MANIFEST):
        with pytest.raises(StorageError, match="not written by graphwsd"):
            versions[0].save(destination)
    edit_json(saved / storage.MANIFEST, kind="shard")
    for action in (versions[0].save, versions[0].load):
        with pytest.raises(StorageError, match="holds a saved shard"):
            action(saved)


@pytest.mark.parametrize("pattern", ["graphwsd.json", "data-*", "data-*/*.json", "data-*/**/*.npy"])
def test_a_link_out_of_the_directory_is_refused(versions, saved, tmp_path, pattern):
    entry = next(saved.glob(pattern))
    entry.symlink_to(entry.rename(tmp_path / "outside"))
    with pytest.raises(StorageError, match="outside itself"):
        versions[0].load(saved)


def test_a_path_out_of_the_directory_is_refused(versions, saved, tmp_path):
    shutil.move(next(saved.glob("data-*")), tmp_path / "outside")
    edit_json(saved / storage.MANIFEST, data="../outside")
    with pytest.raises(StorageError, match="outside itself"):
        versions[0].load(saved)


def test_a_pickled_array_is_refused(versions, saved):
    remove_checksums(saved)
    np.save(next(saved.glob("data-*/**/*.npy")), np.array([{}], object), allow_pickle=True)
    with pytest.raises(StorageError, match="Python objects"):
        versions[0].load(saved)


@pytest.mark.parametrize("name", ["saved", "saved/model", "../model", "pytest", "blank:en"])
def test_a_directory_cannot_choose_what_is_imported_as_its_pipeline(versions, saved, monkeypatch, name):
    monkeypatch.chdir(saved.parent)
    set_saved_annotator(saved, language="en", pipeline=name)
    with pytest.raises(StorageError, match="trusted_pipeline"):
        versions[0].load(saved)


def test_a_directory_cannot_choose_what_is_imported_as_its_language(versions, saved):
    set_saved_annotator(saved, language="en.examples")
    with pytest.raises(StorageError, match="not a language code"):
        versions[0].load(saved)


def test_a_pipeline_directory_is_used_once_the_user_names_it(versions, saved, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "model")
    set_saved_annotator(saved, language="en", pipeline="elsewhere/model")
    loaded = versions[0].load(saved, trusted_pipeline=tmp_path / "model")
    assert loaded.annotator.pipeline == str(tmp_path / "model")


def test_a_missing_pipeline_matters_only_for_new_text(inventory, tmp_path):
    inventory.save(tmp_path)
    set_saved_annotator(tmp_path, language="en", pipeline="en_absent_sm")
    loaded = gw.Inventory.load(tmp_path)
    assert list(loaded["bank"]) == list(inventory["bank"])
    with pytest.raises(MissingDependencyError, match="spacy download en_absent_sm"):
        loaded.tag(TEXT)


def test_another_version_of_the_pipeline_is_reported(versions, saved, pipeline, recwarn):
    set_saved_annotator(saved, pipeline=pipeline, pipeline_version=spacy.util.get_package_version(pipeline))
    versions[0].load(saved)
    assert not recwarn
    set_saved_annotator(saved, pipeline=pipeline, pipeline_version="2.0.0")
    with pytest.warns(GraphWsdWarning, match=f"made with {pipeline} 2.0.0"):
        versions[0].load(saved)


@contextmanager
def change_byte(file, index, mask=1):
    original = file.read_bytes()
    changed = bytearray(original)
    changed[index] ^= mask
    file.write_bytes(changed)
    yield
    file.write_bytes(original)


def test_one_changed_byte_in_any_file_is_an_error(versions, saved):
    for file in saved.glob("data-*/**/*.*"):
        for index in (0, file.stat().st_size // 2, -1):
            with change_byte(file, index), pytest.raises(StorageError, match=f"{file.name} does not match"):
                versions[0].load(saved)


def test_one_changed_byte_in_the_manifest_is_an_error(tmp_path):
    with storage.save_atomically(tmp_path, "test", 3) as directory:
        storage.write_arrays(directory, {"a": np.zeros(1)})
    for index in range((tmp_path / storage.MANIFEST).stat().st_size):
        with change_byte(tmp_path / storage.MANIFEST, index), pytest.raises(StorageError):
            storage.load_saved(tmp_path, "test", 3, id)


@pytest.fixture
def large_corpus_path(sample, tmp_path, monkeypatch):
    """A saved corpus whose columns count as too large to verify on load."""
    monkeypatch.setattr(column_store, "MAX_BYTES_VERIFIED_ON_LOAD", 10_000)
    (sample + gw.Corpus.from_texts("The end.")).save(tmp_path / "large")
    return tmp_path / "large"


def test_a_large_column_is_verified_on_request_and_before_anything_is_derived(
    large_corpus_path, inventory, tmp_path
):
    gw.Corpus.load(large_corpus_path).verify()
    with change_byte(next(large_corpus_path.rglob("text.npy")), -2):
        corpus = gw.Corpus.load(large_corpus_path)
        for action in (
            corpus.verify,
            lambda: corpus.save(tmp_path / "copy"),
            lambda: corpus + corpus,
            lambda: gw.lsa.LsaSpace.fit(corpus),
            lambda: list(inventory.tag_all(corpus)),
            lambda: inventory.write_tagged(corpus, tmp_path / "tagged.conllu"),
        ):
            with pytest.raises(StorageError, match=r"text\.npy does not match"):
                action()


def test_a_large_corpus_is_verified_after_its_files_are_deleted(large_corpus_path, sample, tmp_path):
    corpus = gw.Corpus.load(large_corpus_path)
    shutil.rmtree(large_corpus_path)
    corpus.save(tmp_path / "copy")
    assert gw.Corpus.load(tmp_path / "copy").count("bank") == sample.count("bank")


@pytest.mark.parametrize("has_checksums", [True, False])
@pytest.mark.parametrize("column", ["token_types", "positions"])
def test_an_index_out_of_bounds_in_a_large_column_is_an_error(large_corpus_path, column, has_checksums):
    corpus = gw.Corpus.load(large_corpus_path)
    gw.induce(corpus, "bank", n_jobs=1)  # with cached models, nothing verifies the columns beforehand
    position = corpus.find("bank").starts[0]
    index = position + 1 if column == "token_types" else np.flatnonzero(corpus.index.positions == position)[0]
    if not has_checksums:
        remove_checksums(large_corpus_path)
    with change_byte(next(large_corpus_path.rglob(f"{column}.npy")), 4 * (index - corpus.n_tokens) + 3, 0x40):
        damaged = gw.Corpus.load(large_corpus_path)
        with pytest.raises(StorageError, match=f"{column}.npy"):
            gw.induce(damaged, "bank", n_jobs=1)


@pytest.mark.parametrize("kind", ["corpus", "inventory"])
def test_a_changed_byte_in_a_save_without_checksums_raises_only_storage_errors(kind, tmp_path):
    saved = shutil.copytree(Path(__file__).parents[1] / "saved" / "format-1" / kind, tmp_path / kind)
    error_count = 0
    for file in sorted(saved.glob("data-*/**/*.npy")):
        for index in (22, 70, file.stat().st_size // 8 * 4 + 3, -1):
            with change_byte(file, index, 0x40), np.errstate(all="ignore"):
                error_count += 1
                with suppress(StorageError):
                    if kind == "corpus":
                        assert gw.Corpus.load(saved).usages("bank")
                    else:
                        inventory = gw.Inventory.load(saved)
                        assert inventory.tag(TEXT)
                        inventory["bank"].graph.adjacency.toarray()
                    error_count -= 1
    assert error_count > 30


@pytest.mark.parametrize(("indices", "indptr"), [([0, 2], [0, 1, 2]), ([0, -1], [0, 1, 2]), ([], [0, 9, 0])])
def test_a_sparse_matrix_with_an_index_out_of_bounds_is_refused(indices, indptr):
    arrays = {"data": np.ones(len(indices)), "indices": np.int32(indices), "indptr": np.int32(indptr)}
    with pytest.raises(ValueError, match="out of bounds"):
        storage.sparse_from_arrays(arrays | {"shape": np.array([2, 2])})


@pytest.mark.parametrize("manifest", [None, b"", b'{"kind": "corp', b"[]", b"\0" * 80])
def test_a_save_with_a_damaged_manifest_is_replaced_only_by_its_own_kind(versions, saved, manifest):
    (saved / storage.MANIFEST).unlink()
    if manifest is not None:
        (saved / storage.MANIFEST).write_bytes(manifest)
    with pytest.raises(StorageError, match="holds no saved background"):
        storage.check_destination(saved, "background")
    versions[1].save(saved)
    assert get_content(versions[1].load(saved)) == get_content(versions[1])


def test_a_users_directory_named_like_a_data_directory_is_not_replaced(tmp_path):
    (tmp_path / "data-202401011200").mkdir()
    (tmp_path / "data-202401011200" / "corpus.json").write_text('{"text": "A bank."}')
    assert not storage.has_saved_data(tmp_path)
    with pytest.raises(StorageError, match="not written by graphwsd"):
        gw.Corpus.from_texts("A bank.").save(tmp_path)


@pytest.mark.parametrize("function", ["verify_checksums", "read_arrays", "read_json"])
def test_a_load_during_a_save_returns_the_new_data(versions, saved, monkeypatch, function):
    original = getattr(storage, function)

    def save_then_read(path, *arguments):
        if path.name != storage.MANIFEST:
            monkeypatch.undo()
            versions[1].save(saved)
        return original(path, *arguments)

    monkeypatch.setattr(storage, function, save_then_read)
    assert get_content(versions[0].load(saved)) == get_content(versions[1])


def test_macos_metadata_files_are_ignored(versions, tmp_path):
    (tmp_path / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    versions[0].save(tmp_path)
    for file in list(tmp_path.rglob("[!.]*")):
        file.with_name(f"._{file.name}").write_bytes(b"\0\5\x16\7")
    assert get_content(versions[0].load(tmp_path)) == get_content(versions[0])
    versions[1].save(tmp_path)


@posix_only
def test_loaded_data_holds_no_file_descriptor(versions, saved):
    descriptor_count = len(list(Path("/dev/fd").iterdir()))
    loaded = [versions[0].load(saved) for _ in range(17)]
    assert len(list(Path("/dev/fd").iterdir())) <= descriptor_count
    assert get_content(loaded[0]) == get_content(versions[0])


@posix_only
def test_a_save_syncs_its_directories(tmp_path, monkeypatch):
    statuses, saved = [], tmp_path / "saved"
    monkeypatch.setattr(os, "fsync", lambda descriptor: statuses.append(os.fstat(descriptor)))
    for renamed_into in (tmp_path, saved):
        statuses.clear()
        gw.Corpus.from_texts("A bank.").save(saved)
        inodes = [status.st_ino for status in statuses if stat.S_ISDIR(status.st_mode)]
        assert next(saved.glob("data-*")).stat().st_ino in inodes
        assert inodes[-1] == renamed_into.stat().st_ino


def test_extending_a_corpus_that_another_writer_replaced_is_refused(tmp_path):
    gw.Corpus.from_texts("A bank.").save(tmp_path)
    first, second, added = (
        gw.Corpus.load(tmp_path),
        gw.Corpus.load(tmp_path),
        gw.Corpus.from_texts("A river."),
    )
    (first + added).save(tmp_path)
    (first + added + added).save(tmp_path)  # the same writer may replace its own save
    with pytest.raises(StorageError, match="would be lost"):
        (second + added).save(tmp_path)
    assert len(gw.Corpus.load(tmp_path)) == 3


def test_a_saved_corpus_holds_no_absolute_path(tmp_path):
    private = tmp_path / "private-name"
    (private / "texts").mkdir(parents=True)
    (private / "texts" / "a.txt").write_text("A bank.")
    (private / "texts" / "b.pdf").write_text("%PDF")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(private / "model")
    with pytest.warns(GraphWsdWarning, match="b.pdf"):
        gw.Corpus.read(private / "texts", pipeline=str(private / "model")).save(tmp_path / "saved")
    assert not [file for file in tmp_path.glob("saved/**/*.*") if b"private-name" in file.read_bytes()]
    with pytest.raises(StorageError, match="trusted_pipeline"):
        gw.Corpus.load(tmp_path / "saved")
    loaded = gw.Corpus.load(tmp_path / "saved", trusted_pipeline=private / "model")
    assert [Path(path).name for path in loaded.left_out] == ["b.pdf"]


@pytest.mark.parametrize("name", ["types", "type_counts"])
def test_the_type_table_is_verified_on_load_whatever_its_size(large_corpus_path, name):
    with (
        change_byte(next(large_corpus_path.rglob(f"{name}.npy")), -5),
        pytest.raises(StorageError, match=f"{name}.npy"),
    ):
        gw.Corpus.load(large_corpus_path)


def test_counting_forms_reports_a_damaged_column(large_corpus_path):
    corpus = gw.Corpus.load(large_corpus_path)
    index = np.flatnonzero(corpus.index.positions == corpus.find("bank").starts[0])[0]
    with (
        change_byte(next(large_corpus_path.rglob("positions.npy")), 4 * (index - corpus.n_tokens) + 3, 0x40),
        pytest.raises(StorageError, match=r"positions\.npy"),
    ):
        gw.Corpus.load(large_corpus_path).count_forms("bank")
