"""The thesaurus against people's ratings, the measures in Lee's study, and the committees against WordNet."""

import graphwsd as gw
from benchmarks.data import list_frequent_words, load_wikipedia
from benchmarks.options import Options
from benchmarks.tables import print_header, print_row
from graphwsd.evaluation import WordNet, map_to_synsets, pseudo_disambiguation, rank_correlation
from graphwsd.methods import Committee
from graphwsd.similarity import Thesaurus

RATED_SETS = ("simlex999", "wordsim353-sim", "men", "rg65")
THESAURI = {
    "Lin (default)": {},
    "Lin, `shift=0`": {"shift": 0},
    "Cosine": {"measure": "cosine"},
    "Lin on windows": {"contexts": "window"},
}
NOUN_COUNT, NOUN_STEP = 2000, 8


def print_correlations(corpus: gw.Corpus, options: Options) -> None:
    print_header("Spearman (coverage)", *RATED_SETS)
    for name, settings in THESAURI.items():
        thesaurus = Thesaurus.build(corpus, **settings)
        results = (
            rank_correlation(thesaurus, options.data_directory / "similarity" / f"{pairs}.tsv")
            for pairs in RATED_SETS
        )
        print_row(name, *(f"{result.spearman:.3f} ({result.coverage:.0%})" for result in results))


def print_pseudo_disambiguation(corpus: gw.Corpus) -> None:
    table = pseudo_disambiguation(corpus)
    print_header(f"Error on {table.attrs['n_pairs']:,} pairs", *(f"k = {k}" for k in table.columns))
    for measure, errors in table.iterrows():
        print_row(measure, *(f"{error:.3f}" for error in errors))


def print_precision(corpus: gw.Corpus) -> None:
    candidates = [f"{word}.n" for word in list_frequent_words(corpus, 5 * NOUN_COUNT)]
    nouns, wordnet = (
        sorted(candidates, key=corpus.count, reverse=True)[:NOUN_COUNT:NOUN_STEP],
        WordNet(corpus),
    )
    print_header(
        "Committees against WordNet", "Nouns", "Senses a noun", "Precision", "Counting a synset once"
    )
    for method in (Committee(), Committee(merge=None), Committee(floor=0.18, merge=None)):
        inventory = gw.induce(corpus, nouns, method)
        # Exclude the fallback sense of a word that joins no committee.
        entries = {noun: senses for noun, senses in inventory.items() if "no clusters" not in senses.note}
        mapping = map_to_synsets(entries, wordnet)
        noun_count = len(entries) - len(mapping.unknown_words)
        scores = len(mapping.to_frame()) / noun_count, mapping.precision, mapping.distinct_precision
        print_row(
            f"`floor={method.floor}, merge={method.merge}`", noun_count, *(f"{score:.2f}" for score in scores)
        )


def run_benchmark(options: Options) -> None:
    corpus = load_wikipedia(options, parsed=True)
    print_correlations(corpus, options)
    print_pseudo_disambiguation(corpus)
    print_precision(corpus)
