"""The groups of a comparison: whole corpora, or the documents of one that share a metadata value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from graphwsd.arrays.ragged import compute_offsets, factorize
from graphwsd.corpus.corpus import Corpus
from graphwsd.corpus.deduplication import drop_repeated_occurrences
from graphwsd.corpus.excerpts import excerpt
from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.targets import Target
from graphwsd.errors import InputError
from graphwsd.senses.comparison.times import format_value

MAX_GROUPS = 200
# A group gives the background up to this many times the smallest group's tokens, within these bounds.
_LARGEST_RATIO = 3
_BACKGROUND_TOKENS = (500_000, 5_000_000)


@dataclass(frozen=True, eq=False)
class Group:
    """The documents of `corpus` where `has_document` is true."""

    name: str
    corpus: Corpus
    has_document: np.ndarray

    @classmethod
    def from_corpus(cls, name: str, corpus: Corpus) -> Group:
        """Return a group of all documents of `corpus`."""
        return cls(name, corpus, np.ones(len(corpus.tokens.document_paragraphs), bool))

    @cached_property
    def n_tokens(self) -> int:
        return int(np.diff(self.corpus.tokens.document_starts)[self.has_document].sum())

    def find(self, target: Target) -> Occurrences:
        """Return the usages of `target` in the group, without repeats within the group."""
        occurrences = self.corpus.find(target)
        is_member = self.has_document[self.corpus.tokens.locate_documents(occurrences.starts)]
        members = occurrences[is_member]
        originals = drop_repeated_occurrences(self.corpus, members)
        if len(originals) == len(members):
            return members
        # The first copy in the corpus may be in another group, so this group keeps its own first copy.
        tokens = members.tokens
        sentences = tokens.locate_sentences(members.starts)
        bounds = zip(
            members.starts,
            tokens.sentence_starts[sentences],
            tokens.sentence_starts[sentences + 1],
            strict=True,
        )
        _, keys = factorize(
            (position - start, tokens.token_types[start:end].tobytes()) for position, start, end in bounds
        )
        is_kept = np.isin(members.starts, originals.starts)
        is_kept[np.unique(keys, return_index=True)[1]] = True
        return members[is_kept]

    def sample_paragraphs(self, n_tokens: int) -> np.ndarray:
        """Return the sorted indices of a fixed random sample of paragraphs, with about `n_tokens`."""
        tokens = self.corpus.tokens
        paragraphs = np.flatnonzero(np.repeat(self.has_document, tokens.document_paragraphs))
        shuffled = np.random.default_rng(0).permutation(paragraphs)
        before = compute_offsets(np.diff(tokens.paragraph_starts)[shuffled])[:-1]
        return np.sort(shuffled[before < n_tokens])


def read_metadata(corpus: Corpus) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """Return the indices of the documents that have text, and the metadata of each."""
    documents = np.flatnonzero(corpus.tokens.document_paragraphs)
    return documents, list(map(corpus.tokens.get_document_metadata, documents.tolist()))


def get_field_values(records: Sequence[Mapping[str, Any]], field: str) -> list[str]:
    """Return `field` of each record as text, or "". Raise `InputError` if no record has a value."""
    values = [format_value(record.get(field)) for record in records] if isinstance(field, str) else []
    if not any(values):
        fields = ", ".join(sorted({str(name) for record in records for name in record})) or "none"
        raise InputError(f"by must be a metadata field that has values, got {field!r}. The fields: {fields}.")
    return values


def group_documents(corpus: Corpus, field: str) -> tuple[list[Group], int]:
    """Return a group for each value of a metadata field, and the number of documents that have no value."""
    tokens, (documents, records) = corpus.tokens, read_metadata(corpus)
    values = np.array(get_field_values(records, field), object)
    names = sorted(set(values) - {""}, key=lambda name: (len(name) if name.isdigit() else 0, name))
    if not 2 <= len(names) <= MAX_GROUPS:
        raise InputError(
            f"Cannot compare by {field!r}: it has {len(names):,} values. Give a metadata field that has from "
            f"2 to {MAX_GROUPS}. For years or dates, use gw.detect_change or the command graphwsd change."
        )
    indices = np.arange(len(tokens.document_paragraphs))
    groups = [Group(name, corpus, np.isin(indices, documents[values == name])) for name in names]
    return groups, int(np.count_nonzero(values == ""))


def build_balanced_background(groups: Sequence[Group]) -> Corpus:
    """Return a corpus with a bounded sample of every group, so that the smallest one's words are known."""
    corpus, sizes = groups[0].corpus, [group.n_tokens for group in groups]
    budget = int(np.clip(_LARGEST_RATIO * min(sizes), *_BACKGROUND_TOKENS))
    if max(sizes) <= budget and all(group.corpus is corpus for group in groups):
        return corpus

    def build_corpus() -> Corpus:
        shards = (excerpt(group.corpus.tokens, group.sample_paragraphs(budget)) for group in groups)
        return Corpus.from_shards(shards, corpus.annotator, {})

    members = [
        (group.corpus.store.corpus_id, np.packbits(group.has_document).tobytes().hex()) for group in groups
    ]
    return corpus.store.keep(("background", *members), build_corpus)
