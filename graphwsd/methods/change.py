"""`detect_change`: which words changed meaning, when, and how."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from graphwsd.arrays.ragged import factorize
from graphwsd.contexts import Encoder
from graphwsd.contexts.background import Background
from graphwsd.corpus import Corpus, Occurrences, Target, Usage
from graphwsd.corpus.deduplication import drop_repeated_occurrences
from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.methods.base import Method, resolve_method
from graphwsd.methods.drift import measure_baseline, select_reference_words
from graphwsd.methods.induction import DEFAULT_METHOD, MAX_DETAILED_WORDS
from graphwsd.methods.pipeline import WordPipeline, map_requests
from graphwsd.methods.requests import (
    MIN_USAGES,
    Request,
    build_usage_requests,
    build_vocabulary_requests,
    build_word_requests,
    report_skipped,
    resolve_random_state,
)
from graphwsd.senses import Word, WordSenses
from graphwsd.senses.comparison.changes import Changes, WordChange
from graphwsd.senses.comparison.groups import read_metadata
from graphwsd.senses.comparison.periods import Bins, Timeline, build_timeline
from graphwsd.senses.comparison.sample import ClassifiedUsages
from graphwsd.senses.comparison.scores import Difference, measure_difference
from graphwsd.senses.comparison.statistics import GroupSizes, adjust_significance
from graphwsd.senses.comparison.trends import build_word_change
from graphwsd.senses.word_sample import find_target_occurrences
from graphwsd.validation import check_type


def detect_change(
    corpus: Corpus,
    words: str | Iterable[str] | None = None,
    by: str = "year",
    bins: Bins = None,
    background: Background | None = None,
    *,
    usages: Iterable[Usage] | None = None,
    method: str | Method = DEFAULT_METHOD,
    min_count: int = 50,
    random_state: int | None = 0,
    n_jobs: int = -1,
) -> Changes:
    """Find which words changed meaning in dated text, when, and which senses they gained or lost.

    Args:
        corpus: The dated text. With `usages`, it serves only as background.
        words: The targets. By default, every content word that occurs `min_count` times.
        by: The metadata field, or the key of `Usage.source`, that holds a number or a date.
        bins: The periods: a count; "century", "decade", "year", "quarter", "month" or "day"; their edges,
            such as [1800, 1900, 2000]; or the field's values in order. By default, up to 24 of a round width.
        background: A `BackgroundModel`, a larger corpus or the path of either, to use for word vectors.
        usages: Dated usages to examine instead of `words`. Those with the same `document` are shuffled
            together in the test.
        method: A method's name, or a `Method`.
        min_count: See `words`.
        random_state: The seed, or None for a random one.
        n_jobs: The number of cores, or -1 for all.

    Returns:
        The words, the most changed first.

    Raises:
        InputError: The field `by` is missing or ambiguous, or it gives fewer than two periods.
        UnknownWordError: All of `words` are too rare.
    """
    check_type("corpus", corpus, Corpus, "Read one with gw.Corpus.read.")
    if words is not None and usages is not None:
        raise InputError("Both words and usages were given. Give words of the corpus, or your own usages.")
    random_state, method = resolve_random_state(random_state), resolve_method(method)
    with corpus.detect_damage():
        if usages is None:
            dated = DatedCorpus.from_corpus(corpus, by, bins)
            requests, skipped = dated.build_requests(words, min_count)
        else:
            requests, skipped = build_usage_requests(corpus, usages), {}
            report_skipped(requests, skipped)
            dated, requests = DatedCorpus.from_requests(corpus, requests, by, bins)
        report_skipped(requests, skipped)
        pipeline = WordPipeline.fit(method, corpus, background=background, n_jobs=n_jobs)
        detector = ChangeDetector(pipeline, dated, random_state, len(requests) > MAX_DETAILED_WORDS)
        entries, results = zip(
            *map_requests(detector.describe, requests, n_jobs, "Finding changes"), strict=True
        )
        baseline = measure_baseline(detector.score, select_reference_words(dated.corpus), n_jobs)
    inventory = pipeline.build_inventory(entries, skipped, corpus.has_pos and usages is None)
    return Changes(adjust_significance(results, baseline), by, dated.timeline.periods, inventory)


@dataclass(frozen=True, eq=False)
class DatedCorpus:
    """A corpus with a timeline that has an item for each document.

    If it is made of users' usages, each is one of its documents, and `sources` numbers their real documents.
    """

    corpus: Corpus
    timeline: Timeline
    sizes: GroupSizes
    sources: np.ndarray
    given_usages: dict[str, Occurrences]  # the users' usages, by the key of their request

    @classmethod
    def from_corpus(cls, corpus: Corpus, field: str, bins: Bins) -> DatedCorpus:
        """Date the documents of `corpus` by a metadata field."""
        documents, records = read_metadata(corpus)
        timeline = build_timeline(records, field, bins)
        _report_undated(timeline, field, "documents")
        count = len(corpus.tokens.document_paragraphs)
        indices, times = np.full(count, -1), np.full(count, np.nan)
        indices[documents], times[documents] = timeline.indices, timeline.times
        return cls._build(corpus, replace(timeline, indices=indices, times=times), np.arange(count), {})

    @classmethod
    def from_requests(
        cls, background: Corpus, requests: list[Request], field: str, bins: Bins
    ) -> tuple[DatedCorpus, list[Request]]:
        """Date the usages of `requests` by a key of their `source`. Also return the dated ones' requests."""
        usages = [usage for request in requests for usage in request.usages or ()]
        timeline = build_timeline([usage.source for usage in usages], field, bins)
        _report_undated(timeline, field, "usages")
        # In an order of their own, so that the input's order and ids have no effect.
        order = sorted(
            np.flatnonzero(timeline.indices >= 0),
            key=lambda index: (usages[index].text, usages[index].start, timeline.times[index]),
        )
        usages = [usages[index] for index in order]
        timeline = replace(timeline, indices=timeline.indices[order], times=timeline.times[order])
        _, sources = factorize(zip(map(_identify_document, usages), timeline.times.tolist(), strict=True))
        occurrences = Occurrences.from_usages(usages, background.annotator)
        corpus = Corpus.from_shards([occurrences.tokens], background.annotator, {})
        occurrences = replace(occurrences, tokens=corpus.tokens)
        keys = np.array([usage.target for usage in usages], object)
        requests = build_usage_requests(background, usages)
        given_usages = {request.key: occurrences[keys == request.key] for request in requests}
        return cls._build(corpus, timeline, sources, given_usages), requests

    @classmethod
    def _build(
        cls, corpus: Corpus, timeline: Timeline, sources: np.ndarray, given_usages: dict[str, Occurrences]
    ) -> DatedCorpus:
        is_dated = timeline.indices >= 0
        periods = timeline.indices[is_dated]
        sizes = GroupSizes(
            [period.name for period in timeline.periods],
            np.bincount(periods[np.unique(sources[is_dated], return_index=True)[1]]),
            np.bincount(periods, np.diff(corpus.tokens.document_starts)[is_dated]),
        )
        return cls(corpus, timeline, sizes, sources, given_usages)

    def find(self, target: Target, encoder: Encoder | None = None) -> Occurrences:
        """Return the distinct dated usages of `target`, by the tagger of `encoder` if that accepts any."""
        if encoder is not None:
            occurrences = find_target_occurrences(self.corpus, target, encoder)
            if len(occurrences := occurrences[self.get_periods(occurrences) >= 0]):
                return occurrences
        occurrences = drop_repeated_occurrences(self.corpus, self.corpus.find(target))
        return occurrences[self.get_periods(occurrences) >= 0]

    def get_periods(self, occurrences: Occurrences) -> np.ndarray:
        """Return the period of each of `occurrences`, or -1."""
        return self.timeline.indices[self.corpus.tokens.locate_documents(occurrences.starts)]

    def build_requests(
        self, words: str | Iterable[str] | None, min_count: int
    ) -> tuple[list[Request], dict[str, str]]:
        """Return requests for `words` or else for the vocabulary, and the reason for each skipped word."""
        if words is not None:
            return build_word_requests(self.corpus, words, lambda target: len(self.find(target)))
        requests = build_vocabulary_requests(self.corpus, min_count)
        if (self.timeline.indices < 0).any():
            requests = [r for r in requests if len(self.find(r.target)) >= max(min_count, MIN_USAGES)]
        return requests, {}


