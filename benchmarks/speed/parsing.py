"""Parsing against spaCy's stock pipeline, and the thesaurus and the committees against the parsing."""

from pathlib import Path

import loky
import numpy as np

import graphwsd as gw
from benchmarks.data import PIPELINE, copy_without_models, ensure_corpus, read_paragraphs
from benchmarks.measurement import time_call, time_in_new_process
from benchmarks.options import Options
from benchmarks.tables import print_timing

PARAGRAPH_COUNT = 15_000  # over a million words, so that loading is a small part of either time


def parse_with_spacy(texts: list[str], process_count: int) -> list:
    import spacy

    return list(spacy.load(PIPELINE).pipe(texts, n_process=process_count))


def compute_agreement(corpus: gw.Corpus, docs: list) -> float:
    """Return the share of spaCy's tokens with the same lemma, part of speech and head in `corpus`."""
    expected = {
        (index, token.idx): (gw.corpus.fold(token.lemma_), token.pos_, token.head.idx)
        for index, doc in enumerate(docs)
        for token in doc
        if not token.is_space
    }
    tokens, positions = corpus.tokens, np.arange(corpus.n_tokens)
    offsets = tokens.compute_document_offsets(positions)
    keys = zip(tokens.locate_documents(positions).tolist(), offsets.tolist(), strict=True)
    lemmas, tags = (
        [tokens.strings[code] for code in tokens.get_field(name, positions)] for name in ("lemma", "pos")
    )
    actual = zip(lemmas, tags, offsets[positions + tokens.heads].tolist(), strict=True)
    return sum(expected.get(key) == row for key, row in zip(keys, actual, strict=True)) / len(expected)


def compare_parsing(texts: list[str], process_count: int) -> float:
    """Report both parsers, loading included, and return our seconds for each token."""
    corpus, seconds = time_call(lambda: gw.Corpus.from_texts(texts, pipeline=PIPELINE, n_jobs=process_count))
    docs, peer_seconds = time_call(lambda: parse_with_spacy(texts, process_count))
    job = f"Parse {sum(len(text.split()) for text in texts):,} words, n_jobs={process_count}"
    note = f"{compute_agreement(corpus, docs):.4%} of lemmas, tags and heads the same"
    print_timing(job, seconds, "spaCy nlp.pipe", peer_seconds, note)
    return seconds / corpus.n_tokens


def build_thesaurus(corpus_path: Path) -> None:
    gw.similarity.Thesaurus.build(gw.Corpus.load(corpus_path))


def build_committees(corpus_path: Path) -> None:
    gw.methods.Committee().committees(gw.Corpus.load(corpus_path))


def run_benchmark(options: Options) -> None:
    corpus_path = ensure_corpus(options, parsed=True)
    texts = read_paragraphs(options, options.scale_size(PARAGRAPH_COUNT))
    seconds_per_token = min(compare_parsing(texts, count) for count in sorted({1, loky.cpu_count()}))
    parse_seconds = seconds_per_token * gw.Corpus.load(corpus_path).n_tokens
    with copy_without_models(corpus_path) as path:
        for job, build_model in {
            "The thesaurus": build_thesaurus,
            "The committees": build_committees,
        }.items():
            _, seconds, peak = time_in_new_process(build_model, path)
            print_timing(
                job, seconds, note=f"{seconds / parse_seconds:.1%} of parsing at the rate above; peak {peak}"
            )
