"""The one way to spread work: an ordered map over threads, processes or a Dask cluster."""

import gc
import os
import pickle
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from importlib import import_module
from itertools import chain, islice
from numbers import Integral
from typing import Any

import cloudpickle
import loky
from threadpoolctl import ThreadpoolController
from tqdm import TqdmWarning

from graphwsd.errors import InputError, WorkerError
from graphwsd.validation import import_extra

with warnings.catch_warnings(action="ignore", category=TqdmWarning):  # a notebook without ipywidgets is fine
    from tqdm.auto import tqdm


SECONDS_BEFORE_PROGRESS = 2
_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def cluster(scheduler: Any) -> Iterator[None]:
    """Run the block's parallel work on a Dask cluster instead of local processes.

    Args:
        scheduler: A `distributed.Client`, or a scheduler's address.

    Raises:
        InputError: `scheduler` is neither, or the connection fails.
    """
    with ExitStack() as stack:
        if isinstance(scheduler, str):
            distributed = import_extra("distributed", "dask")
            try:
                scheduler = stack.enter_context(distributed.Client(scheduler, set_as_default=False))
            except (OSError, ValueError) as error:
                raise InputError(
                    f"Cannot connect to scheduler={scheduler!r}. Start one with: dask scheduler"
                ) from error
        if not hasattr(scheduler, "get_executor"):
            raise InputError(f"scheduler must be a distributed.Client or an address, got {scheduler!r}.")
        stack.callback(_client.reset, _client.set(scheduler))
        yield


def is_on_cluster() -> bool:
    return _client.get() is not None


def count_workers(n_jobs: int | None) -> int:
    """Return the worker count for `n_jobs`. As in scikit-learn, -1 is every core and -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"n_jobs must be a non-zero integer (-1 for all cores), got {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, loky.cpu_count() + 1 + n_jobs)


def map_shards[Shard, Result](
    function: Callable[[Shard], Result],
    shards: Iterable[Shard],
    *,
    n_jobs: int | None = -1,
    threads: bool = False,
    min_shard_count: int = 2,
    description: str | None = None,
) -> Iterator[Result]:
    """Yield `function(shard)` for each shard, in order, reading only a few shards ahead.

    Each call gets one BLAS thread, so that results do not depend on `n_jobs`.

    Args:
        function: Called once for each shard. Unless `threads` is set, it must be picklable by cloudpickle.
        shards: The tasks' arguments.
        n_jobs: The number of local workers, or -1 for all cores.
        threads: Use local threads, for a `function` that releases the GIL.
        min_shard_count: With fewer shards, run in this process instead of starting local workers.
        description: The label of a progress bar, which appears only for long work.
    """
    total = len(shards) if isinstance(shards, Sized) else None
    n_workers = count_workers(n_jobs)
    remaining = iter(shards)
    first = list(islice(remaining, min_shard_count))
    shards = chain(iter(first), remaining)
    if is_on_cluster() and not threads:
        results = _map_on_cluster(_client.get(), function, shards)
    elif n_workers == 1 or len(first) < min_shard_count:
        results = map(partial(_run_task, function), shards)
    elif threads:
        results = _map_on_threads(function, shards, n_workers)
    else:
        results = _map_on_processes(function, shards, n_workers)
    if description is None:
        return results
    return iter(tqdm(results, description, total, leave=False, delay=SECONDS_BEFORE_PROGRESS, disable=None))


def batch_by_size[Item](
    items: Iterable[Item], get_size: Callable[[Item], int], batch_size: int
) -> Iterator[list[Item]]:
    """Yield consecutive batches of `items`, closing each when its total size reaches `batch_size`."""
    batch, total_size = [], 0
    for item in items:
        batch.append(item)
        total_size += get_size(item)
        if total_size >= batch_size:
            yield batch
            batch, total_size = [], 0
    if batch:
        yield batch


class _BlasLimit:
    """The limit is process-wide, so the first thread to enter sets it and the last to exit restores it."""

    def __init__(self) -> None:
        self._lock, self._holder_count, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._holder_count:
                self._limit.enter_context(_get_thread_pools("scipy.linalg", "blas").limit(limits=1))
            self._holder_count += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holder_count -= 1
            if not self._holder_count:
                self._limit.close()


_blas_limit = _BlasLimit()


def limit_blas_threads() -> _BlasLimit:
    """Return a context with one BLAS thread, in which results do not depend on the number of cores."""
    return _blas_limit


def limit_openmp_threads() -> AbstractContextManager:
    """Return a context in which scikit-learn uses one OpenMP thread. The limit is per calling thread."""
    return _get_thread_pools("sklearn.cluster", "openmp").limit(limits=1)


@cache
def _get_thread_pools(module: str, user_api: str) -> ThreadpoolController:
    import_module(module)  # the controller finds only the libraries that are already loaded
    return ThreadpoolController().select(user_api=user_api)


def _run_task[Shard, Result](function: Callable[[Shard], Result], shard: Shard) -> Result:
    with limit_blas_threads():
        return function(shard)


def _run_pickled(function: bytes, shard: bytes) -> Any:
    return _run_task(pickle.loads(function), pickle.loads(shard))


def _map_pickled[Shard, Result](
    executor: Executor, function: Callable[[Shard], Result], shards: Iterable[Shard], n_workers: int
) -> Iterator[Result]:
    """Submit tasks as bytes, so that Dask's scheduler opens no corpus and unpickling errors propagate."""
    task = partial(_run_pickled, cloudpickle.dumps(function))
    return _map_in_order(executor, task, map(cloudpickle.dumps, shards), n_workers)


