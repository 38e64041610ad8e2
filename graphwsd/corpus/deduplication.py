"""Find repeated text: copies of documents and paragraphs, and boilerplate such as footers."""

import hashlib
import re
import warnings
from collections import Counter
from collections.abc import Iterator

import numpy as np

from graphwsd.arrays.kernels import compile_kernel
from graphwsd.arrays.ragged import compute_offsets
from graphwsd.corpus.corpus import Corpus
from graphwsd.corpus.excerpts import excerpt, select_sentences
from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.tokens import Tokens
from graphwsd.errors import GraphWsdWarning

MIN_DISTINCT_SENTENCES = 50  # a corpus with fewer is a constructed example, whose repeats are intended
MIN_BOILERPLATE_COUNT = 5  # how often a sentence must recur, numbers and dates aside, to be boilerplate
MIN_BOILERPLATE_WORDS = 2
MAX_NEGLIGIBLE_SHARE = 0.02  # of the tokens of a corpus

_NUMERAL = re.compile(r"\W*\d")
_OTHER, _WORD, _NUMBER = range(3)
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def drop_repeated_occurrences(corpus: Corpus, occurrences: Occurrences) -> Occurrences:
    """Return the `occurrences` in `corpus` that are not in a later copy of a paragraph or of boilerplate."""
    is_repeated = _get_repeats(corpus)["is_repeated_sentence"]
    return occurrences[~is_repeated[corpus.tokens.locate_sentences(occurrences.starts)]]


def deduplicate_corpus(corpus: Corpus) -> Corpus:
    """Return `corpus` without its repeated sentences, or `corpus` itself if their share is negligible."""
    repeats = _get_repeats(corpus)
    if repeats["repeated_token_count"][0] <= MAX_NEGLIGIBLE_SHARE * corpus.n_tokens:
        return corpus

    def build_corpus() -> Corpus:
        with corpus.detect_damage(verify=True):
            tokens = select_sentences(corpus.tokens, np.flatnonzero(~repeats["is_repeated_sentence"]))
        deduplicated = Corpus.from_shards([tokens], corpus.annotator, {})
        deduplicated.store.share_directories(corpus.store, "deduplicated-")  # its models are fitted once
        return deduplicated

    return corpus.store.keep(("deduplicated",), build_corpus)


def append_new_documents(corpus: Corpus, added: Corpus) -> Corpus:
    """Return `corpus + added` without the documents whose text and metadata `corpus` already has."""
    remaining = Counter(_hash_documents(corpus.tokens))
    is_new = added.tokens.document_paragraphs > 0
    for index, fingerprint in enumerate(_hash_documents(added.tokens)):
        remaining[fingerprint] -= 1
        is_new[index] &= remaining[fingerprint] < 0
    if repeated_count := added.n_documents - int(is_new.sum()):
        message = (
            f"Left out {repeated_count:,} of {added.n_documents:,} documents: the corpus already has them."
        )
        warnings.warn(message, GraphWsdWarning, stacklevel=2)
        if not is_new.any():
            return corpus
        paragraphs = np.flatnonzero(np.repeat(is_new, added.tokens.document_paragraphs))
        added = Corpus.from_shards([excerpt(added.tokens, paragraphs)], added.annotator, added.left_out)
    return corpus + added


def _hash_documents(tokens: Tokens) -> Iterator[bytes]:
    texts = compute_offsets(tokens.paragraph_bytes)[compute_offsets(tokens.document_paragraphs)].tolist()
    records = compute_offsets(tokens.metadata_bytes).tolist()
    for index in range(len(texts) - 1):
        digest = hashlib.sha256(tokens.metadata[records[index] : records[index + 1]].data)
        digest.update(tokens.text[texts[index] : texts[index + 1]].data)
        yield digest.digest()


def _get_repeats(corpus: Corpus) -> dict[str, np.ndarray]:
    key = ("repeated-sentences", MIN_DISTINCT_SENTENCES, MIN_BOILERPLATE_COUNT, MIN_BOILERPLATE_WORDS)
    return corpus.store.get(key, lambda: _find_repeats(corpus.tokens), dict)


def _find_repeats(tokens: Tokens) -> dict[str, np.ndarray]:
    """Flag the sentences in later copies of a paragraph or of boilerplate, and count their tokens."""
    kinds = list(map(_classify_string, tokens.strings))
    forms = np.ascontiguousarray(tokens.types["form"])
    hashes, templates, word_counts = _hash_sentences(
        tokens.token_types, tokens.sentence_starts, forms, np.array(kinds, np.uint8)[forms]
    )
    first_sentences = np.searchsorted(tokens.sentence_starts, tokens.paragraph_starts)
    starts, sentence_counts = first_sentences[:-1], np.diff(first_sentences)
    is_copy, _ = _flag_later_copies(np.add.reduceat(hashes, starts))
    is_repeated = np.repeat(is_copy, sentence_counts)
    # Boilerplate is counted without the copies, so that a corpus read twice gives the clean corpus's result.
    # A document's only sentence, such as a news line that differs from others in a number, is its content.
    documents = tokens.locate_documents(tokens.sentence_starts[:-1])
    is_accompanied = np.bincount(documents)[documents] > 1
    candidates = np.flatnonzero(~is_repeated & is_accompanied & (word_counts >= MIN_BOILERPLATE_WORDS))
    is_later, counts = _flag_later_copies(templates[candidates])
    is_repeated[candidates] = is_later & (counts >= MIN_BOILERPLATE_COUNT)
    if np.count_nonzero(~is_repeated) < MIN_DISTINCT_SENTENCES:
        is_repeated[:] = False
    return {
        "is_repeated_sentence": is_repeated,
        "repeated_token_count": np.diff(tokens.sentence_starts)[is_repeated].sum(keepdims=True),
    }


def _classify_string(string: str) -> int:
    if string.isalpha():
        return _WORD
    return _NUMBER if _NUMERAL.match(string) else _WORD if any(map(str.isalpha, string)) else _OTHER


def _flag_later_copies(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each of `hashes`, whether it occurs earlier and how often it occurs."""
    _, first, inverse, counts = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    return first[inverse] < np.arange(len(hashes)), counts[inverse]


@compile_kernel()
def _hash_sentences(
    token_types: np.ndarray, starts: np.ndarray, forms: np.ndarray, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each sentence's hash, the hash of its template, and the number of words in the template.

    The template omits punctuation, numbers and the word before a number ("3 May 2020", "May 3, 2020"), so
    that page numbers and dates do not affect it.
    """
    count = len(starts) - 1
    hashes, templates = np.zeros(count, np.uint64), np.zeros(count, np.uint64)
    word_counts = np.zeros(count, np.int32)
    for sentence in range(count):
        end = starts[sentence + 1]
        for position in range(starts[sentence], end):
            token_type = token_types[position]
            hashes[sentence] = _mix_hash(hashes[sentence], forms[token_type])
            precedes_number = position + 1 < end and kinds[token_types[position + 1]] == _NUMBER
            if kinds[token_type] == _WORD and not precedes_number:
                templates[sentence] = _mix_hash(templates[sentence], forms[token_type])
                word_counts[sentence] += 1
    return hashes, templates, word_counts


@compile_kernel()
def _mix_hash(state: np.uint64, value: int) -> np.uint64:
    product = (state + np.uint64(value)) * _HASH_MULTIPLIER
    return (product ^ (product >> np.uint64(29))) * _HASH_MULTIPLIER
