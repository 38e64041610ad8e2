"""Find the usages of all of an inventory's words in a text."""

from collections import defaultdict
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from graphwsd.arrays.ragged import concatenate_ranges
from graphwsd.corpus import Occurrences, Target, Tokens
from graphwsd.corpus.targets import Form
from graphwsd.corpus.word_classes.tagger import WordClassTagger


class Matcher:
    """Looks each type of a text up once, so that the cost does not grow with the number of targets.

    A token matches as in `Target.get_types`, so that tagging counts the usages that the corpus counted.
    """

    def __init__(self, targets: Sequence[Target], word_classes: WordClassTagger | None = None) -> None:
        self.targets, self.word_classes = targets, word_classes or WordClassTagger.create_empty()
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_form: dict[Form, list[int]] = defaultdict(list)
        for index, target in enumerate(targets):
            self._by_word[target.words[-1]].append(index)
            for form in target.forms:
                self._by_form[form].append(index)
        self._strings = {*self._by_word, *(form for form, _ in self._by_form)}
        self._lengths = np.array([len(target.words) for target in targets], np.int64)
        self._pos = np.array([target.required_pos or "" for target in targets], str)
        self._type_matches: WeakKeyDictionary[Tokens, tuple[np.ndarray, ...]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple:
        return Matcher, (self.targets, self.word_classes)

    def find(self, tokens: Tokens, first: int = 0, end: int | None = None) -> tuple[Occurrences, np.ndarray]:
        """Return the usages among the tokens from `first` to `end`, in order, and the target index of each.

        A phrase has priority over its last word, a token's own form over its lemma, and its lemma over
        `Target.forms`. One usage may still have several targets, such as "plant.n" and "plant.v" in a
        text whose parts of speech are unknown.
        """
        if tokens not in self._type_matches:
            self._type_matches[tokens] = self._match_types(tokens)
        counts, offsets, matches = self._type_matches[tokens]
        token_types = tokens.token_types[first:end]
        positions = np.flatnonzero(counts.take(token_types))
        types = token_types[positions]
        sizes = counts[types]
        indices, penalties = matches[concatenate_ranges(offsets[types], sizes)].T
        positions = positions.repeat(sizes) + first

        rows = np.flatnonzero(self._check_restrictions(tokens, indices, positions))
        rows = rows[_find_run_maxima(positions[rows], 3 * self._lengths[indices[rows]] - penalties[rows])]
        indices, ends = indices[rows], positions[rows] + 1
        return Occurrences(tokens, ends - self._lengths[indices], ends), indices

    def _match_types(self, tokens: Tokens) -> tuple[np.ndarray, ...]:
        """Return each type's match count and offset, and a (target index, penalty) row for each match."""
        strings, types = tokens.strings, tokens.types
        is_relevant = np.fromiter(map(self._strings.__contains__, strings), bool, len(strings))
        (candidates,) = (is_relevant.take(types["form"]) | is_relevant.take(types["lemma"])).nonzero()
        counts, offsets = np.zeros((2, len(types)), np.int64)
        matches: list[tuple[int, int]] = []
        for candidate in candidates.tolist():
            row = types.item(candidate)
            form = strings[row[0]], bool(row[-1])
            penalties = dict.fromkeys(self._by_form.get(form, ()), 2)
            penalties.update(dict.fromkeys(self._by_word.get(strings[row[1]], ()), 1))
            penalties.update(dict.fromkeys(self._by_word.get(form[0], ()), 0))
            rows = [item for item in penalties.items() if form not in self.targets[item[0]].excluded_forms]
            counts[candidate], offsets[candidate] = len(rows), len(matches)
            matches += rows
        return counts, offsets, np.array(matches, np.int64).reshape(-1, 2)

    def _check_restrictions(self, tokens: Tokens, indices: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Return a mask of the matches that have their target's part of speech and preceding words."""
        is_match = self._lengths[indices] == 1
        if not is_match.all():
            restricted = np.flatnonzero(~is_match)
            restricted = restricted[np.argsort(indices[restricted])]
            for rows in np.split(restricted, np.flatnonzero(np.diff(indices[restricted])) + 1):
                is_match[rows] = self.targets[indices[rows[0]]].match_at(tokens, positions[rows])
        required = self._pos[indices]
        for pos in set(required[required != ""].tolist()):
            starts = positions[required == pos]
            is_match[required == pos] = self.word_classes.match_pos(
                Occurrences(tokens, starts, starts + 1), pos
            )
        return is_match


def _find_run_maxima(keys: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return a mask of the items with the highest score in their run of equal `keys`."""
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    if is_first.all():
        return is_first
    return np.maximum.reduceat(scores, np.flatnonzero(is_first))[np.cumsum(is_first) - 1] == scores
