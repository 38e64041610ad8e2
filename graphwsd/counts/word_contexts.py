"""The word-by-context count matrix of the thesaurus and the committees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from graphwsd.arrays.sparse import compute_entry_rows, replace_with_positive
from graphwsd.corpus import Corpus, Occurrences, Tokens
from graphwsd.corpus.targets import POS_TAGS
from graphwsd.counts.cooccurrence import Neighborhood, count_neighbors
from graphwsd.counts.dependencies import Triples, count_triples, get_relation_names, usage_triples
from graphwsd.counts.vocabulary import Vocabulary
from graphwsd.counts.weighting import compute_pmi
from graphwsd.errors import InputError
from graphwsd.fileio.storage import Arrays, pack_json, sparse_from_arrays, sparse_to_arrays, unpack_json
from graphwsd.validation import check_choice

SOURCES = ("dependency", "window")
PARTS_OF_SPEECH = "nvar"
WINDOW_RELATIONS = ["second-left", "left", "right", "second-right"]
_WINDOW_RELATION_INDICES = np.array([0, 1, 0, 2, 3], np.int32)  # for the distances -2 to 2

# The minimum count of a word or a context rises by 1 per this many tokens, up to the limit.
TOKENS_PER_WORD_USAGE, MAX_WORD_USAGES = 100_000, 20
TOKENS_PER_CONTEXT_USAGE, MAX_CONTEXT_USAGES = 200_000, 2


@dataclass(frozen=True, eq=False, repr=False)
class WordContexts:
    """A row for each content word in each part of speech, and a column for each (relation, other word).

    Rows are sorted by part of speech, then by descending frequency. Window contexts have no part of speech.
    """

    source: str
    vocabulary: Vocabulary
    counts: sparse.csr_array
    terms: np.ndarray  # each row's index in the vocabulary
    parts: np.ndarray  # each row's index in PARTS_OF_SPEECH, or -1
    relations: list[str]
    keys: np.ndarray  # for each column, ascending: relation × the size of the vocabulary + other word

    @classmethod
    def of(cls, corpus: Corpus, source: str = "dependency", *, n_jobs: int = -1) -> WordContexts:
        """Return the cached counts of `corpus` for `source` "dependency" or "window", by `n_jobs` workers."""
        check_choice("contexts", source, SOURCES)
        if source == "dependency":
            corpus.require("dependencies", "Counting dependency contexts")
        vocabulary = Vocabulary.of(corpus)

        def load(arrays: Arrays) -> WordContexts:
            rest = arrays["terms"], arrays["parts"], unpack_json(arrays["relations"]), arrays["keys"]
            return cls(source, vocabulary, sparse_from_arrays(arrays), *rest)

        return corpus.store.get(
            ("word-contexts", source), lambda: _count_contexts(corpus, source, n_jobs), load
        )

    @cached_property
    def words(self) -> list[str]:
        return [self.vocabulary.words[term] for term in self.terms]

    @cached_property
    def column_totals(self) -> np.ndarray:
        return self.counts.sum(axis=0, dtype=float)

    def context(self, column: int) -> tuple[str, str]:
        """Return the relation and the other word of `column`."""
        relation, term = divmod(int(self.keys[column]), len(self.vocabulary))
        return self.relations[relation], self.vocabulary.words[term]

    def of_usages(self, occurrences: Occurrences) -> sparse.csr_array:
        """Return a row of counts per usage. `occurrences` may be from any text annotated like the corpus."""
        if self.source == "window":
            usages, others, distances = occurrences.context(2, sentence=True)
            relations = _WINDOW_RELATION_INDICES[distances + 2]
        else:
            usages, extracted = usage_triples(occurrences)
            indices = np.array([self._relation_indices.get(name, -1) for name in extracted.names])
            relations, others = indices[extracted.relations], extracted.others
        keys = _encode_keys(
            relations, self.vocabulary.get_token_rows(occurrences.tokens, others), self.vocabulary
        )
        columns = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        known = self.keys[columns] == keys
        entries = np.ones(known.sum(), np.float32), (usages[known], columns[known])
        return sparse.csr_array(entries, (len(occurrences), len(self.keys)))

    def pooled(self, occurrences: Occurrences) -> sparse.csr_array:
        """Return one row with the summed counts of `occurrences`."""
        pooled = sparse.csr_array(np.ones((1, len(occurrences)), np.float32)) @ self.of_usages(occurrences)
        pooled.sort_indices()
        return pooled

    def compute_information(self, counts: sparse.csr_array, shift: float = 0) -> sparse.csr_array:
        """Return Lin's (1998) PMI within each relation, minus `shift`. `counts` needs sorted indices."""
        rows, relations = compute_entry_rows(counts).astype(np.int64), self._column_relations[counts.indices]
        runs = np.cumsum(np.diff(rows * len(self.relations) + relations, prepend=-1) != 0) - 1
        word_totals = np.bincount(runs, counts.data)[runs]
        totals = word_totals, self.column_totals[counts.indices], self._relation_totals[relations]
        return replace_with_positive(counts, compute_pmi(counts.data, *totals) - shift)

    @cached_property
    def _column_relations(self) -> np.ndarray:
        return self.keys // len(self.vocabulary)

    @cached_property
    def _relation_totals(self) -> np.ndarray:
        return np.bincount(self._column_relations, self.column_totals)

    @cached_property
    def _relation_indices(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.relations)}


