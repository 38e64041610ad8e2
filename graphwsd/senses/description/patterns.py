"""Recurring token sequences around a target: collocations, fixed phrases and full names."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.contexts import WORD_CLASSES
from graphwsd.corpus import Occurrences
from graphwsd.corpus.annotation.english_forms import is_inflected_verb
from graphwsd.corpus.lexicon import CAPITALIZED_NOUN_LANGUAGES
from graphwsd.senses.description.token_kinds import (
    FUNCTION_WORDS,
    FunctionWords,
    TokenKind,
    find_name_terms,
    get_string_ids,
    get_term_classes,
    get_type_kinds,
)
from graphwsd.senses.word_sample import WordSample

N_COLLOCATIONS = 6
MIN_PHRASE_SHARE = 0.6  # of a sense's usages
MIN_PHRASE_PARAGRAPHS = 3
WIDTH = 3  # tokens on each side of the target
# The number of tokens before and after the target in each pattern, shortest first.
SPANS = np.array([(0, 1), (1, 0), (1, 1), (0, 2), (2, 0), (2, 1), (1, 2), (0, 3), (3, 0)])
_MIN_EXTENSION_SHARE = 0.6  # of a pattern's usages, above which a longer pattern replaces it
_MIN_LOOSE_PHRASE_SHARE = 0.75  # for a pattern such as "in the light of", which ordinary syntax also gives
_MIN_PREPOSITION_LIFT = 8  # its rate next to the target, over its rate in the corpus
_MIN_GOVERNED_SHARE = 0.85  # for an extension that adds a preposition to a content word
_MIN_SURE_PHRASE_COUNT, _MIN_SURE_PHRASE_SHARE = 20, 0.01  # of a word's usages
_MIN_USAGES_FOR_TRIPLES = 25  # in a sense of this size, a sequence that occurs twice is chance
_MIN_TYPICAL_COUNT, _MIN_TYPICAL_SHARE = 3, 0.005  # of a sense's usages, for a collocation in its label
_MIN_TYPICAL_FRAME_SHARE = 0.2  # the same, for the target with a preposition only
_CENTRALITY_WEIGHT, _HYPHEN_PENALTY = 6.0, 0.8  # on the scale of the logarithm of a document count
_MIN_ATTRIBUTIVE_SHARE = 0.6  # of a sense's usages
_MAX_CLAUSE_TOKENS = 15
_MAX_INSPECTED_USAGES = 150
_HASH_FACTORS = np.random.default_rng(0).integers(2**64, size=2 * WIDTH + 1, dtype=np.uint64) | np.uint64(1)
_COLUMNS = np.arange(-WIDTH, WIDTH + 1)
_OUTER_COLUMNS = WIDTH + SPANS[:, 1] - SPANS[:, 0]  # of the collocate, in a one-sided pattern
_SPAN_MASKS = (-SPANS[:, :1] <= _COLUMNS) & (SPANS[:, 1:] >= _COLUMNS)  # (n_spans, n_columns)


class Collocations(NamedTuple):
    """The collocations of a sense."""

    counts: list[tuple[str, int]]  # as written, most frequent first
    typical: list[str]  # those that other senses seldom have, most typical first
    is_covered: np.ndarray  # whether each usage of the sense has one


def locate_windows(occurrences: Occurrences) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions within `WIDTH` of each usage's last token, and whether each is in its sentence."""
    tokens = occurrences.tokens
    positions = np.where(_COLUMNS < 0, occurrences.starts[:, None], occurrences.ends[:, None] - 1) + _COLUMNS
    sentences = tokens.locate_sentences(occurrences.starts)[:, None]
    inside = (positions >= tokens.sentence_starts[sentences]) & (
        positions < tokens.sentence_starts[sentences + 1]
    )
    inside[:, WIDTH] = True
    return positions * inside, inside


def hash_spans(values: np.ndarray) -> np.ndarray:
    """Return a hash for each window of non-negative `values` and each of `SPANS`."""
    return (values.astype(np.uint64) + np.uint64(1)) @ (_SPAN_MASKS * _HASH_FACTORS).T