def _map_on_threads[Shard, Result](
    function: Callable[[Shard], Result], shards: Iterable[Shard], n_workers: int
) -> Iterator[Result]:
    with limit_blas_threads(), ThreadPoolExecutor(n_workers) as executor:
        yield from _map_in_order(executor, function, shards, n_workers)


def _map_on_processes[Shard, Result](
    function: Callable[[Shard], Result], shards: Iterable[Shard], n_workers: int
) -> Iterator[Result]:
    # Idle workers persist until the timeout, so that the next call finds spaCy and the kernels loaded.
    # loky would treat their growing caches and mapped files as a leak, and restart them.
    environment = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
    executor = loky.get_reusable_executor(
        n_workers, timeout=30, initializer=_initialize_worker, env=environment
    )
    try:
        yield from _map_pickled(executor, function, shards, n_workers)
    except BrokenExecutor as error:
        raise WorkerError(
            "A worker process died, most likely killed for lack of memory. Try again with a smaller n_jobs."
        ) from error
    except KeyboardInterrupt:
        executor.shutdown(wait=False, kill_workers=True)
        raise


def _initialize_worker() -> None:
    """Ignore SIGINT, which the parent handles, and exit when the parent does."""

    def exit_when_orphaned(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_orphaned, args=[os.getppid()], daemon=True).start()


def _map_on_cluster[Shard, Result](
    client: Any, function: Callable[[Shard], Result], shards: Iterable[Shard]
) -> Iterator[Result]:
    n_workers = max(1, sum(client.nthreads().values()))
    try:
        yield from _map_pickled(client.get_executor(pure=False), function, shards, n_workers)
    except import_extra("distributed", "dask").KilledWorker as error:
        raise WorkerError("One task killed several Dask workers in turn. Give them more memory.") from error
    except CancelledError as error:
        raise WorkerError("The Dask scheduler stopped or cancelled the work. See its log.") from error


def _map_in_order[Shard, Result](
    executor: Executor, function: Callable[[Shard], Result], shards: Iterable[Shard], n_workers: int
) -> Iterator[Result]:
    # loky and Dask override `map` with versions that consume all of `shards` at once.
    results: Any = Executor.map(executor, function, shards, buffersize=2 * n_workers)
    with closing(results):  # cancels the pending tasks
        yield from results


@contextmanager
def disable_gc() -> Iterator[None]:
    """Disable the garbage collector, whose passes dominate code that allocates many objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
