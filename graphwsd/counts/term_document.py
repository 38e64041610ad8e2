"""Term-by-document counts, where a document is a passage of about a paragraph."""

import numpy as np
from scipy import sparse

from graphwsd.arrays.ragged import compute_offsets, concatenate_ranges
from graphwsd.corpus import Corpus, Tokens
from graphwsd.corpus.tokens import PARAGRAPH
from graphwsd.counts.vocabulary import Vocabulary

LONG_PARAGRAPH = 300  # tokens; text without line breaks comes in paragraphs far longer
SHORT_PASSAGE = 4  # tokens; a heading relates no words to each other
MIN_PASSAGES = 500  # a small corpus is cut finer, towards this number
MAX_PASSAGE_TOKENS = 25_000_000  # a larger corpus is sampled evenly
_PASSAGE_BATCH_SIZE = 20_000


def term_by_passage(corpus: Corpus) -> sparse.csr_array:
    """Count each content term in each passage.

    Args:
        corpus: The corpus, whose `Vocabulary.of(corpus)` indexes the rows.

    Returns:
        A CSR array of shape (term_count, passage_count). The rows of other terms are empty.
    """
    vocabulary = Vocabulary.of(corpus)
    starts, lengths = find_passages(corpus.tokens)
    is_counted = np.append(vocabulary.is_content, False)
    blocks = []
    for first in range(0, len(starts), _PASSAGE_BATCH_SIZE):
        block = slice(first, first + _PASSAGE_BATCH_SIZE)
        rows = vocabulary.get_token_rows(corpus.tokens, concatenate_ranges(starts[block], lengths[block]))
        counted = np.flatnonzero(is_counted[rows])
        indptr = np.searchsorted(counted, compute_offsets(lengths[block])).astype(np.int32)
        shape = len(indptr) - 1, len(vocabulary)
        blocks.append(sparse.csr_array((np.ones(len(counted), np.float32), rows[counted], indptr), shape))
    counts = sparse.vstack(blocks, "csr").T.tocsr()
    counts.sum_duplicates()
    return counts


def find_passages(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Return the start and length of each passage. Long paragraphs are split between sentences."""
    size = int(np.clip(len(tokens) // MIN_PASSAGES, 30, LONG_PARAGRAPH // 2))
    sentences = _split_sentences(tokens, size)
    opens_paragraph = tokens.breaks[sentences] == PARAGRAPH
    paragraphs = np.cumsum(opens_paragraph) - 1
    is_long = np.diff(tokens.paragraph_starts)[paragraphs] > LONG_PARAGRAPH
    pieces = (sentences - tokens.paragraph_starts[paragraphs]) // size * is_long
    starts = sentences[opens_paragraph | (np.diff(pieces, prepend=0) > 0)]
    lengths = np.diff(starts, append=len(tokens))
    useful = np.flatnonzero(lengths >= min(SHORT_PASSAGE, lengths.max()))
    sample_size = int(len(useful) * min(1, MAX_PASSAGE_TOKENS / len(tokens)))
    sampled = useful[np.arange(sample_size) * len(useful) // sample_size]
    return starts[sampled], lengths[sampled]


def _split_sentences(tokens: Tokens, size: int) -> np.ndarray:
    """Return the sentence starts, splitting text without full stops every `size` tokens."""
    lengths = np.diff(tokens.sentence_starts)
    n_pieces = np.where(lengths > LONG_PARAGRAPH, lengths // size, 1)
    return np.repeat(tokens.sentence_starts[:-1], n_pieces) + size * concatenate_ranges(
        np.zeros_like(n_pieces), n_pieces
    )
