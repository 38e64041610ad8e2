"""The time that the spaCy component adds to en_core_web_sm."""

import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Any

import spacy

import graphwsd as gw
from benchmarks.data import PIPELINE, read_articles
from benchmarks.options import Options
from benchmarks.tables import print_timing

WORDS = "bank line plant state form field order power play run point system force work time".split()  # noqa: SIM905
INTERFACES: dict[str, Callable[[Any, Sequence[Any]], list[Any]]] = {
    "nlp(text)": lambda step, items: list(map(step, items)),
    "nlp.pipe": lambda step, items: list(step.pipe(items)),
}


def run_benchmark(options: Options) -> None:
    paragraphs = [line for text in read_articles(options.parts[:1]) for line in text.splitlines() if line][
        ::8
    ]
    inventories = {
        "unparsed": gw.induce(gw.Corpus.read(options.parts[0]), WORDS),
        "parsed": gw.induce(gw.Corpus.from_texts(paragraphs, pipeline=PIPELINE), WORDS),
    }
    usages = [usage for entry in inventories["unparsed"].values() for usage in entry[0].usages[:14]]
    inputs = {
        "paragraphs": paragraphs[:150],
        "sentences that all have a target": [usage.text for usage in usages],
    }
    nlp = spacy.load(PIPELINE)
    for source, inventory in inventories.items():
        with tempfile.TemporaryDirectory() as directory:
            inventory.save(directory)
            component = nlp.create_pipe("graphwsd", config={"path": directory})
            for name, texts in inputs.items():
                measure_overhead(f"{name}, senses from {source} text", nlp, component, texts)


def measure_overhead(case: str, nlp: Any, component: Any, texts: Sequence[str]) -> None:
    for name, apply in INTERFACES.items():
        apply(component, apply(nlp, texts[:20]))  # loads the kernels and the lemmatiser
        start = time.process_time()
        docs = apply(nlp, texts)
        pipeline_seconds = time.process_time() - start
        apply(component, docs)
        seconds = time.process_time() - start - pipeline_seconds
        note = f"adds {seconds / pipeline_seconds:.0%} to {pipeline_seconds:.2f} s of CPU"
        print_timing(f"Component in {name}: {case}", seconds, note=note)