@dataclass(frozen=True, eq=False)
class ChangeDetector:
    """The work for one word: induce senses from all periods together, and measure them in each."""

    pipeline: WordPipeline
    dated: DatedCorpus
    random_state: int
    compact: bool

    def describe(self, request: Request) -> tuple[WordSenses, WordChange]:
        """Return the senses of a word, and their change."""
        word, usage_counts = self._load_word(request)
        entry = self.pipeline.induce_senses(word, self.compact)
        usages, difference = self._measure_difference(word, entry)
        timeline = self.dated.timeline
        times = timeline.times[word.documents[usages.indices]]
        return entry, build_word_change(
            entry, usages, times, timeline, self.dated.sizes, usage_counts, difference
        )

    def score(self, request: Request) -> float | None:
        """Return the score of a word, or None if it is in fewer than two periods."""
        word, usage_counts = self._load_word(request)
        if np.count_nonzero(usage_counts) < 2:
            return None
        _, difference = self._measure_difference(word, self.pipeline.induce_senses(word, True))
        return None if difference is None else difference.score

    def _load_word(self, request: Request) -> tuple[Word, np.ndarray]:
        """Return a sample of the word's usages, and their count in each period."""
        dated = self.dated
        if request.usages is None:
            occurrences = dated.find(request.target, self.pipeline.encoder)
            occurrences = occurrences.sample_by_hash(len(occurrences))  # independent of the documents' order
        else:
            occurrences = dated.given_usages[request.key]
        periods = dated.get_periods(occurrences)
        request = replace(request, n_usages=len(occurrences))
        if request.usages is None:
            occurrences = occurrences[sample_periods_evenly(periods, self.pipeline.method.max_usages)]
        word = self.pipeline.build_word(request, occurrences, request.derive_seed(self.random_state))
        return word, np.bincount(periods, minlength=len(dated.timeline.periods))

    def _measure_difference(
        self, word: Word, entry: WordSenses
    ) -> tuple[ClassifiedUsages, Difference | None]:
        dated = self.dated
        periods, sources = dated.timeline.indices[word.documents], dated.sources[word.documents]
        usages = ClassifiedUsages.classify(entry, [word], periods, sources)
        return usages, measure_difference(usages, dated.sizes.document_counts, True, word.seed)


def sample_periods_evenly(periods: np.ndarray, limit: int) -> np.ndarray:
    """Return the sorted indices of at most `limit` items, thinning only the `periods` that have most."""
    if len(periods) <= limit:
        return np.arange(len(periods))
    counts = np.bincount(periods)
    ascending = np.sort(counts)
    quota = ((limit - ascending.cumsum() + ascending) // np.arange(len(counts), 0, -1)).max()
    samples = [
        np.flatnonzero(periods == period)[np.arange(size) * counts[period] // max(size, 1)]
        for period, size in enumerate(np.minimum(counts, quota))
    ]
    return np.sort(np.concatenate(samples))


def _identify_document(usage: Usage) -> str:
    document = usage.source.get("document", usage.document)
    return usage.text if document is None else str(document)


def _report_undated(timeline: Timeline, field: str, items: str) -> None:
    if count := np.count_nonzero(timeline.indices < 0):
        message = f"Left out {count:,} {items} whose {field!r} is missing or in no period."
        warnings.warn(message, GraphWsdWarning, stacklevel=4)
