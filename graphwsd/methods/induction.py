"""`induce`: from a corpus and some words to an inventory."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

from graphwsd.contexts.background import Background
from graphwsd.contexts.embeddings import Embeddings
from graphwsd.corpus import Corpus, Usage
from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.methods.base import Method, resolve_method
from graphwsd.methods.embeddings import attach_embeddings, resolve_embeddings
from graphwsd.methods.pipeline import WordPipeline, map_requests
from graphwsd.methods.requests import (
    Request,
    attach_previous_entries,
    build_usage_requests,
    build_vocabulary_requests,
    build_word_requests,
    report_skipped,
    report_spellings,
    resolve_random_state,
)
from graphwsd.senses import Inventory, Word
from graphwsd.senses.editing.alignment import AlignedEntry, align_with_previous, transfer_entries
from graphwsd.validation import check_type

DEFAULT_METHOD = "usage-graph"
MAX_DETAILED_WORDS = 1000  # a larger inventory has compact entries


def induce(
    corpus: Corpus,
    words: str | Iterable[str] | None = None,
    method: str | Method = DEFAULT_METHOD,
    *,
    usages: Iterable[Usage] | None = None,
    embeddings: Embeddings | None = None,
    background: Background | None = None,
    min_count: int = 50,
    previous: Inventory | None = None,
    random_state: int | None = 0,
    n_jobs: int = -1,
) -> Inventory:
    """Find the senses of words in a corpus.

    Args:
        corpus: The text.
        words: Targets such as "bank", "bank.n" or "hot dog". By default, every frequent content word.
        method: A method's name, or a `Method`.
        usages: Usages to cluster instead of `words`. The corpus then serves only as background.
        embeddings: Your own vectors, of shape (len(usages), dimensions). The result tags only `usages`.
        background: For a small corpus: a `BackgroundModel` or a large corpus of its language, or the path of
            one. It supplies the word meanings. The senses, shares and examples remain those of `corpus`.
        min_count: The minimum count of a word, if neither `words` nor `usages` is given.
        previous: An inventory whose ids and edits carry over. Its other words stay in the result.
        random_state: The seed, or None for a random one.
        n_jobs: The number of cores, or -1 for all.

    Returns:
        The senses. A word that is too rare gets a warning and an item in `inventory.skipped`.

    Raises:
        UnknownWordError: All of `words` are too rare.
    """
    check_type("corpus", corpus, Corpus, "Read one with gw.Corpus.read.")
    random_state, method = resolve_random_state(random_state), resolve_method(method)
    if previous is not None:
        check_type("previous", previous, Inventory, "Use gw.Inventory.load.")
        previous.check_language(corpus)
    if embeddings is not None:
        usages, vectors = resolve_embeddings(method, usages, embeddings)
    with corpus.detect_damage():
        requests, skipped = _build_requests(corpus, words, usages, min_count)
        report_skipped(requests, skipped)
        pipeline, other_entries = WordPipeline.fit(method, corpus, background=background, n_jobs=n_jobs), []
        if embeddings is not None:
            pipeline = attach_embeddings(pipeline, list(usages or ()), vectors)
        if previous is not None:
            requests, entries = attach_previous_entries(requests, previous)
            other_entries = transfer_entries(entries, previous.encoder, pipeline.encoder, corpus)
            skipped = {word: reason for word, reason in skipped.items() if word not in previous}
        induce_word = partial(_induce_word, pipeline, random_state, len(requests) > MAX_DETAILED_WORDS)
        results = map_requests(induce_word, requests, n_jobs, "Finding senses") + other_entries
    for message in chain.from_iterable(messages for _, messages in results):
        warnings.warn(message, GraphWsdWarning, stacklevel=2)
    has_pos = (corpus.has_pos and usages is None) or (previous is not None and previous.has_pos)
    inventory = pipeline.build_inventory([entry for entry, _ in results], skipped, has_pos)
    if previous is not None:
        inventory.metadata_fields = previous.metadata_fields
    inventory.corpus = corpus if usages is None else None
    inventory.given_usages = {
        entry.word: request.usages
        for request, (entry, _) in zip(requests, results, strict=False)
        if request.usages
    }
    return inventory


def load_word_sample(method: Method, corpus: Corpus, word: str | Iterable[Usage], random_state: int) -> Word:
    """Return what `induce` passes to `method` for a word of `corpus`, or for usages of one word."""
    requests, skipped = (
        build_word_requests(corpus, word)
        if isinstance(word, str)
        else (build_usage_requests(corpus, word), {})
    )
    report_skipped(requests, skipped)
    if len(requests) > 1:
        raise InputError(f"The usages are of {len(requests)} words. Give those of one.")
    return WordPipeline.fit(method, corpus).load_word(requests[0], random_state)


def _build_requests(
    corpus: Corpus, words: str | Iterable[str] | None, usages: Iterable[Usage] | None, min_count: int
) -> tuple[list[Request], dict[str, str]]:
    if usages is None:
        return (
            (build_vocabulary_requests(corpus, min_count), {})
            if words is None
            else build_word_requests(corpus, words)
        )
    if words is not None:
        raise InputError("Both words and usages were given. Give words of the corpus, or your own usages.")
    requests = build_usage_requests(corpus, usages)
    report_spellings(requests)
    return requests, {}


def _induce_word(pipeline: WordPipeline, random_state: int, compact: bool, request: Request) -> AlignedEntry:
    word = pipeline.load_word(request, random_state)
    entry = pipeline.induce_senses(word, compact)
    if request.note:
        entry = replace(entry, note="; ".join(filter(None, [request.note, entry.note])))
    if request.previous is None:
        return entry, []
    return align_with_previous(request.previous, entry, word, pipeline.corpus)
