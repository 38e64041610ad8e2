"""Lee's (1999) study: which measure's neighbours best tell an unseen verb-object pair from a decoy."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
lazy import pandas as pd

from graphwsd.arrays.top_k import largest_per_row
from graphwsd.corpus import Corpus
from graphwsd.counts import WordContexts, weigh
from graphwsd.counts.word_contexts import PARTS_OF_SPEECH
from graphwsd.errors import InputError
from graphwsd.similarity import MEASURES
from graphwsd.similarity.inverted_index import RowIndex
from graphwsd.validation import check_choice, check_integer

TEST_SHARE = 0.2
MAX_DECOY_RANK_DISTANCE = 10  # from the true verb, in order of frequency


def pseudo_disambiguation(
    corpus: Corpus,
    measures: str | Iterable[str] = tuple(MEASURES),
    neighbors: int | Iterable[int] = (10, 50, 100, 200),
    *,
    n_nouns: int = 1000,
    random_state: int = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Compare similarity measures by how well a noun's neighbours tell an unseen verb from a decoy.

    Each neighbour votes for the verb that it is more often the object of. A tie is half an error.

    Args:
        corpus: A parsed corpus.
        measures: Names of similarity measures.
        neighbors: The numbers of voting neighbours.
        n_nouns: How many of the most frequent object nouns to use.
        random_state: The seed of the test set and the decoys.
        n_jobs: Worker processes; -1 for all cores.

    Returns:
        Error rates (chance is 0.5), with a row for each measure, best first, and a column for each of
        `neighbors`. `attrs["n_pairs"]` is the number of test pairs.
    """
    corpus.require("dependencies", "Lee's study")
    measures = [measures] if isinstance(measures, str) else list(measures)
    sizes = list(neighbors) if isinstance(neighbors, Iterable) else [neighbors]
    if not measures or not sizes:
        raise InputError("measures and neighbors must not be empty.")
    for measure in measures:
        check_choice("measure", measure, MEASURES)
    for size in sizes:
        check_integer("neighbors", size)
    check_integer("n_nouns", n_nouns, 2)

    random = np.random.default_rng(random_state)
    counts = _count_verb_objects(WordContexts.of(corpus, n_jobs=n_jobs), n_nouns)
    training = random.binomial(counts, 1 - TEST_SHARE)
    cases = sample_test_cases(counts, training, random)
    if len(counts) < 2 or not cases.size:
        raise InputError("The corpus has too few verb-object pairs for a test set. Pass more parsed text.")
    rates = {measure: compute_error_rates(training, cases, measure, sizes) for measure in measures}
    table = pd.DataFrame.from_dict(rates, "index", columns=sizes).rename_axis(index="measure", columns="k")
    table = table.loc[table.mean(axis=1).sort_values(kind="stable").index]
    table.attrs["n_pairs"] = cases.shape[1]
    return table


def sample_test_cases(counts: np.ndarray, training: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return three rows: a noun, a verb seen with it only outside `training`, and an unseen decoy."""
    frequencies = training.sum(axis=0)
    by_frequency = np.lexsort((random.random(len(frequencies)), frequencies))
    ranks = np.argsort(by_frequency)
    nouns, verbs = np.nonzero((counts > 0) & (training == 0) & (frequencies > 0))
    decoys = np.full(len(nouns), -1)
    directions = random.choice([-1, 1], len(nouns))  # or the decoy would always be the rarer
    for step in np.outer(np.arange(1, MAX_DECOY_RANK_DISTANCE + 1), [1, -1]).ravel():
        others = by_frequency[(ranks[verbs] + directions * step).clip(0, len(ranks) - 1)]
        decoys = np.where((decoys < 0) & (counts[nouns, others] == 0), others, decoys)
    return np.array([nouns, verbs, decoys])[:, decoys >= 0]


def compute_error_rates(
    training: np.ndarray, cases: np.ndarray, measure: str, sizes: list[int]
) -> list[float]:
    """Return, for each neighbour count in `sizes`, the share of `cases` in which the decoy wins."""
    shares = training / training.sum(axis=1, keepdims=True).clip(1)
    rows = weigh(sparse.csr_array(training), "pmi") if measure == "lin" else sparse.csr_array(shares)
    similarities = RowIndex(rows, measure).scores(rows) * (-1 if MEASURES[measure].is_distance else 1)
    np.fill_diagonal(similarities, -np.inf)
    nearest, _ = largest_per_row(similarities, min(max(sizes), len(training) - 1))
    nouns, verbs, decoys = cases
    votes, errors = np.zeros(len(nouns)), []
    for voters in nearest.T:
        votes += np.sign(training[voters[nouns], verbs] - training[voters[nouns], decoys])
        errors.append(float(np.mean(1 - np.sign(votes)) / 2))
    return [errors[min(size, len(errors)) - 1] for size in sizes]


def _count_verb_objects(contexts: WordContexts, n_nouns: int) -> np.ndarray:
    is_object = contexts.keys // len(contexts.vocabulary) == contexts.relations.index("obj-of")
    counts = contexts.counts[contexts.parts == PARTS_OF_SPEECH.index("n")][:, is_object]
    totals = counts.sum(axis=1)
    most_frequent = np.argsort(-totals, kind="stable")[: min(n_nouns, np.count_nonzero(totals))]
    return counts[most_frequent].toarray().astype(np.int32)
