"""Complete a lemma's paradigm by analogy with the lemmas that end like it.

A lemmatiser's dictionary gives each form one lemma, so a paradigm lacks the forms that are homographs:
"mining" is a lemma, and so is missing from "mine". Lemmas with the same ending and similar paradigms
("dine", "line") show which forms are missing.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
lazy from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from graphwsd.arrays.ragged import compute_offsets
from graphwsd.corpus.annotation.english_forms import IRREGULAR_FORMS, UNINFLECTED_WORDS
from graphwsd.corpus.annotation.language import get_dictionary_code
from graphwsd.corpus.annotation.normalization import fold
from graphwsd.fileio.storage import Arrays

type Rule = tuple[str, str]  # the suffix to remove from a lemma, and the suffix to append

NEIGHBORS_PER_SIDE = 40
MIN_VOTE_SHARE = 0.5
MIN_STEM_LENGTH = 3
MIN_UNKNOWN_LEMMA_LENGTH = 6  # with no paradigm to compare, short words resemble each other by chance
MIN_IMPLICATION = 0.7
_MAX_SHARED_SUFFIX = 6


@cache
def build_paradigm_arrays(language: str) -> Arrays:
    """Invert the dictionary of `language`: a line of forms for each lemma, sorted by reversed lemma."""
    forms_by_lemma = defaultdict(list)
    if code := get_dictionary_code(language):
        dictionary: Any = DEFAULT_DICTIONARY_FACTORY.get_dictionary(code)
        for form, lemma in dictionary._dict.items():  # the public view decodes each entry
            if form != lemma:
                forms_by_lemma[lemma].append(form)
    lemmas = sorted(forms_by_lemma, key=lambda lemma: fold(lemma.decode(), language)[::-1])
    lines = [b"\t".join([lemma, *forms_by_lemma[lemma]]) for lemma in lemmas]
    offsets = compute_offsets(np.fromiter(map(len, lines), np.int64, len(lines)))
    return {"lines": np.frombuffer(b"".join(lines), np.uint8), "offsets": offsets}


@dataclass(frozen=True)
class Paradigm:
    """A dictionary entry. `lemma` is folded, and `rules` derive its other forms."""

    lemma: str
    is_capitalized: bool
    rules: frozenset[Rule]

    def apply(self, rule: Rule) -> str:
        """Return the form that `rule` derives."""
        return self.lemma.removesuffix(rule[0]) + rule[1]


class ParadigmTable:
    """Lookups in the output of `build_paradigm_arrays`."""

    def __init__(self, language: str, arrays: Arrays) -> None:
        self._language, self._lines = language, np.asarray(arrays["lines"])
        self._offsets = np.asarray(arrays["offsets"])
        self._get_entry = lru_cache(20_000)(self._read_entry)

    def get_paradigms(self, lemma: str) -> list[Paradigm]:
        """Return the entries of the folded `lemma`: German has "Essen" and "essen"."""
        return [entry for entry in self._get_neighbors(lemma, 3) if entry.lemma == lemma]

    def get_irregular_forms(self, lemma: str) -> list[str]:
        """Return the forms of `lemma` that no analogy gives."""
        return IRREGULAR_FORMS.get(lemma, []) if self._language == "en" else []

    def predict_forms(self, paradigm: Paradigm, candidates: Container[str]) -> list[str]:
        """Return those of `candidates` that `paradigm` lacks and most similar paradigms have."""
        lemma = paradigm.lemma
        if len(lemma) < (MIN_STEM_LENGTH if paradigm.rules else MIN_UNKNOWN_LEMMA_LENGTH):
            return []
        neighbors = [entry for entry in self._get_neighbors(lemma) if entry.lemma != lemma]
        rules = frozenset().union(*(entry.rules for entry in neighbors)) - paradigm.rules
        forms = [
            form
            for rule in rules
            if len(rule[0]) < len(lemma)
            and lemma.endswith(rule[0])
            and (form := paradigm.apply(rule)) in candidates
            and len(form) >= MIN_STEM_LENGTH
            and _compute_vote_share(paradigm, rule, neighbors) >= MIN_VOTE_SHARE
        ]
        if self._language != "en":
            return forms
        # A verb has an -ing form, even where the dictionary lists that as a noun for all of its neighbors.
        past_forms = [form for form in map(paradigm.apply, paradigm.rules) if form.endswith("ed")]
        if not any(suffix.endswith("ing") for _, suffix in paradigm.rules):
            forms += [form for past in past_forms if (form := past.removesuffix("ed") + "ing") in candidates]
        has_irregular_past = lemma in IRREGULAR_FORMS  # "seed" is no form of "see"
        return [
            form
            for form in forms
            if form not in UNINFLECTED_WORDS and not (has_irregular_past and form.endswith("ed"))
        ]

    def is_contradicted(
        self, paradigm: Paradigm, form: str, is_attested: Callable[[list[str]], bool]
    ) -> bool:
        """Return whether a corpus lacks the forms of `paradigm` that accompany `form` in similar paradigms.

        With "inns" and no "inned", "inning" is not of "inn". `is_attested` tests a list of forms.
        """
        rule = _derive_rule(paradigm.lemma, form)
        neighbors = [entry for entry in self._get_neighbors(paradigm.lemma) if entry.lemma != paradigm.lemma]
        totals = Counter(other for entry in neighbors for other in entry.rules)
        joint = Counter(other for entry in neighbors if rule in entry.rules for other in entry.rules)
        implying = [
            other for other in paradigm.rules - {rule} if joint[other] >= MIN_IMPLICATION * totals[other]
        ]
        is_regular = any(joint[other] >= 3 for other in implying)
        unrelated = paradigm.rules - {rule, *implying}
        return (
            is_regular
            and not is_attested([paradigm.apply(other) for other in implying])
            and is_attested([paradigm.apply(other) for other in unrelated])
        )

    def _get_neighbors(self, lemma: str, count: int = NEIGHBORS_PER_SIDE) -> list[Paradigm]:
        """Return `count` entries on each side of `lemma` in the order of reversed spelling."""
        indices = range(len(self._offsets) - 1)
        index = bisect_left(indices, lemma[::-1], key=lambda index: self._get_entry(index).lemma[::-1])
        return list(map(self._get_entry, indices[max(index - count, 0) : index + count]))

    def _read_entry(self, index: int) -> Paradigm:
        line = self._lines[self._offsets[index] : self._offsets[index + 1]].tobytes().decode()
        lemma, *forms = fold(line, self._language).split("\t")
        rules = frozenset(_derive_rule(lemma, form) for form in forms if form != lemma)
        return Paradigm(lemma, line[0].isupper(), rules)


def _derive_rule(lemma: str, form: str) -> Rule:
    stem_length = len(lemma) if form.startswith(lemma) else _count_shared_prefix(lemma, form)
    return lemma[stem_length:], form[stem_length:]


def _count_shared_prefix(first: str, second: str) -> int:
    for index, (left, right) in enumerate(zip(first, second, strict=False)):
        if left != right:
            return index
    return min(len(first), len(second))


def _compute_vote_share(paradigm: Paradigm, rule: Rule, neighbors: list[Paradigm]) -> float:
    """Return the share of `neighbors` that have `rule`, weighted by shared ending and paradigm overlap."""
    votes, total, supporter_count = 0.0, 0.0, 0
    for entry in neighbors:
        shared_length = _count_shared_prefix(paradigm.lemma[::-1], entry.lemma[::-1])
        if shared_length < max(len(rule[0]), 1) or entry.is_capitalized != paradigm.is_capitalized:
            continue
        has_rule = rule in entry.rules
        overlap = len(paradigm.rules & entry.rules)
        similarity = (overlap + 0.5) / (len(paradigm.rules) + len(entry.rules) - overlap - has_rule + 0.5)
        weight = 2 ** min(shared_length, _MAX_SHARED_SUFFIX) * (similarity**2 if paradigm.rules else 1)
        votes, total = votes + weight * has_rule, total + weight
        supporter_count += has_rule
    return votes / total if supporter_count >= 2 else 0.0
