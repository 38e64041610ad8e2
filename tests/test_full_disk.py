"""Every export keeps the previous file whole when the disk fills."""

import signal
from contextlib import contextmanager

import pytest

import graphwsd as gw
from graphwsd.errors import StorageError

resource = pytest.importorskip("resource")


@contextmanager
def limit_file_size(byte_count):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.fixture(scope="module")
def writers(sample):
    inventory = gw.induce(sample, "bank", "curvature")
    tags = inventory.tag_usages(sample.usages("bank"))
    return {
        "a.csv": inventory.write_table,
        "a.tsv": inventory.write_sensegram,
        "a.vec": inventory.write_vectors,
        "a.xml": inventory.write_tei,
        "a.json": inventory.write_json,
        "a.key": lambda path: gw.evaluation.write_key(tags, path),
        "a.html": lambda path: gw.display.write_report(inventory, path),
        **dict.fromkeys(["b.graphml", "b.gexf", "b.tsv"], lambda path: inventory.write_graph("bank", path)),
        **dict.fromkeys(
            ["c.conllu", "c.jsonl.gz", "c.txt.zst"], lambda path: inventory.write_tagged(sample, path)
        ),
    }


def test_a_full_disk_keeps_the_previous_export(writers, tmp_path):
    for name, write in writers.items():
        write(tmp_path / name)
        previous = (tmp_path / name).read_bytes()
        with limit_file_size(len(previous) // 2), pytest.raises(StorageError, match=f"Cannot write .*{name}"):
            write(tmp_path / name)
        assert (tmp_path / name).read_bytes() == previous
    assert {path.name for path in tmp_path.iterdir()} == set(writers)
