"""Select example sentences: whole, readable and unmistakably of their sense.

The criteria for readability follow GDEX (Kilgarriff and others, 2008).
"""

import numpy as np

from graphwsd.arrays.ragged import compute_offsets, concatenate_ranges
from graphwsd.senses.description.token_kinds import TokenKind, get_type_kinds
from graphwsd.senses.sense import N_EXAMPLES
from graphwsd.senses.word_sample import WordSample

_MAX_CANDIDATES = 80  # of each sense, whose sentences are inspected
_MIN_TOKENS, _MAX_TOKENS = 9, 26  # the range of sentence lengths without a penalty
_MAX_INSPECTED_TOKENS = 60
_RARE_RANK = 8000  # in the vocabulary
_TOKEN_PENALTIES = np.zeros(len(TokenKind))
_TOKEN_PENALTIES[[TokenKind.UNKNOWN, TokenKind.NUMBER, TokenKind.PUNCTUATION]] = 0.07, 0.04, 0.025
_TOKEN_PENALTIES[[TokenKind.BRACKET, TokenKind.MARKUP]] = 0.15, 0.6


def sample_usages(
    word: WordSample, labels: np.ndarray, centroids: np.ndarray, size: int, bonuses: np.ndarray | float = 0.0
) -> list[np.ndarray]:
    """Return the usage indices that each sense keeps: its examples, then a random sample.

    Args:
        word: The usages.
        labels: The sense index of each usage, or a negative number.
        centroids: A unit vector for each sense.
        size: The number of usages for each sense, which is at least `N_EXAMPLES`.
        bonuses: A term for each usage that is added to its score as an example, on the scale of a cosine.
    """
    cosines, indices = word.vectors @ centroids.T, np.arange(len(word))
    own = cosines[indices, labels]
    cosines[indices, labels] = 0
    # Beyond a clear margin over the other senses, readability matters more than typicality.
    scores = 0.5 * own + np.minimum(own - cosines.max(axis=1), 0.25) + bonuses
    starts, ends = _locate_texts(word)
    lengths = ends - starts
    scores -= 0.7 * np.log(np.maximum(np.maximum(_MIN_TOKENS / lengths, lengths / _MAX_TOKENS), 1))

    shuffled = np.random.default_rng(0).permutation(len(word))  # the seed of the method does not matter
    members = [shuffled[labels[shuffled] == label] for label in range(len(centroids))]
    candidates = [rows[np.argsort(-scores[rows], kind="stable")[:_MAX_CANDIDATES]] for rows in members]
    inspected = np.concatenate(candidates)
    if len(inspected):
        scores[inspected] -= _compute_penalties(word, inspected, starts[inspected], ends[inspected])
    samples = []
    for rows, best in zip(members, candidates, strict=True):
        examples = _select_diverse(word, best, scores[best], starts[best])
        others = [index for index in rows[:size].tolist() if index not in examples]
        samples.append(np.array((examples + others)[: max(size, N_EXAMPLES)], np.int64))
    return samples


def _locate_texts(word: WordSample) -> tuple[np.ndarray, np.ndarray]:
    """Return the token range that is printed for each usage: its sentence, or all of a given text."""
    tokens = word.occurrences.tokens
    bounds = tokens.sentence_starts if word.given_usages is None else tokens.paragraph_starts
    indices = np.searchsorted(bounds, word.occurrences.starts, "right")
    return bounds[indices - 1], bounds[indices]


def _compute_penalties(
    word: WordSample, indices: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Return how poorly the text of each usage at `indices` reads on its own."""
    tokens, lengths = word.occurrences.tokens, np.minimum(ends - starts, _MAX_INSPECTED_TOKENS)
    types, offsets = tokens.token_types[concatenate_ranges(starts, lengths)], compute_offsets(lengths)[:-1]
    type_kinds = get_type_kinds(tokens, word.vocabulary)
    kinds, rows = type_kinds[types], word.vocabulary.get_type_rows(tokens)[types]
    is_capitalized = tokens.types["capitalized"][types] > 0
    target_rows = word.vocabulary.get_token_rows(tokens, word.occurrences.ends[indices] - 1)

    def count_tokens(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, offsets, dtype=float)

    n_function_words = count_tokens(kinds == TokenKind.FUNCTION)
    last_word_ends = tokens.token_offsets[ends - 2] + tokens.token_lengths[ends - 2]
    return np.asarray(
        count_tokens(_TOKEN_PENALTIES[kinds] + 0.03 * (rows > _RARE_RANK) + 0.02 * is_capitalized)
        + 1.0 * (type_kinds[tokens.token_types[ends - 1]] != TokenKind.TERMINATOR)
        + 0.5 * (tokens.token_offsets[ends - 1] > last_word_ends)  # a gap where markup was removed
        + 0.7 * ~is_capitalized[offsets]
        + 0.3 * (count_tokens(kinds == TokenKind.TERMINATOR) > 1)
        + 0.15 * (count_tokens(rows == np.repeat(target_rows, lengths)) > 1)
        + 2.0 * np.maximum(0.25 - n_function_words / lengths, 0)  # a list or a caption has few
    )


def _select_diverse(
    word: WordSample, indices: np.ndarray, scores: np.ndarray, starts: np.ndarray
) -> list[int]:
    """Select high-scoring usages that differ from each other, from different documents if possible."""
    vectors, documents = word.vectors[indices], word.documents[indices]
    examples, redundancy = [], np.zeros(len(indices))
    for _ in range(min(N_EXAMPLES, len(indices))):
        selected = int(np.argmax(scores - redundancy))
        examples.append(int(indices[selected]))
        proximity = 0.3 * (documents == documents[selected]) + 3 * (starts == starts[selected])
        redundancy = np.maximum(redundancy, 0.5 * (vectors @ vectors[selected]) ** 4 + proximity)
        redundancy[selected] = np.inf
    return examples
