"""A scheduler and two worker processes of two threads each, all on loopback."""

import os
import shutil
import signal

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import graphwsd as gw
from graphwsd.cli import main
from graphwsd.corpus import sample_path, sharding
from graphwsd.counts import cooccurrence
from graphwsd.errors import StorageError
from graphwsd.senses.tagging import streaming

WORDS = ["bank", "jaguar", "crane", "mouse", "bass", "plant"]


@pytest.fixture(scope="module")
def client():
    addresses = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", **addresses) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def texts(sample, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD_CHARACTERS", 3000)
    monkeypatch.setattr(streaming, "SHARD_TOKENS", 1000)
    monkeypatch.setattr(cooccurrence, "_ENTRIES_PER_BLOCK", 20_000)
    monkeypatch.setattr("graphwsd.methods.pipeline._USAGES_PER_BATCH", 1)
    return [sample.tokens.get_document_text(number) for number in range(sample.n_documents)]


def run_pipeline(texts, method="usage-graph"):
    """Return the results of every stage. `texts()` returns a new stream of the texts."""
    corpus = gw.Corpus.from_texts(texts(), n_jobs=1)
    inventory = gw.induce(corpus, WORDS, method, n_jobs=1)
    return {
        "corpus": corpus.tokens.to_arrays(),
        "counts": cooccurrence.cooccurrences(corpus, n_jobs=1).toarray(),
        "senses": [(entry.to_records(), entry.classifier.prototypes) for entry in inventory.values()],
        "tags": [list(inventory.tag_all(source, n_jobs=1)) for source in (texts(), corpus)],
    }


def assert_same(actual, expected):
    assert actual.pop("tags") == expected.pop("tags")
    np.testing.assert_equal(actual, expected)


def get_worker_pids(client):
    client.wait_for_workers(2, timeout=60)
    return sorted(client.run(os.getpid).values())


def test_the_cluster_listens_on_loopback_alone(client):
    processes = map(psutil.Process, [os.getpid(), *get_worker_pids(client)])
    sockets = [each for process in processes for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_cluster_gives_the_same_corpus_counts_senses_and_tags(client, texts, monkeypatch):
    local, tasks, submit = run_pipeline(lambda: texts), [], client.submit
    monkeypatch.setattr(client, "submit", lambda task, *a, **k: tasks.append(task) or submit(task, *a, **k))
    with gw.cluster(client):
        assert_same(run_pipeline(lambda: texts), local)
    for step in (b"Annotator", b"_count_block", b"_run_batch", b"_predict_texts", b"_predict_corpus"):
        assert sum(step in task.args[0] for task in tasks) > 1, step


def test_the_command_line_takes_a_schedulers_address(client, texts, capsys):
    command = ["induce", str(sample_path()), *WORDS, "--json", "-j", "1"]
    assert main(command) == 0
    local = capsys.readouterr().out
    assert main([*command, "--scheduler", client.scheduler.address]) == 0
    assert capsys.readouterr().out == local


def test_a_corpus_that_workers_cannot_see_gets_an_error(client, texts, tmp_path):
    gw.Corpus.from_texts(texts, n_jobs=1).save(tmp_path / "corpus")
    corpus = gw.Corpus.load(tmp_path / "corpus")
    shutil.rmtree(tmp_path / "corpus")
    with gw.cluster(client), pytest.raises(StorageError, match="worker cannot see"):
        cooccurrence.cooccurrences(corpus)


def test_results_are_the_same_when_a_worker_is_killed_in_each_step(client, texts, tmp_path):
    killed, marker = [], tmp_path / "alive"

    def yield_texts_and_kill_worker():
        yield from texts[: len(texts) // 2]
        killed.append(get_worker_pids(client)[0])
        os.kill(killed[-1], signal.SIGKILL)
        yield from texts[len(texts) // 2 :]

    class WorkerKillingMethod(gw.methods.UsageGraph):
        def discover(self, word, corpus):
            if word.key == "crane" and marker.exists():
                marker.unlink()
                os.kill(os.getpid(), signal.SIGKILL)
            return super().discover(word, corpus)

    marker.touch()
    with gw.cluster(client):
        actual = run_pipeline(yield_texts_and_kill_worker, WorkerKillingMethod())
    assert len(set(killed)) == 2
    assert not marker.exists()
    assert_same(actual, run_pipeline(lambda: texts))
