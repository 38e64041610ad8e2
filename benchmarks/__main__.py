"""Run benchmark topics. A topic is a module of `speed` or `quality` that defines `run_benchmark(options)`."""

import pickle
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.measurement import MemoryMonitor
from benchmarks.options import Options, build_parser
from benchmarks.tables import TIMING_COLUMNS, TIMING_PREFIX, print_header

PACKAGE = Path(__file__).resolve().parent
FIRST_TOPIC = "vocabulary"  # saves the inventory that later topics would otherwise induce
TOPIC_PROGRAM = """
import importlib, pickle, sys
importlib.import_module(sys.argv[1]).run_benchmark(pickle.loads(bytes.fromhex(sys.argv[2])))
"""


def main() -> int:
    groups = {group: list_topics(group) for group in ("speed", "quality")}
    parser = build_parser(groups)
    arguments = vars(parser.parse_intermixed_args())
    requested, options = arguments.pop("topics"), Options(**arguments)
    modules = {topic: f"benchmarks.{group}.{topic}" for group, topics in groups.items() for topic in topics}
    if options.baseline_directory is None:
        if "baseline" in requested:
            parser.error("the topic baseline requires --baseline DIRECTORY")
        groups["speed"].remove("baseline")
    elif not (options.baseline_directory / "graphwsd/__init__.py").is_file():
        parser.error(f"--baseline must be a checkout of graphwsd, got {options.baseline_directory}")
    requested = requested or (["baseline"] if options.baseline_directory else list(groups))
    topics = dict.fromkeys(topic for name in requested for topic in groups.get(name, [name]))

    with tempfile.TemporaryDirectory() as temporary_directory:
        # Each selection of files has its own saved corpora.
        directory = Path(options.work_directory or temporary_directory) / f"{len(options.parts)}-parts"
        directory.mkdir(parents=True, exist_ok=True)
        options = replace(options, work_directory=directory.resolve())
        failed_topics = [topic for topic in topics if run_topic(modules[topic], options)]
    if failed_topics:
        print(f"Failed: {', '.join(failed_topics)}", file=sys.stderr)
    return bool(failed_topics)


def list_topics(group: str) -> list[str]:
    paths = (PACKAGE / group).glob("*.py")
    topics = [path.stem for path in paths if "\ndef run_benchmark(" in path.read_text("utf-8")]
    return sorted(topics, key=lambda topic: (topic != FIRST_TOPIC, topic))


def run_topic(module: str, options: Options) -> int:
    """Print the output of `module`, adding peak memory to its timing rows, and return its exit status."""
    print(f"\n## {module.rpartition('.')[2]}", flush=True)
    command = [sys.executable, "-uc", TOPIC_PROGRAM, module, pickle.dumps(options).hex()]
    is_in_table = False
    with (
        subprocess.Popen(command, cwd=PACKAGE.parent, stdout=subprocess.PIPE, text=True) as process,
        MemoryMonitor(process.pid) as monitor,
    ):
        for line in process.stdout:
            was_in_table, is_in_table = is_in_table, line.startswith(TIMING_PREFIX)
            if is_in_table and not was_in_table:
                print_header(*TIMING_COLUMNS, "Peak memory since the previous row, peers included")
            suffix = f" {monitor.take_peak()} |" if is_in_table else ""
            print(line.removeprefix(TIMING_PREFIX).rstrip("\n") + suffix, flush=True)
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
