"""Measure wall-clock time, and the peak memory of a process tree. Memory sampling requires Linux."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import loky
import psutil


@dataclass(frozen=True)
class PeakMemory:
    total_bytes: int = 0  # includes the resident pages of mapped files, once for all processes
    unmapped_bytes: int = 0  # excludes those pages, which the system can reclaim

    def __str__(self) -> str:
        return f"{self.total_bytes / 1e9:.2f} GB ({self.unmapped_bytes / 1e9:.2f} without mapped files)"


class MemoryMonitor:
    """A context manager that samples the memory of process `pid` and its descendants."""

    def __init__(self, pid: int) -> None:
        self._root, self._peak, self._stop_event = psutil.Process(pid), PeakMemory(), threading.Event()
        self._thread = threading.Thread(target=self._sample_until_stopped, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_event.set()
        self._thread.join()

    def take_peak(self) -> PeakMemory:
        """Return the peak since the previous call, and reset it."""
        self._sample_memory()
        peak, self._peak = self._peak, PeakMemory()
        return peak

    def _sample_until_stopped(self) -> None:
        interval = 0.0
        while not self._stop_event.wait(interval):
            start = time.thread_time()
            self._sample_memory()
            interval = max(0.05, 40 * (time.thread_time() - start))  # limits sampling to 2.5% of a core

    def _sample_memory(self) -> None:
        samples = []
        with suppress(psutil.Error):
            for process in [self._root, *self._root.children(recursive=True)]:
                with suppress(psutil.Error):
                    samples.append(process.memory_full_info())
        self._peak = PeakMemory(
            max(self._peak.total_bytes, sum(sample.pss for sample in samples)),
            max(self._peak.unmapped_bytes, sum(sample.rss - sample.shared for sample in samples)),
        )


def time_call[Result](function: Callable[[], Result], repeat_count: int = 1) -> tuple[Result, float]:
    """Return the result of `function`, and the minimum seconds over `repeat_count` calls."""
    durations = []
    for _ in range(repeat_count):
        start = time.perf_counter()
        result = function()
        durations.append(time.perf_counter() - start)
    return result, min(durations)


def time_in_new_process[Result](
    function: Callable[..., Result], *arguments: object
) -> tuple[Result, float, PeakMemory]:
    """Return the result, seconds and peak memory of `function(*arguments)`, with no module yet loaded."""
    with (
        loky.ProcessPoolExecutor(1) as executor,
        MemoryMonitor(executor.submit(os.getpid).result()) as monitor,
    ):
        result, seconds = executor.submit(_time_and_stop_workers, partial(function, *arguments)).result()
        return result, seconds, monitor.take_peak()


def _time_and_stop_workers[Result](function: Callable[[], Result]) -> tuple[Result, float]:
    try:
        return time_call(function)
    finally:
        loky.get_reusable_executor(reuse=True).shutdown()  # otherwise exit blocks on the idle workers


def time_command(*arguments: object, **environment: str) -> tuple[float, PeakMemory]:
    """Return the seconds and peak memory of `graphwsd ARGUMENTS`, discarding its output."""
    command = [sys.executable, "-P", "-m", "graphwsd", *arguments]
    environment = {"PYTHONPATH": str(Path(__file__).parents[1])} | environment
    (_, peak), seconds = time_call(lambda: _run_process(command, subprocess.DEVNULL, environment))
    return seconds, peak


def time_script(
    python: str, script: Path, function: str, *arguments: object, **environment: str
) -> tuple[Any, float, PeakMemory]:
    """Run `script FUNCTION ARGUMENTS`, which prints [result, seconds] as JSON. Add the peak memory."""
    output, peak = _run_process([python, "-P", script, function, *arguments], subprocess.PIPE, environment)
    return *json.loads(output), peak


def time_gensim_peer(function: str, *arguments: object) -> tuple[Any, float, PeakMemory]:
    python = os.environ.get("GENSIM_PYTHON") or sys.exit("GENSIM_PYTHON is not set. See docs/speed.md.")
    return time_script(python, Path(__file__).parent / "speed/gensim_peers.py", function, *arguments)


def _run_process(command: list[object], stdout: int, environment: dict[str, str]) -> tuple[bytes, PeakMemory]:
    with (
        subprocess.Popen([*map(str, command)], stdout=stdout, env=os.environ | environment) as process,
        MemoryMonitor(process.pid) as monitor,
    ):
        output, _ = process.communicate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return output, monitor.take_peak()
