import os
import signal
import subprocess
import sys
import threading
import time
from itertools import count, islice

import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import graphwsd as gw
from graphwsd.cli import main
from graphwsd.corpus import Annotator, sample_path, sharding
from graphwsd.errors import InputError, WorkerError
from graphwsd.parallel import limit_blas_threads, map_shards

UNGUARDED_SCRIPT = """
import multiprocessing, sys
import graphwsd as gw
from graphwsd.corpus import sharding
from graphwsd.methods import pipeline

class CustomMethod(gw.methods.Method):
    name = "own"

    def discover(self, word, corpus):
        return gw.methods.UsageGraph().discover(word, corpus)

multiprocessing.set_start_method("spawn")
sharding.SHARD_CHARACTERS, pipeline._USAGES_PER_BATCH, n_jobs = 10_000, 1, int(sys.argv[1])
print("started")
corpus = gw.Corpus.read(gw.corpus.sample_path(), n_jobs=n_jobs)
print(corpus.tokens.strings, corpus.tokens.token_types.tolist())
for method in ("usage-graph", CustomMethod()):
    inventory = gw.induce(corpus, ["bank", "crane"], method, n_jobs=n_jobs)
    print([entry.to_records() for entry in inventory.values()])
print([(tag.sense, tag.confidence) for tags in inventory.tag_all(corpus, n_jobs=n_jobs) for tag in tags])
"""
SLEEPING_SCRIPT = """
import os, time
from graphwsd.parallel import map_shards

def sleep(_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(100)

list(map_shards(sleep, range(8), n_jobs=2))
"""


@pytest.mark.parametrize("threads", [False, True])
def test_results_come_in_order_however_long_each_takes(threads):
    results = map_shards(lambda n: time.sleep(0.01 * (n % 3)) or n * n, range(12), n_jobs=2, threads=threads)
    assert list(results) == [n * n for n in range(12)]


@pytest.mark.parametrize("threads", [False, True])
def test_an_endless_input_is_read_a_bounded_number_of_shards_ahead(threads):
    shards = count()
    assert list(islice(map_shards(abs, shards, n_jobs=2, threads=threads), 3)) == [0, 1, 2]
    assert next(shards) <= 3 + 2 * 2


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(map_shards(lambda n: 1 / n, [1, 0, 2], n_jobs=2))


def test_a_killed_worker_is_reported_and_the_next_call_works():
    with pytest.raises(WorkerError, match="died"):
        list(map_shards(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(4), n_jobs=2))
    assert list(map_shards(abs, [-1, -2], n_jobs=2)) == [1, 2]


def test_the_blas_limit_holds_until_the_last_thread_exits():
    def get_limits():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with limit_blas_threads():  # loads SciPy's BLAS
        pass
    with threadpool_limits(2, "blas"):
        before, other = get_limits(), threading.Thread(target=lambda: limit_blas_threads().__enter__())
        with limit_blas_threads():
            other.start()
            other.join()
        during = get_limits()
        limit_blas_threads().__exit__()
        assert 1 in during
        assert get_limits() == before


def test_an_unguarded_script_with_a_custom_method_gives_the_same_for_any_cores_and_hash_seed(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(UNGUARDED_SCRIPT)
    one, two = (
        subprocess.check_output(
            [sys.executable, script, n], env=os.environ | {"PYTHONHASHSEED": n}, text=True
        )
        for n in "12"
    )
    assert one == two
    assert two.count("started\n") == 1
    assert "bank.1" in two


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_when_the_parent_is_interrupted_or_killed(signal_number):
    with subprocess.Popen([sys.executable, "-c", SLEEPING_SCRIPT], stdout=subprocess.PIPE) as parent:
        workers = [psutil.Process(int(parent.stdout.readline())) for _ in range(2)]
        parent.send_signal(signal_number)
        assert parent.wait(30) == -signal_number
        _, remaining = psutil.wait_procs(workers, timeout=5)
        assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in remaining)


@pytest.mark.parametrize("deleted", [None, "graphwsd.json", "data-*/text.npy"])
def test_an_interrupted_index_resumes_from_its_undamaged_shards(tmp_path, monkeypatch, deleted):
    monkeypatch.setattr(sharding, "SHARD_CHARACTERS", 10_000)
    annotate, annotated = Annotator.annotate, []

    def annotate_or_interrupt(annotator, documents):
        annotated.append(documents[0].text)
        if len(annotated) == 3:
            raise KeyboardInterrupt
        return annotate(annotator, documents)

    expected = gw.Corpus.read(sample_path(), n_jobs=1)
    monkeypatch.setattr(Annotator, "annotate", annotate_or_interrupt)
    command = ["index", str(sample_path()), "-o", str(tmp_path / "corpus"), "-j", "1"]
    assert main(command) == 130
    if deleted:  # as a kill during the deletion of the checkpoints does
        for file in list(tmp_path.glob(f".corpus.shards/*/{deleted}")):
            file.unlink()
    assert main(command) == 0
    assert [annotated.count(text) for text in annotated[:3]] == ([2, 2, 2] if deleted else [1, 1, 2])
    assert (
        gw.Corpus.load(tmp_path / "corpus").tokens.token_types.tolist()
        == expected.tokens.token_types.tolist()
    )
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]


def test_a_cluster_must_be_a_client_or_an_address():
    with pytest.raises(InputError, match="Client or an address"), gw.cluster(8786):
        pass
