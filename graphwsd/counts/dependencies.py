"""Extraction and counting of dependency triples, in both directions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

from graphwsd.arrays.ragged import concatenate_ranges
from graphwsd.corpus import Corpus, Occurrences, Tokens
from graphwsd.counts.relations import COORDINATION, FIRST_RELATION, ROLES, RelationTable
from graphwsd.counts.vocabulary import Vocabulary
from graphwsd.parallel import map_shards
from graphwsd.validation import check_choice

_TOKEN_BATCH_SIZE = 2**20
COORDINATION_RADIUS = 4  # a member of a list is coordinated with this many on each side

Arcs = tuple[np.ndarray, np.ndarray, np.ndarray]  # heads, relations, dependents


@dataclass(frozen=True, eq=False)
class Triples:
    """The token at each of `positions` has the relation `names[relations]` to the token at `others`.

    `names` differs from one `Tokens` to another, so compare relations across texts by name.
    """

    tokens: Tokens
    positions: np.ndarray
    relations: np.ndarray
    others: np.ndarray
    names: list[str]

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, selection: np.ndarray) -> Self:
        columns = {name: getattr(self, name)[selection] for name in ("positions", "relations", "others")}
        return replace(self, **columns)

    def only(self, relation: str | None) -> Self:
        """Return the triples of `relation`, or all of them if it is None."""
        if relation is None:
            return self
        return self[np.array([name == relation for name in self.names])[self.relations]]

    def to_lemmas(self) -> list[tuple[str, str, str]]:
        """Return each triple as (lemma, relation name, other lemma)."""
        words, others = (self.tokens.get_field("lemma", column) for column in (self.positions, self.others))
        strings = self.tokens.strings
        return [
            (strings[word], self.names[relation], strings[other])
            for word, relation, other in zip(words, self.relations, others, strict=True)
        ]


def triples(tokens: Tokens, positions: np.ndarray | None = None) -> Triples:
    """Extract dependency triples, in no particular order. Unparsed text has none.

    Prepositions are collapsed ("prep-in"), passives read as actives, and "X is Y" gives (X pred Y).
    Every member of a list has the relation of the first.

    Args:
        tokens: The annotated text.
        positions: The token positions to extract for; by default all.

    Returns:
        Each arc in both directions.
    """
    if positions is None:
        return extract_sentence_triples(tokens, np.arange(len(tokens)))
    sentences = np.unique(tokens.locate_sentences(positions))
    starts = tokens.sentence_starts[sentences]
    extracted = extract_sentence_triples(
        tokens, concatenate_ranges(starts, tokens.sentence_starts[sentences + 1] - starts)
    )
    return extracted[np.isin(extracted.positions, positions)]


def usage_triples(occurrences: Occurrences) -> tuple[np.ndarray, Triples]:
    """Extract the triples that join usages to tokens outside them.

    Args:
        occurrences: The usages.

    Returns:
        The usage index of each triple, and the triples.
    """
    lengths = occurrences.ends - occurrences.starts
    positions = concatenate_ranges(occurrences.starts, lengths)
    extracted = triples(occurrences.tokens, positions)
    order = np.argsort(positions, kind="stable")
    usages = np.repeat(np.arange(len(lengths)), lengths)[
        order[np.searchsorted(positions, extracted.positions, sorter=order)]
    ]
    outside = (extracted.others < occurrences.starts[usages]) | (extracted.others >= occurrences.ends[usages])
    return usages[outside], extracted[outside]


def get_relation_names(tokens: Tokens) -> list[str]:
    """Return the `names` of the triples of `tokens`: each relation, followed by its inverse."""
    return [name for base in RelationTable.of(tokens).names for name in (base, f"{base}-of")]


def extract_sentence_triples(tokens: Tokens, positions: np.ndarray) -> Triples:
    """Return the triples at `positions`, which must cover whole sentences to preserve head offsets."""
    table, types = RelationTable.of(tokens), tokens.token_types[positions]
    heads = (np.arange(len(positions)) + tokens.heads[positions]).clip(0, len(positions) - 1)
    roles, tags = table.roles[types], tokens.types["pos"][types]
    is_auxiliary, is_verb = (tags == tokens.string_ids.get(tag, -1) for tag in ("AUX", "VERB"))

    firsts = _find_first_conjuncts(heads, roles)
    new_heads, relations = _collapse_prepositions(heads, roles, table.prepositions[types])
    _bypass_copulas(heads, roles, is_auxiliary, new_heads, relations)
    # A coordinated verb opens a clause of its own, and so shares no head with the first.
    templates = np.where(is_verb | is_auxiliary, np.arange(len(heads)), firsts)
    new_heads, relations = new_heads[templates], relations[templates]
    selected = np.flatnonzero((relations >= FIRST_RELATION) & (relations != ROLES[COORDINATION]))

    arcs = zip(
        (new_heads[selected], relations[selected], selected), _build_coordination_arcs(firsts), strict=True
    )
    above, relations, below = map(np.concatenate, arcs)
    distinct = above != below
    above, relations, below = positions[above[distinct]], relations[distinct], positions[below[distinct]]
    return Triples(
        tokens,
        np.concatenate([above, below]),
        np.concatenate([2 * relations, 2 * relations + (relations != ROLES[COORDINATION])]),
        np.concatenate([below, above]),
        get_relation_names(tokens),
    )


def _collapse_prepositions(
    heads: np.ndarray, roles: np.ndarray, prepositions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's head and relation, with a preposition's object attached to its governor."""
    new_heads, relations = heads.copy(), roles.copy()
    # In spaCy's English the preposition heads the noun, and may depend on another, as in "out of".
    objects = np.flatnonzero(roles == ROLES["prepositional object"])
    governors = heads[heads[objects]]
    new_heads[objects] = np.where(roles[governors] == ROLES["preposition"], heads[governors], governors)
    relations[objects] = prepositions[heads[objects]]
    # In Universal Dependencies it depends on the noun.
    relations[roles == ROLES["oblique"]] = ROLES["adv-mod"]
    relations[roles == ROLES["nominal"]] = ROLES["noun-mod"]
    cases = np.flatnonzero(roles == ROLES["case"])
    marked = roles[heads[cases]]
    cases = cases[(marked == ROLES["oblique"]) | (marked == ROLES["nominal"])]
    relations[heads[cases]] = prepositions[cases]
    return new_heads, relations


