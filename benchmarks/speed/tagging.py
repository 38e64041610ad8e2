"""Tagging every known word of a text, against spaCy's blank tokenizer alone. Both start with no cache."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import graphwsd as gw
from benchmarks.data import (
    ensure_vocabulary_inventory,
    read_articles,
)
from benchmarks.measurement import time_call, time_command, time_in_new_process
from benchmarks.options import Options
from benchmarks.tables import print_timing

PEER = "spaCy's blank tokenizer alone"
STREAMED_PART_COUNT = 4
SENTENCE = "We fished from the muddy bank of the river in the early spring, near the old city."


def run_benchmark(options: Options) -> None:
    inventory_path, first_part, streamed_parts = (
        ensure_vocabulary_inventory(options),
        options.parts[:1],
        options.parts[:STREAMED_PART_COUNT],
    )
    time_command("tag", inventory_path, "--text", SENTENCE)  # compiles the kernels
    compare_tagging(
        "inventory.tag, one long text, one core",
        tag_long_text,
        inventory_path,
        first_part,
        time_tokenizer(first_part),
    )
    peer_seconds = time_tokenizer(streamed_parts)
    for n_jobs in (1, -1):
        compare_tagging(
            f"inventory.tag_all, n_jobs={n_jobs}",
            partial(tag_stream, n_jobs),
            inventory_path,
            streamed_parts,
            peer_seconds,
        )
    for flags in ([], ["--json"]):
        seconds, peak = time_command("tag", inventory_path, *streamed_parts, *flags)
        job = f"`{' '.join(['graphwsd tag', *flags])}`, the same text, start and loading included"
        print_timing(
            job, seconds, PEER, peer_seconds, f"{seconds / peer_seconds:.2f} times its time; peak {peak}"
        )
    inventory = gw.Inventory.load(inventory_path)
    tags, seconds = time_call(lambda: inventory.tag(SENTENCE), repeat_count=200)
    print_timing(
        f"inventory.tag, one sentence with {len(tags)} tags", seconds, note=f"{len(inventory):,} known words"
    )


def compare_tagging(
    job: str, tag: Callable, inventory_path: Path, paths: list[Path], peer_seconds: float
) -> None:
    (tag_count, seconds), _, peak = time_in_new_process(load_and_tag, tag, inventory_path, paths)
    note = f"{seconds / peer_seconds:.2f} times its time; peak {peak}"
    print_timing(f"{job}: {tag_count:,} tags", seconds, PEER, peer_seconds, note)


def load_and_tag(tag: Callable, inventory_path: Path, paths: list[Path]) -> tuple[int, float]:
    inventory, texts = gw.Inventory.load(inventory_path), list(read_articles(paths))
    inventory.tag(SENTENCE)
    return time_call(lambda: tag(inventory, texts))


def tag_long_text(inventory: gw.Inventory, texts: list[str]) -> int:
    return len(inventory.tag("\n".join(texts)))


def tag_stream(n_jobs: int, inventory: gw.Inventory, texts: list[str]) -> int:
    return sum(map(len, inventory.tag_all(texts, n_jobs=n_jobs)))


def time_tokenizer(paths: list[Path]) -> float:
    """Return the tokenizer's seconds on paragraphs, which is faster than on articles."""
    import spacy

    tokenizer = spacy.blank("en").tokenizer
    paragraphs = [line for text in read_articles(paths) for line in text.splitlines()]
    return time_call(lambda: sum(len(tokenizer(paragraph)) for paragraph in paragraphs))[1]
