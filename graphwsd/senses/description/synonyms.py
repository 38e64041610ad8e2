"""Near-synonyms: words of a sense's class that could fill its contexts, and that resemble the target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.contexts import WORD_CLASSES
from graphwsd.corpus.annotation.english_forms import is_inflected_verb
from graphwsd.senses.description.token_kinds import get_term_classes
from graphwsd.senses.word_sample import WordSample

N_SYNONYMS = 5
MIN_COUNT = 20  # the vector of a rarer word is mostly noise
MIN_VOCABULARY_SIZE = 400  # of such words: the nearest of only a few are not near
MIN_COSINE = 0.25  # with the sense's contexts
MIN_TOPIC_COSINE = 0.45  # with the sense's cue words
MIN_CLASS_PROBABILITY = 0.15
TOPIC_WEIGHT = 0.2  # of the topical cosines with the cue words and with the target
TARGET_WEIGHT = 0.5  # of the cosine with the target, beside 1 for that with the sense's contexts
FREQUENCY_WEIGHT = 0.02  # of the logarithm of a word's count: a definition uses familiar words
CLASS_WEIGHT = 0.06  # of the logarithm of the probability of the sense's class
_MAX_RANK = 16_000
_N_CANDIDATES = 60
_STEM_LENGTH = 5


class Substitutes(NamedTuple):
    """Vocabulary rows that could fill a sense's contexts, of any word class, and their scores."""

    rows: np.ndarray
    scores: np.ndarray


def find_substitutes(word: WordSample, centroids: np.ndarray) -> list[Substitutes]:
    """Return the best substitutes for the target in the contexts of each of `centroids`."""
    space, vocabulary = word.encoder.get_substitutes(), word.vocabulary
    counts = vocabulary.counts[: min(_MAX_RANK, len(space.vectors))]
    size = np.count_nonzero(counts >= MIN_COUNT)  # terms are sorted by count
    if size < MIN_VOCABULARY_SIZE:
        return [Substitutes(np.empty(0, np.int64), np.empty(0))] * len(centroids)
    own_rows = word.get_target_rows(vocabulary)
    target = space.vectors[own_rows[own_rows < len(space.vectors)][:1]].sum(axis=0)
    queries = unit_rows(np.vstack([word.encoder.project_to_word_space(centroids), target]))
    cosines = (space.vectors[:size] @ queries.T).T / space.lengths[:size].clip(1e-9)
    priors = TARGET_WEIGHT * cosines[-1] + FREQUENCY_WEIGHT * np.log(counts[:size], dtype=np.float32)
    is_allowed = vocabulary.is_content[:size].copy()
    is_allowed[own_rows[own_rows < size]] = False
    substitutes = []
    for fits in cosines[:-1]:
        rows = np.flatnonzero((fits >= MIN_COSINE) & is_allowed)
        scores = fits[rows] + priors[rows]
        best = np.argsort(-scores)[:_N_CANDIDATES]
        substitutes.append(Substitutes(rows[best], scores[best]))
    return substitutes


def filter_by_topic(word: WordSample, substitutes: Substitutes, cues: Sequence[str]) -> Substitutes:
    """Return the `substitutes` that share a topic with `cues`, with scores that include the topical cosines.

    The others fit only the syntax of the contexts, as "refer" fits "led to". A function word has no topic.
    """
    vectors, cue_rows = word.encoder.vectors.vectors, word.vocabulary.get_rows(cues)
    target_rows = word.get_target_rows(word.vocabulary)[:1]
    if not len(substitutes.rows) or not word.vocabulary.is_content[target_rows].all():
        return substitutes
    topics = [unit_rows(vectors[rows]).sum(axis=0) for rows in (cue_rows[cue_rows >= 0], target_rows)]
    cosines = unit_rows(vectors[substitutes.rows]) @ unit_rows(np.array(topics)).T
    is_kept = cosines[:, 0] >= MIN_TOPIC_COSINE
    scores = substitutes.scores + TOPIC_WEIGHT * cosines.sum(axis=1)
    return Substitutes(substitutes.rows[is_kept], scores[is_kept])


def select_synonyms(
    word: WordSample, substitutes: Substitutes, column: int | None, language: str = ""
) -> list[str]:
    """Return the best `substitutes` of the word class at index `column`, or of any, with distinct stems."""
    terms, scores = [word.vocabulary.words[row] for row in substitutes.rows.tolist()], substitutes.scores
    if column is not None and word.encoder.word_classes.is_trained:
        probabilities = get_term_classes(word.encoder.word_classes, word.vocabulary, substitutes.rows)[
            :, column
        ]
        scores = scores + CLASS_WEIGHT * np.log(probabilities.clip(MIN_CLASS_PROBABILITY, 0.5))
        scores[probabilities < MIN_CLASS_PROBABILITY] = -np.inf
        if language == "en" and WORD_CLASSES[column] == "v":  # homographs such as "broke" are not lemmatized
            scores[np.array([is_inflected_verb(term) for term in terms], bool)] = -np.inf
    synonyms, stems = [], [word.target.lemma[:_STEM_LENGTH]]
    for index in np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()].tolist():
        term = terms[index]
        if not any(term.startswith(stem) and len(stem) >= _STEM_LENGTH - 1 for stem in stems):
            synonyms.append(term)
            stems.append(term[:_STEM_LENGTH])
            if len(synonyms) == N_SYNONYMS:
                break
    return synonyms