def _bypass_copulas(
    heads: np.ndarray,
    roles: np.ndarray,
    is_auxiliary: np.ndarray,
    new_heads: np.ndarray,
    relations: np.ndarray,
) -> None:
    """Attach the predicate of "X is Y" to its subject, in `new_heads` and `relations`."""
    subjects = np.flatnonzero(roles == ROLES["subj"])
    subject_of = np.full(len(heads), -1)
    subject_of[heads[subjects]] = subjects
    # In spaCy's English the copula heads the predicate; in Universal Dependencies it depends on it.
    below = np.flatnonzero(roles == ROLES["predicate"])
    relations[below] = ROLES["comp"]
    below = below[is_auxiliary[heads[below]]]
    above = heads[roles == ROLES["copula"]]
    predicates, subjects = np.concatenate([below, above]), subject_of[np.concatenate([heads[below], above])]
    predicates, subjects = predicates[subjects >= 0], subjects[subjects >= 0]
    new_heads[predicates], relations[predicates] = subjects, ROLES["pred"]
    relations[subjects] = ROLES["none"]


def _find_first_conjuncts(heads: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """Return the first conjunct of each token's list. spaCy's English chains the conjuncts."""
    firsts = np.arange(len(heads))
    members = np.flatnonzero(roles == ROLES[COORDINATION])
    firsts[members] = heads[members]
    for _ in range(len(members).bit_length()):  # each round doubles the reach, and a cycle cannot trap it
        firsts[members] = firsts[firsts[members]]
    return firsts


def _build_coordination_arcs(firsts: np.ndarray) -> Arcs:
    later = np.flatnonzero(firsts != np.arange(len(firsts)))
    members = np.union1d(later, firsts[later])
    members = members[np.argsort(firsts[members], kind="stable")]
    steps = range(1, COORDINATION_RADIUS + 1)
    left = np.concatenate([members[:-step] for step in steps])
    right = np.concatenate([members[step:] for step in steps])
    together = firsts[left] == firsts[right]
    return left[together], np.full(together.sum(), ROLES[COORDINATION], np.int32), right[together]


def count_triples(
    tokens: Tokens,
    get_cells: Callable[[Triples], tuple[np.ndarray, np.ndarray]],
    shape: tuple[int, int],
    n_jobs: int = -1,
) -> sparse.csr_array:
    """Count each triple at the row and the column that `get_cells` gives it, unless either is negative."""

    def count_block(block: tuple[int, int]) -> sparse.csr_array:
        rows, columns = get_cells(extract_sentence_triples(tokens, np.arange(*block)))
        selected = (rows >= 0) & (columns >= 0)
        return sparse.csr_array(
            (np.ones(selected.sum(), np.float32), (rows[selected], columns[selected])), shape
        )

    RelationTable.of(tokens)  # once, before the threads need it
    cuts = tokens.sentence_starts[tokens.locate_sentences(np.arange(0, len(tokens), _TOKEN_BATCH_SIZE))]
    blocks = list(pairwise([*cuts, len(tokens)]))
    counts = map_shards(count_block, blocks, n_jobs=n_jobs, threads=True, description="Counting triples")
    return sum(counts, sparse.csr_array(shape, dtype=np.float32))


def dependency_counts(corpus: Corpus, relation: str | None = None, *, n_jobs: int = -1) -> sparse.csr_array:
    """Count the dependencies between each two content terms.

    Args:
        corpus: A parsed corpus, whose `Vocabulary.of(corpus)` indexes the rows and columns.
        relation: The relation to count; by default all.
        n_jobs: The number of threads; -1 uses all cores.

    Returns:
        A CSR array of shape (term_count, term_count).
    """
    corpus.require("dependencies", "Counting dependencies")
    vocabulary, tokens = Vocabulary.of(corpus), corpus.tokens
    if relation is not None:
        check_choice("relation", relation, get_relation_names(tokens)[2 * FIRST_RELATION :])
    rows = vocabulary.get_type_rows(tokens)
    rows = np.where(vocabulary.is_content[rows], rows, -1)

    def get_cells(extracted: Triples) -> tuple[np.ndarray, np.ndarray]:
        extracted = extracted.only(relation)
        return rows[tokens.token_types[extracted.positions]], rows[tokens.token_types[extracted.others]]

    return count_triples(tokens, get_cells, (len(vocabulary), len(vocabulary)), n_jobs)
