"""`compare`: which senses each of several bodies of text knows, and how often it uses them."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from graphwsd.contexts import Encoder
from graphwsd.contexts.background import Background
from graphwsd.corpus import Corpus, Occurrences, Target
from graphwsd.corpus.excerpts import pool_occurrences
from graphwsd.corpus.targets import require_pos_tags
from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.methods.base import Method, resolve_method
from graphwsd.methods.drift import measure_baseline, select_reference_words
from graphwsd.methods.induction import DEFAULT_METHOD
from graphwsd.methods.pipeline import WordPipeline, map_requests
from graphwsd.methods.requests import (
    MIN_USAGES,
    Request,
    build_group_requests,
    report_skipped,
    resolve_random_state,
)
from graphwsd.senses import Inventory, WordSenses
from graphwsd.senses.comparison.genre_merging import compute_genre_vector, merge_across_genres
from graphwsd.senses.comparison.groups import (
    Group,
    build_balanced_background,
    group_documents,
)
from graphwsd.senses.comparison.results import Comparison, WordComparison
from graphwsd.senses.comparison.sample import ClassifiedUsages
from graphwsd.senses.comparison.scores import Difference, measure_difference
from graphwsd.senses.comparison.statistics import GroupSizes, adjust_significance, build_word_comparison
from graphwsd.senses.word_sample import WordSample
from graphwsd.validation import check_type

_USAGES_PER_GROUP = (100, 1000)  # as many as the group with the fewest has, within these bounds
_MAX_CLASSIFIED = 2000  # usages in each group


def compare(
    corpus: Corpus,
    other: Corpus | None = None,
    words: str | Iterable[str] | None = None,
    *,
    by: str | None = None,
    names: Sequence[str] = ("a", "b"),
    method: str | Method = DEFAULT_METHOD,
    background: Background | None = None,
    senses: Inventory | None = None,
    min_count: int = 50,
    random_state: int | None = 0,
    n_jobs: int = -1,
) -> Comparison:
    """Compare the senses of words in two corpora, or in groups of one corpus's documents.

    Senses are induced once, from about as many usages of each group, so that a small group keeps its own.

    Args:
        corpus: The first corpus, or the only one.
        other: The second corpus, read with the same language and pipeline.
        words: The targets. By default, every content word that occurs `min_count` times in two groups.
        by: The metadata field whose values are the groups, instead of `other`.
        names: The group names of `corpus` and `other`.
        method: A method's name, or a `Method`.
        background: A `BackgroundModel`, a larger corpus or the path of either, to use for word vectors.
        senses: An inventory to measure instead of inducing one, such as an earlier comparison's after edits.
        min_count: See `words`.
        random_state: The seed, or None for a random one.
        n_jobs: The number of cores, or -1 for all.
    """
    groups = _build_groups(corpus, other, by, names)
    random_state, method = resolve_random_state(random_state), resolve_method(method)
    with corpus.detect_damage(), groups[-1].corpus.detect_damage():
        if senses is None:
            requests, skipped = build_group_requests(groups, words, min_count)
            report_skipped(requests, skipped)
        else:
            entries = _select_entries(senses, words, corpus)
        balanced = build_balanced_background(groups)
        comparer = _Comparer.fit(
            WordPipeline.fit(method, balanced, background=background, n_jobs=n_jobs), groups, random_state
        )
        if senses is None:
            entries, results = zip(
                *map_requests(comparer.describe, requests, n_jobs, "Comparing senses"), strict=True
            )
            senses = comparer.pipeline.build_inventory(entries, skipped, corpus.has_pos)
        else:
            results = tuple(comparer.describe_entry(entry, senses.encoder) for entry in entries)
        baseline = measure_baseline(comparer.score, select_reference_words(balanced), n_jobs)
    return Comparison(adjust_significance(results, baseline), [group.name for group in groups], senses)


@dataclass(frozen=True, eq=False)
class _Comparer:
    """The work for one word: induce senses from all groups together, and measure them in each."""

    pipeline: WordPipeline
    groups: list[Group]
    sizes: GroupSizes
    genres: np.ndarray
    random_state: int

    @classmethod
    def fit(cls, pipeline: WordPipeline, groups: list[Group], random_state: int) -> Self:
        sizes = GroupSizes(
            [group.name for group in groups],
            np.array([np.count_nonzero(group.has_document) for group in groups]),
            np.array([group.n_tokens for group in groups]),
        )
        genres = np.array([compute_genre_vector(group, pipeline.encoder) for group in groups])
        return cls(pipeline, groups, sizes, genres, random_state)

    def describe(self, request: Request) -> tuple[WordSenses, WordComparison]:
        occurrences = self._find_occurrences(request.target, self.pipeline.encoder)
        entry = self._induce_senses(request, occurrences)
        return entry, self.describe_entry(entry, self.pipeline.encoder, occurrences)

    def describe_entry(
        self, entry: WordSenses, encoder: Encoder, occurrences: list[Occurrences] | None = None
    ) -> WordComparison:
        occurrences = occurrences or self._find_occurrences(entry.target, encoder)
        usages, difference = self._measure_difference(entry, encoder, occurrences)
        return build_word_comparison(
            entry, usages, self.sizes, np.array(list(map(len, occurrences))), difference
        )

    def score(self, request: Request) -> float | None:
        occurrences = self._find_occurrences(request.target, self.pipeline.encoder)
        if sorted(map(len, occurrences))[-2] < MIN_USAGES:
            return None
        _, difference = self._measure_difference(
            self._induce_senses(request, occurrences), self.pipeline.encoder, occurrences
        )
        return None if difference is None else difference.score

    def _find_occurrences(self, target: Target, encoder: Encoder) -> list[Occurrences]:
        """Return the usages in each group, by the tagger of `encoder` if that accepts any."""
        if pos := target.required_pos:
            candidates = (group.find(replace(target, pos=None)) for group in self.groups)
            accepted = [items[encoder.word_classes.match_pos(items, pos)] for items in candidates]
            if any(map(len, accepted)):
                return accepted
        return [group.find(target) for group in self.groups]

    def _induce_senses(self, request: Request, occurrences: list[Occurrences]) -> WordSenses:
        sizes, pipeline = list(filter(None, map(len, occurrences))), self.pipeline
        limit = min(int(np.clip(min(sizes), *_USAGES_PER_GROUP)), pipeline.method.max_usages // len(sizes))
        samples = [group_occurrences.sample_evenly(limit) for group_occurrences in occurrences]
        request = replace(request, n_usages=sum(sizes))
        word = pipeline.build_word(
            request, pool_occurrences(samples), request.derive_seed(self.random_state), samples
        )
        return merge_across_genres(pipeline.induce_senses(word), word, _index_groups(samples), self.genres)

    def _measure_difference(
        self, entry: WordSenses, encoder: Encoder, occurrences: list[Occurrences]
    ) -> tuple[ClassifiedUsages, Difference | None]:
        samples = [group_occurrences.sample_evenly(_MAX_CLASSIFIED) for group_occurrences in occurrences]
        parts = [WordSample(entry.word, entry.target, sample, encoder, len(sample)) for sample in samples]
        usages = ClassifiedUsages.classify(entry, parts, _index_groups(samples))
        seed = Request(entry.word, entry.target, 0).derive_seed(self.random_state)
        return usages, measure_difference(usages, self.sizes.document_counts, False, seed)


def _index_groups(samples: list[Occurrences]) -> np.ndarray:
    return np.repeat(np.arange(len(samples)), list(map(len, samples)))


def _select_entries(
    senses: Inventory, words: str | Iterable[str] | None, corpus: Corpus
) -> Sequence[WordSenses]:
    check_type("senses", senses, Inventory, "Use gw.Inventory.load.")
    senses.check_language(corpus)
    keys = senses if words is None else [words] if isinstance(words, str) else words
    if not (entries := [senses[word] for word in keys]):
        raise InputError("words is empty. Give at least one word of senses, or None for all.")
    if senses.has_pos and not corpus.word_classes.is_trained:
        require_pos_tags([entry.target for entry in entries], corpus.tokens)
    return entries


def _build_groups(corpus: Corpus, other: Corpus | None, by: str | None, names: Sequence[str]) -> list[Group]:
    remedy = 'Call gw.compare(a, b, words), or gw.compare(corpus, words=words, by="genre").'
    check_type("corpus", corpus, Corpus, remedy)
    if other is not None:
        check_type("other", other, Corpus, remedy)
    if other is None and by is not None:
        groups, excluded_count = group_documents(corpus, by)
        if excluded_count:
            warnings.warn(
                f"Left out {excluded_count:,} documents that have no {by!r}.", GraphWsdWarning, stacklevel=3
            )
        return groups
    if other is None or by is not None:
        raise InputError("Give either a second corpus, or a metadata field to compare by, such as 'genre'.")
    if corpus.annotator != other.annotator or corpus.has_pos != other.has_pos:
        raise InputError(
            "The corpora were annotated differently, which would show as differences between their senses. "
            "Read both with the same language and pipeline."
        )
    if isinstance(names, str) or len(names) != 2 or str(names[0]) == str(names[1]):
        raise InputError(f"names must be two different names, one for each corpus, got {names!r}.")
    return [Group.from_corpus(str(names[0]), corpus), Group.from_corpus(str(names[1]), other)]
