"""The terms around each usage."""

from functools import cache

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import make_read_only
from graphwsd.arrays.kernels import compile_kernel
from graphwsd.corpus import Occurrences
from graphwsd.corpus.occurrences import CONTEXT_TOKENS
from graphwsd.corpus.tokens import PARAGRAPH
from graphwsd.counts import Vocabulary

BEFORE, BOTH_SIDES, AFTER = -1, 0, 1


def context_terms(
    occurrences: Occurrences,
    vocabulary: Vocabulary,
    width: int = CONTEXT_TOKENS,
    *,
    sentence: bool = False,
    decay: float = 0,
    other_sentences: float = 1,
    side: int = BOTH_SIDES,
) -> sparse.csr_array:
    """Return the content terms around each usage, excluding the target itself.

    Args:
        occurrences: The usages.
        vocabulary: The terms to look for. Other tokens are ignored.
        width: The number of tokens on each side, within the paragraph.
        sentence: Whether to stop at the sentence boundary.
        decay: A token's weight is its distance to the power -`decay`.
        other_sentences: The factor on the weight of a token outside the usage's sentence.
        side: -1 for the tokens before the usage, 1 for those after it, 0 for both.

    Returns:
        A sparse matrix of shape (n_usages, n_terms), with a separate entry for each token.
    """
    n_usages, tokens = len(occurrences), occurrences.tokens
    indptr, rows = np.zeros(n_usages + 1, np.int64), np.empty(2 * width * n_usages, np.int32)
    weights = np.empty(len(rows), np.float32)
    _gather_terms(
        np.ascontiguousarray(occurrences.starts, np.int64),
        np.ascontiguousarray(occurrences.ends, np.int64),
        make_read_only(tokens.token_types),
        make_read_only(tokens.breaks),
        vocabulary.get_type_rows(tokens),
        make_read_only(vocabulary.is_content),
        _compute_distance_weights(width, decay),
        0.0 if sentence else float(other_sentences),
        side,
        indptr,
        rows,
        weights,
    )
    entries = slice(indptr[-1])
    indptr = indptr.astype(np.int32) if len(rows) < 2**31 else indptr
    return sparse.csr_array((weights[entries], rows[entries], indptr), (n_usages, len(vocabulary)))


def get_adjacent_rows(occurrences: Occurrences, vocabulary: Vocabulary, steps: np.ndarray) -> np.ndarray:
    """Return the term row at each of `steps` from each usage, or -1 if unknown or outside the sentence."""
    tokens = occurrences.tokens
    origins = np.where(steps > 0, occurrences.ends[:, None] - 1, occurrences.starts[:, None])
    positions = origins + steps
    inside = (positions >= 0) & (positions < len(tokens))
    leftmost = np.minimum(origins, positions)
    for crossed in range(1, abs(steps).max() + 1):
        inside &= (tokens.breaks.take(leftmost + crossed, mode="clip") == 0) | (crossed > abs(steps))
    return np.where(inside, vocabulary.get_token_rows(tokens, positions * inside), -1)


@cache
def _compute_distance_weights(width: int, decay: float) -> np.ndarray:
    return np.arange(1, width + 1, dtype=np.float32) ** -np.float32(decay)


@compile_kernel(boundscheck=True)  # large corpus columns are not verified on load
def _gather_terms(
    starts: np.ndarray,
    ends: np.ndarray,
    token_types: np.ndarray,
    breaks: np.ndarray,
    type_rows: np.ndarray,
    is_content: np.ndarray,
    distance_weights: np.ndarray,
    other_sentences: float,
    side: int,
    indptr: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
) -> None:
    entry = 0
    for usage in range(len(starts)):
        target_row = type_rows[token_types[ends[usage] - 1]]
        for step in range(-1 if side <= 0 else 1, 2 if side >= 0 else 0, 2):
            position, scale = (starts[usage] if step < 0 else ends[usage] - 1), 1.0
            for distance in range(len(distance_weights)):
                crossed = position + (step > 0)  # a break belongs to the token after it
                if crossed == len(breaks) or breaks[crossed] == PARAGRAPH:
                    break
                if breaks[crossed]:
                    scale = other_sentences
                if scale == 0:
                    break
                position += step
                row = type_rows[token_types[position]]
                rows[entry], weights[entry] = row, scale * distance_weights[distance]
                entry += (row >= 0) & (row != target_row) & is_content[row]
        indptr[usage + 1] = entry