@dataclass(frozen=True, eq=False)
class Patterns:
    """The token sequences around the usages of `word`. Methods take the indices of one sense's usages."""

    word: WordSample
    language: str

    def find_collocations(self, members: np.ndarray, is_name: bool) -> Collocations:
        """Return the most salient sequences of `members`, without names unless the sense `is_name`.

        If the word was sampled, the count is the sense's fraction of the sequence's count in the corpus.
        """
        usages, spans = np.nonzero(self._is_collocation[members])
        usages = members[usages]
        keys, first, inverse, counts = np.unique_all(self._form_keys[usages, spans])
        is_kept = counts >= (2 if len(members) < _MIN_USAGES_FOR_TRIPLES else 3)
        is_kept &= 2 * np.bincount(inverse, self._is_fragment[usages, spans]) <= counts
        if not is_name:
            is_kept &= 2 * np.bincount(inverse, self.word.class_probabilities[usages, -1]) <= counts
        keys, counts, first = keys[is_kept], counts[is_kept], first[is_kept]
        usages, spans = usages[first], spans[first]
        collocates = self._rows[usages, _OUTER_COLUMNS[spans]]
        lifts = counts / len(members) / self.word.vocabulary.probabilities[collocates]
        scores = counts**0.75 * np.log(lifts.clip(1))
        is_salient = self._has_content[usages, spans] | (lifts >= _MIN_PREPOSITION_LIFT)
        if not is_name:
            is_salient &= ~find_name_terms(self.word, self.language, collocates)
        ranked = np.lexsort((spans, usages, -scores))
        selected: list[tuple[np.ndarray, int]] = []
        is_covered, seen = np.zeros(len(members), bool), set()
        for index in ranked[is_salient[ranked]][: 3 * N_COLLOCATIONS]:
            matches = self._form_keys[members, spans[index]] == keys[index]
            lemma_key = self._term_keys[usages[index], spans[index]]
            if lemma_key in seen or is_covered[matches].mean() > _MIN_EXTENSION_SHARE:
                continue
            seen.add(lemma_key)
            rows, span = self._extend(members[matches], spans[index], self._form_keys)
            is_covered |= matches
            if len(rows) < 5 and len(set(self._sentences[rows].tolist())) < 2:
                continue
            selected.append((rows, span))
            if len(selected) == N_COLLOCATIONS:
                break
        corpus_counts, typicalities = {}, {}
        centroid = unit_rows(self.word.vectors[members].sum(axis=0))
        for rows, span in selected:
            text = self._get_text(rows, span)
            if text in corpus_counts:
                continue
            sample_count = int((self._form_keys[:, span] == self._form_keys[rows[0], span]).sum())
            corpus_counts[text] = self._count_in_corpus(rows, span, sample_count)
            is_lexical = self._has_content[rows[0], span] or self._is_particle[rows[0], _OUTER_COLUMNS[span]]
            share = _MIN_TYPICAL_SHARE if is_lexical else _MIN_TYPICAL_FRAME_SHARE
            is_capitalized = text != text.lower() and self.language not in CAPITALIZED_NOUN_LANGUAGES
            minimum = max(_MIN_TYPICAL_COUNT, share * len(members), sample_count / 2)
            if len(rows) >= minimum and not is_capitalized:
                typicalities[text] = self._score_typicality(rows, centroid) - _HYPHEN_PENALTY * ("-" in text)
        typical = sorted(typicalities, key=lambda text: -typicalities[text])
        return Collocations(Counter(corpus_counts).most_common(), typical, is_covered)

    def find_phrase(self, members: np.ndarray, pos: str | None) -> tuple[str | None, np.ndarray]:
        """Return the fixed phrase that most of `members` are usages of, or None, and a mask of those members.

        That is a verb with its particle, a noun governed by a preposition, a compound, or a combining
        form such as "post-". A verb or an adjective with its usual preposition is none.
        """
        if pos == "v" and (found := self._find_particle(members)):
            lemma, particle = self.word.target.lemma, found[0]
            return (
                particle + lemma if self._function_words.has_final_particles else f"{lemma} {particle}",
                found[1],
            )
        for span in np.flatnonzero(self._is_bounded[members].mean(axis=0) >= MIN_PHRASE_SHARE).tolist():
            rows = _select_most_frequent(members, self._term_keys[members, span])
            share, row = len(rows) / len(members), rows[0]
            if share < MIN_PHRASE_SHARE or not self._is_bounded[row, span]:
                continue
            before = SPANS[span, 0]
            is_governed = pos in ("n", None) and before and self._is_preposition[row, WIDTH - before]
            # A frame such as "of the bank" is no phrase if the word's other usages have it too.
            has_frame = self._term_keys[:, span] == self._term_keys[row, span]
            is_specific = has_frame.sum() - len(rows) <= (len(has_frame) - len(members)) / 2
            is_fixed = self._has_content[row, span] or (
                is_governed and (before == 1 or (share >= _MIN_LOOSE_PHRASE_SHARE and is_specific))
            )
            if is_fixed and self._is_widespread(rows):
                rows, span = self._extend(rows, span, self._term_keys)
                return self._get_text(self._select_citation_form(rows, span), span), np.isin(members, rows)
        for offset, template in ((1, "{}-"), (-1, "-{}")):
            rows = members[self._kinds[members, WIDTH + offset] == TokenKind.HYPHEN]
            if len(rows) >= MIN_PHRASE_SHARE * len(members) and self._is_widespread(rows):
                form = self._forms[_select_most_frequent(rows, self._forms[rows, WIDTH])[0], WIDTH]
                return template.format(self.word.occurrences.tokens.strings[form]), np.isin(members, rows)
        return None, np.zeros(len(members), bool)

    def is_attributive_participle(self, members: np.ndarray) -> bool:
        """Return whether most of `members` are one English participle before a noun, as in "noted author"."""
        tokens, rows = (
            self.word.occurrences.tokens,
            _select_most_frequent(members, self._forms[members, WIDTH]),
        )
        if self.language != "en" or not is_inflected_verb(tokens.strings[self._forms[rows[0], WIDTH]]):
            return False
        is_lower = tokens.types["capitalized"][self._types[rows, WIDTH + 1]] == 0
        heads = self._rows[rows[is_lower & (self._kinds[rows, WIDTH + 1] == TokenKind.CONTENT)], WIDTH + 1]
        classes = get_term_classes(self.word.encoder.word_classes, self.word.vocabulary, heads)
        head_count = np.count_nonzero(classes[:, WORD_CLASSES.index("r")] < 0.5)
        return bool(head_count >= _MIN_ATTRIBUTIVE_SHARE * len(members))

    def label_phrases(self) -> np.ndarray:
        """Return the index of each usage's fixed phrase, or -1. It needs no senses, so a method may call it.

        Only two kinds are sure without a cluster: a verb with a particle ("figure out"), and a noun without
        an article between two prepositions, of which the first predicts the second ("in charge of").
        """
        is_verb = self.word.class_probabilities[:, WORD_CLASSES.index("v")] > 0.5
        is_lower = self.word.class_probabilities[:, -1] < 0.5
        before, after = self._forms[:, WIDTH - 1], self._forms[:, WIDTH + 1]
        is_governed = self._is_preposition[:, WIDTH - 1] & ~is_verb & is_lower
        has_particle = (
            self._is_particle[:, WIDTH + 1] & is_verb & (not self._function_words.has_final_particles)
        )
        minimum = max(_MIN_SURE_PHRASE_COUNT, _MIN_SURE_PHRASE_SHARE * len(self.word))
        phrases = [has_particle & (after == form) for form in np.unique(after[has_particle])]
        for form in np.unique(before[is_governed]):
            is_phrase = is_governed & (before == form)
            rows = _select_most_frequent(np.flatnonzero(is_phrase), after[is_phrase])
            if self._is_preposition[rows[0], WIDTH + 1] and len(rows) >= MIN_PHRASE_SHARE * is_phrase.sum():
                phrases.append(is_phrase)
        labels = np.full(len(self.word), -1)
        for index, is_phrase in enumerate(sorted((p for p in phrases if p.sum() >= minimum), key=np.argmax)):
            labels[is_phrase] = index
        return labels

    def find_shared_pattern(self, examples: Patterns) -> np.ndarray:
        """Return whether each usage has the pattern that all the usages of `examples` share, if they do."""
        keys = examples._term_keys
        is_shared = (keys == keys[0]).all(axis=0) & examples._is_bounded.all(axis=0) & (len(keys) > 1)
        # A single preposition after the target, as in "bank of", occurs with many senses.
        is_shared[0] &= examples._has_content[0, 0] | examples._is_particle[0, WIDTH + 1]
        if not is_shared.any():
            return np.zeros(len(self.word), bool)
        span = np.flatnonzero(is_shared)[-1]
        return np.asarray(self._term_keys[:, span] == keys[0, span])

    def count_names(self, members: np.ndarray) -> list[tuple[str, float]]:
        """Return the recurring runs of capitalized words around the target, each with its share."""
        members = members[:_MAX_INSPECTED_USAGES]
        kinds, positions = self._kinds[members], self._window[0][members]
        is_capitalized = self.word.occurrences.tokens.get_field("capitalized", positions) > 0
        is_part = is_capitalized & ((kinds == TokenKind.CONTENT) | (kinds == TokenKind.UNKNOWN))
        is_link = (kinds == TokenKind.HYPHEN) | (self._is_name_link[members] & ~is_capitalized)
        extents = [
            (
                np.logical_and.accumulate((is_part | is_link)[:, side], axis=1)
                * is_part[:, side]
                * _COLUMNS[-WIDTH:]
            ).max(axis=1)
            for side in (slice(WIDTH - 1, None, -1), slice(WIDTH + 1, None))
        ]
        names = Counter(self._slice_texts(members, *extents)).most_common(10)
        return [(name, count / len(members)) for name, count in names if count > 1 and name != name.lower()]

    def _score_typicality(self, rows: np.ndarray, centroid: np.ndarray) -> float:
        """Score `rows` by their number of documents and their mean cosine with a sense's `centroid`."""
        document_count = len(set(self.word.documents[rows].tolist()))
        centrality = (self.word.vectors[rows[:_MAX_INSPECTED_USAGES]] @ centroid).mean()
        return float(np.log(document_count) + _CENTRALITY_WEIGHT * centrality)

    def _find_particle(self, members: np.ndarray) -> tuple[str, np.ndarray] | None:
        """Return the particle that most of `members` have, and a mask of those members."""
        tokens, forms = self.word.occurrences.tokens, self._forms[members]
        if self._function_words.has_final_particles:
            following = self.word.occurrences.ends[members, None] + np.arange(_MAX_CLAUSE_TOKENS)
            types = tokens.token_types.take(following, mode="clip")
            lengths = np.argmax(self._type_kinds[types] > TokenKind.HYPHEN, axis=1)
            candidates = tokens.types["form"][types[np.arange(len(members)), lengths - 1]] * (lengths > 0)
        else:
            after_pronoun = self._kinds[members, WIDTH + 1] == TokenKind.FUNCTION
            is_adjacent = self._is_particle[members, WIDTH + 1] | ~after_pronoun
            candidates = np.where(is_adjacent, forms[:, WIDTH + 1], forms[:, WIDTH + 2])
        for particle in get_string_ids(tokens, self._function_words.particles):
            rows = members[candidates == particle]
            if len(rows) >= MIN_PHRASE_SHARE * len(members) and self._is_widespread(rows):
                return tokens.strings[particle], candidates == particle
        return None

    def _is_widespread(self, rows: np.ndarray) -> bool:
        """Test whether `rows` come from several paragraphs, which in a single book stand for documents."""
        paragraphs = self.word.occurrences.tokens.locate_paragraphs(self.word.occurrences.starts[rows[:50]])
        return len(set(paragraphs.tolist())) >= MIN_PHRASE_PARAGRAPHS

    def _extend(self, rows: np.ndarray, span: int, keys: np.ndarray) -> tuple[np.ndarray, int]:
        """Return the usages and the span of the longest pattern that most of `rows` continue into."""
        minimum = max(_MIN_EXTENSION_SHARE * len(rows), 3)
        if len(rows) < minimum:
            return rows, span
        is_longer = (SPANS[span] <= SPANS).all(axis=1) & (self._is_bounded[rows].sum(axis=0) >= minimum)
        for longer in np.flatnonzero(is_longer)[:0:-1]:
            matches = _select_most_frequent(rows, keys[rows, longer])
            # A preposition completes "in charge", but after "important role" it begins another constituent.
            ends = WIDTH + SPANS[longer] * (-1, 1)
            is_open = self._has_content[rows[0], span] and self._is_preposition[matches[0], ends].any()
            required = max(minimum, _MIN_GOVERNED_SHARE * len(rows) * is_open)
            if len(matches) >= required and self._is_bounded[matches[0], longer]:
                return matches, int(longer)
        return rows, span

    def _select_citation_form(self, rows: np.ndarray, span: int) -> np.ndarray:
        """Return the `rows` with one spelling: uninflected if that is common, else the most frequent."""
        tokens = self.word.occurrences.tokens
        lemmas = tokens.get_field("lemma", self._window[0][rows])
        is_inflected = (self._forms[rows] != lemmas) & (self._kinds[rows] == TokenKind.CONTENT)
        uninflected = rows[~is_inflected[:, _SPAN_MASKS[span]].any(axis=1)]
        rows = uninflected if len(uninflected) >= len(rows) / 10 else rows
        return _select_most_frequent(rows, self._form_keys[rows, span])

    def _get_text(self, rows: np.ndarray, span: int) -> str:
        """Return the text of `span` in a usage of `rows` with the median capitalization."""
        rows = rows[:9]
        tokens, positions = self.word.occurrences.tokens, self._window[0][rows][:, _SPAN_MASKS[span]]
        capitals = tokens.get_field("capitalized", positions).sum(axis=1) + 9 * (
            tokens.breaks[positions[:, 0]] > 0
        )
        row = np.argsort(capitals, kind="stable")[max(int((capitals < 9).sum()) - 1, 0) // 2]
        return self._slice_texts(rows[row : row + 1], *SPANS[span])[0]

    def _slice_texts(self, rows: np.ndarray, before: np.ndarray, after: np.ndarray) -> list[str]:
        occurrences = self.word.occurrences
        tokens, first, last = (
            occurrences.tokens,
            occurrences.starts[rows] - before,
            occurrences.ends[rows] - 1 + after,
        )
        bounds = zip(
            tokens.locate_paragraphs(first).tolist(),
            tokens.token_offsets[first].tolist(),
            (tokens.token_offsets[last] + tokens.token_lengths[last]).tolist(),
            strict=True,
        )
        return [
            " ".join(tokens.get_paragraph_text(paragraph)[start:end].split())
            for paragraph, start, end in bounds
        ]

    def _count_in_corpus(self, rows: np.ndarray, span: int, sample_count: int) -> int:
        if self.word.population is None:
            return len(rows)
        key = self._form_keys[rows[0], span]
        total = np.count_nonzero(self._population_keys[span] == key)
        return round(total * len(rows) / sample_count)

    @cached_property
    def _population_keys(self) -> np.ndarray:
        """The form keys of all the word's usages, with a row for each span."""
        population = self.word.population or self.word.occurrences
        positions, inside = locate_windows(population)
        return np.ascontiguousarray(hash_spans(population.tokens.get_field("form", positions) * inside).T)

    @cached_property
    def _function_words(self) -> FunctionWords:
        return FUNCTION_WORDS.get(self.language, FunctionWords())

    @cached_property
    def _window(self) -> tuple[np.ndarray, np.ndarray]:
        return locate_windows(self.word.occurrences)

    @cached_property
    def _sentences(self) -> np.ndarray:
        return self.word.occurrences.tokens.locate_sentences(self.word.occurrences.starts)

    @cached_property
    def _types(self) -> np.ndarray:
        return self.word.occurrences.tokens.token_types[self._window[0]]

    @cached_property
    def _type_kinds(self) -> np.ndarray:
        return get_type_kinds(self.word.occurrences.tokens, self.word.vocabulary)

    @cached_property
    def _kinds(self) -> np.ndarray:
        kinds = np.where(self._window[1], self._type_kinds[self._types], TokenKind.TERMINATOR)
        kinds[:, WIDTH] = TokenKind.CONTENT
        return kinds

    @cached_property
    def _forms(self) -> np.ndarray:
        return self.word.occurrences.tokens.types["form"][self._types] * self._window[1]

    @cached_property
    def _rows(self) -> np.ndarray:
        """The vocabulary row of each token, or -1 for the target and outside the sentence."""
        rows = self.word.vocabulary.get_type_rows(self.word.occurrences.tokens)[self._types]
        return np.where(self._window[1] & (_COLUMNS != 0), rows, -1)

    @cached_property
    def _form_keys(self) -> np.ndarray:
        return hash_spans(self._forms)

    @cached_property
    def _term_keys(self) -> np.ndarray:
        """The hashes of patterns regardless of inflection, which are comparable between samples."""
        return hash_spans(self._rows + 1)

    def _match_forms(self, words: str) -> np.ndarray:
        ids = np.array(get_string_ids(self.word.occurrences.tokens, words), np.int64)
        return np.isin(self._forms, ids, kind="table")

    @cached_property
    def _is_preposition(self) -> np.ndarray:
        return self._match_forms(self._function_words.prepositions)

    @cached_property
    def _is_particle(self) -> np.ndarray:
        return self._match_forms(self._function_words.particles)

    @cached_property
    def _is_name_link(self) -> np.ndarray:
        return self._match_forms(self._function_words.name_links)

    @cached_property
    def _has_content(self) -> np.ndarray:
        """Whether each pattern has a content word beside the target."""
        return self._count_in_spans((self._kinds == TokenKind.CONTENT) & (_COLUMNS != 0)) > 0

    @cached_property
    def _is_bounded(self) -> np.ndarray:
        """Whether each pattern has only words, and ends in content words, prepositions or particles."""
        is_word = (self._kinds <= TokenKind.FUNCTION) | (self._kinds == TokenKind.HYPHEN)
        is_start = (self._kinds == TokenKind.CONTENT) | self._is_preposition
        is_end = is_start | self._is_particle
        is_start[:, :-1] |= self._is_particle[:, :-1] & self._is_preposition[:, 1:]  # as in "out of"
        is_whole = self._count_in_spans(~is_word) == 0
        return is_whole & is_start[:, WIDTH - SPANS[:, 0]] & is_end[:, WIDTH + SPANS[:, 1]]

    @cached_property
    def _is_collocation(self) -> np.ndarray:
        """Whether each pattern is minimal: the target, one collocate, and any function words between them."""
        n_content = self._count_in_spans(self._kinds == TokenKind.CONTENT)
        ends_in_content = (self._kinds[:, _OUTER_COLUMNS] == TokenKind.CONTENT) & (n_content == 2)
        is_verb = self.word.class_probabilities[:, WORD_CLASSES.index("v"), None] > 0.5
        is_adjacent = (SPANS.sum(axis=1) == 1) & ~(is_verb & (SPANS[:, 0] == 1))  # "to" before a verb is none
        is_adjacent &= is_verb | ~self._is_name_link[:, _OUTER_COLUMNS]  # nor is "of" beside a noun
        return np.asarray(self._is_bounded & (SPANS.min(axis=1) == 0) & (ends_in_content | is_adjacent))

    @cached_property
    def _is_fragment(self) -> np.ndarray:
        """Whether each pattern begins or ends inside a hyphenated word, as "order logic" does."""
        is_hyphen = np.pad(self._kinds == TokenKind.HYPHEN, ((0, 0), (1, 1)))
        return np.asarray(is_hyphen[:, WIDTH - SPANS[:, 0]] | is_hyphen[:, WIDTH + 2 + SPANS[:, 1]])

    def _count_in_spans(self, flags: np.ndarray) -> np.ndarray:
        return flags.astype(np.float32) @ _SPAN_MASKS.T.astype(np.float32)


def _select_most_frequent(rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return the `rows` that have the most frequent of `keys`, or of equally frequent ones the earliest."""
    ordered = np.sort(keys)
    counts = ordered.searchsorted(keys, "right") - ordered.searchsorted(keys)
    return rows[keys == keys[counts.argmax()]]