def _encode_keys(relations: np.ndarray, terms: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    return np.where((terms >= 0) & (relations >= 0), relations.astype(np.int64) * len(vocabulary) + terms, -1)


def _count_contexts(corpus: Corpus, source: str, n_jobs: int) -> Arrays:
    vocabulary = Vocabulary.of(corpus)
    counts, usages, relations = (_count_in_windows if source == "window" else _count_in_triples)(
        corpus, n_jobs
    )
    parts, terms = np.divmod(np.arange(len(usages)), len(vocabulary))
    required = min(1 + corpus.n_tokens // TOKENS_PER_WORD_USAGE, MAX_WORD_USAGES)
    rows = np.flatnonzero((usages >= required) & vocabulary.is_content[terms] & (np.diff(counts.indptr) > 0))
    rows = rows[np.lexsort((-usages[rows], parts[rows]))]
    counts = counts[rows]
    keys, columns = np.unique(counts.indices, return_inverse=True)
    required = min(1 + corpus.n_tokens // TOKENS_PER_CONTEXT_USAGE, MAX_CONTEXT_USAGES)
    frequent_columns = np.flatnonzero(np.bincount(columns, counts.data) >= required)
    if not len(frequent_columns):
        raise InputError("corpus has no content word with a context to compare. Use more text.")
    entries = counts.data, columns.astype(np.int32), counts.indptr.astype(np.int32)
    return sparse_to_arrays(sparse.csr_array(entries, (len(rows), len(keys)))[:, frequent_columns]) | {
        "terms": terms[rows],
        "parts": parts[rows] - (len(usages) == len(vocabulary)),
        "relations": pack_json(relations),
        "keys": keys[frequent_columns].astype(np.int64),
    }


def _count_in_windows(corpus: Corpus, n_jobs: int) -> tuple[sparse.csr_array, np.ndarray, list[str]]:
    vocabulary = Vocabulary.of(corpus)
    neighborhood = Neighborhood(np.arange(len(vocabulary)), _WINDOW_RELATION_INDICES * len(vocabulary))
    counts = count_neighbors(corpus, vocabulary.is_content, neighborhood, n_jobs)
    return counts, vocabulary.counts, WINDOW_RELATIONS


def _count_in_triples(corpus: Corpus, n_jobs: int) -> tuple[sparse.csr_array, np.ndarray, list[str]]:
    vocabulary, tokens = Vocabulary.of(corpus), corpus.tokens
    terms, relations = vocabulary.get_type_rows(tokens), get_relation_names(tokens)
    rows = _encode_keys(get_type_pos_indices(tokens), terms, vocabulary)
    shape = len(PARTS_OF_SPEECH) * len(vocabulary), len(relations) * len(vocabulary)

    def get_cells(extracted: Triples) -> tuple[np.ndarray, np.ndarray]:
        others = terms[tokens.token_types[extracted.others]]
        return rows[tokens.token_types[extracted.positions]], _encode_keys(
            extracted.relations, others, vocabulary
        )

    usages = np.bincount(rows + 1, corpus.index.type_counts, shape[0] + 1)[1:]
    return count_triples(tokens, get_cells, shape, n_jobs), usages, relations


def get_type_pos_indices(tokens: Tokens) -> np.ndarray:
    """Return each type's index in `PARTS_OF_SPEECH`, or -1. Without tags, all words count as nouns."""
    parts = np.full(len(tokens.strings), -1 if tokens.has_pos else 0)
    for number, part in enumerate(PARTS_OF_SPEECH):
        parts[[tokens.string_ids[tag] for tag in POS_TAGS[part] if tag in tokens.string_ids]] = number
    return parts[tokens.types["pos"]]
