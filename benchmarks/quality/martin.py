"""Martin's experiments (2018), repeated on Wikipedia."""

from functools import partial
from itertools import product

import numpy as np

import graphwsd as gw
from benchmarks.data import (
    load_wikipedia,
    read_wsi_dataset,
)
from benchmarks.measurement import time_call
from benchmarks.options import Options
from benchmarks.tables import print_timing
from graphwsd.lsa import LsaSpace, summarize_importance
from graphwsd.methods import Context, Synclustering
from graphwsd.senses import context_comparison, synonym_replacement

STUDIED_LENGTHS = [(2, 19), (10, 32)]  # of Martin's graded texts, and of the news
LENGTH_RANGES = [(2, 4), (5, 9), (10, 19), (20, 32)]
WORDS = ["bank", "sentence", "raise"]


def run_benchmark(options: Options) -> None:
    corpus = load_wikipedia(options)
    space = LsaSpace.fit(corpus)
    measure_importance(corpus, space)
    print_synclusters(corpus)
    compare_taggers(corpus, space, read_wsi_dataset(options, "senseval4"))


def measure_importance(corpus: gw.Corpus, space: LsaSpace) -> None:
    tables = []
    for lengths in STUDIED_LENGTHS:
        summary, seconds = time_call(partial(summarize_importance, corpus, space, lengths=lengths))
        words, by_length = summary.by_word, summary.by_length
        with_vector = words[[word in space for word in words.index]]
        with_important = np.average(by_length["share_with_important"], weights=by_length["n_sentences"])
        note = (
            f"{words['count'].sum():,} values; ever important: {summary.share_ever_important:.1%} of "
            f"{len(words):,} lemmas, {(with_vector['n_important'] > 0).mean():.1%} of those with a vector; "
            f"sentences with an important word: {with_important:.1%}"
        )
        print_timing(f"Importance in sentences of {lengths[0]} to {lengths[1]} words", seconds, note=note)
        tables.append(by_length)
    by_length = tables[0].combine_first(tables[1])
    for min_length, max_length in LENGTH_RANGES:
        rows = by_length.loc[min_length:max_length]
        with_important = np.average(rows["share_with_important"], weights=rows["n_sentences"])
        share = rows["n_important"].sum() / rows["count"].sum()
        print(
            f"  {min_length}-{max_length} words: {share:.1%} important, in {with_important:.1%} of sentences"
        )


def print_synclusters(corpus: gw.Corpus) -> None:
    for neighbors, word in product([100, None], WORDS):
        candidates, seconds = time_call(partial(Synclustering(neighbors=neighbors).candidates, corpus, word))
        clusters = candidates.to_frame().query("kept").itertuples()
        note = ", ".join(f"{row.descriptor} ({row.size}, {row.cosine:.2f})" for row in clusters)
        print_timing(f"Synclusters of {word}, neighbors={neighbors}", seconds, note=note)


def compare_taggers(corpus: gw.Corpus, space: LsaSpace, senseval: gw.evaluation.Dataset) -> None:
    """Map each cluster to a gold sense on four fifths of the usages, and format_scores it on the rest."""
    usages = [usage for usage in senseval.usages if usage.lemma == "line"]
    gold = {"line.n": senseval.gold["line.n"]}

    def format_scores(senses: list[str | None]) -> str:
        system = {"line.n": {usage.id: sense for usage, sense in zip(usages, senses, strict=True)}}
        row = gw.evaluation.score_lemmas(gold, system).iloc[0]
        return f"accuracy {row['supervised_recall']:.1%}, ARI {row['ari']:.2f}, {row['n_senses']:.0f} senses"

    print(f"  one sense for all {len(usages):,} usages of line: {format_scores(['line'] * len(usages))}")
    inventories = {
        "Wikipedia's synclusters": gw.induce(corpus, "line", "synclustering"),
        "the usages' synclusters": gw.induce(corpus, usages=usages, method="synclustering"),
        "six context clusters": gw.induce(corpus, usages=usages, method=Context(n_senses=6)),
    }
    for source, inventory in inventories.items():
        for tagger in (context_comparison, synonym_replacement):
            tags, seconds = time_call(partial(tagger, inventory, usages, space, abstain=False))
            print_timing(
                f"line by {tagger.__name__}, {source}",
                seconds,
                note=format_scores([tag.sense for tag in tags]),
            )
