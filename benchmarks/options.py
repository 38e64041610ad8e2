"""The command line of `python -m benchmarks`, and the options that it passes to each topic."""

import argparse
from dataclasses import dataclass
from pathlib import Path

DEFAULT_DATASETS = ["coarsewsd20-train", "senseval4", "semeval2010-test", "semcor-wsi-dev", "pseudowords"]


@dataclass(frozen=True)
class Options:
    """`build_parser` describes each field."""

    data_directory: Path
    work_directory: Path
    baseline_directory: Path | None
    part_count: int | None
    copy_count: int
    seeds: list[int]
    datasets: list[str]
    neural_model: str | None

    @property
    def all_parts(self) -> list[Path]:
        return sorted((self.data_directory / "enwiki").glob("*.jsonl.gz"))

    @property
    def parts(self) -> list[Path]:
        """`part_count` evenly spaced files of Wikipedia, whose articles are in alphabetical order."""
        paths = self.all_parts
        count = min(self.part_count or len(paths), len(paths))
        return [paths[index * len(paths) // count] for index in range(count)]

    def scale_size(self, full_size: int) -> int:
        """Return `full_size` times the fraction of Wikipedia's files in use."""
        return full_size * len(self.parts) // max(1, len(self.all_parts)) or full_size


def parse_directory(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"must be an existing directory, got {text!r}")
    return Path(text).resolve()


def parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be an integer >= 1, got {text!r}")
    return int(text)


def build_parser(groups: dict[str, list[str]]) -> argparse.ArgumentParser:
    """Return a parser whose TOPIC is a key of `groups`, or one of the topics listed under it."""
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Run each topic in a new process, and print Markdown tables."
    )
    add = parser.add_argument
    add("data_directory", type=parse_directory, metavar="DATA", help="holds enwiki/, wsi/ and the other data")
    add(
        "topics",
        nargs="*",
        metavar="TOPIC",
        choices=[name for group, topics in groups.items() for name in (group, *topics)],
        help="; ".join(f"{group}, or any of: {', '.join(topics)}" for group, topics in groups.items())
        + " (default: both groups)",
    )
    add("--work", dest="work_directory", type=Path, metavar="DIRECTORY", help="keeps corpora between runs")
    add(
        "--baseline",
        dest="baseline_directory",
        type=parse_directory,
        metavar="DIRECTORY",
        help="a checkout of an earlier release, for the topic baseline, which is then the default topic",
    )
    add(
        "--parts",
        dest="part_count",
        type=parse_count,
        metavar="N",
        help="use N files of enwiki/, and reduce word lists and generated inputs in proportion",
    )
    add(
        "--copies",
        dest="copy_count",
        type=parse_count,
        default=1,
        metavar="N",
        help="in the topic growth, also measure N copies of Wikipedia",
    )
    add("--seeds", nargs="+", type=int, default=[0, 1, 2], metavar="SEED", help="default: 0 1 2")
    add(
        "--datasets",
        nargs="+",
        default=DEFAULT_DATASETS,
        metavar="NAME",
        help=f"files of wsi/ without their extension, or pseudowords (default: {' '.join(DEFAULT_DATASETS)})",
    )
    add(
        "--neural",
        dest="neural_model",
        nargs="?",
        const="google-bert/bert-base-uncased",
        metavar="MODEL",
        help="use a transformer in the topics senses and baseline (default MODEL: %(const)s)",
    )
    return parser
