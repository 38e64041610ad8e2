"""Fill in the description of senses from their usages."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np

from graphwsd.arrays.dense import sum_by_label, unit_rows
from graphwsd.contexts import WORD_CLASSES
from graphwsd.corpus import Usage, fold
from graphwsd.corpus.lexicon import CAPITALIZED_NOUN_LANGUAGES
from graphwsd.senses.classifier import NO_SENSE
from graphwsd.senses.cue_words import find_cue_words
from graphwsd.senses.description.examples import sample_usages
from graphwsd.senses.description.labels import is_combining_form
from graphwsd.senses.description.patterns import Patterns
from graphwsd.senses.description.stability import estimate_stabilities
from graphwsd.senses.description.synonyms import (
    Substitutes,
    filter_by_topic,
    find_substitutes,
    select_synonyms,
)
from graphwsd.senses.description.token_kinds import find_name_terms, get_term_classes
from graphwsd.senses.sense import Sense
from graphwsd.senses.word_sample import WordSample

NAME = WORD_CLASSES.index("name")  # the last column of class probabilities
MIN_CLASS_SHARE = 0.4  # of a sense's usages; otherwise its class is mixed
MIN_FULL_NAME_SHARE = 0.5  # otherwise the sense is a group of names
MIN_BARE_NAME_SHARE = 0.4  # for the target alone, which longer names may stand for too
USAGES_PER_SUBSENSE_DIVISOR = 3  # a sub-sense keeps this many times fewer usages than a sense
_CLASS_BONUS = 0.4  # in an example's score, for a usage that is surely of its sense's class
_PHRASE_BONUS = 1.0
_COLLOCATION_BONUS = 0.15


@dataclass(frozen=True, eq=False)
class Describer:
    """Describes senses by their usages in `word`, which is text in `language`."""

    word: WordSample
    language: str
    usages_per_sense: int
    kept_usages: dict[int, Usage] = field(default_factory=dict, init=False)  # of the senses described so far

    def describe(self, drafts: Sequence[Sense], labels: np.ndarray, sublabels: np.ndarray) -> list[Sense]:
        """Return `drafts` with their usages and descriptions, ready for `label_senses`.

        Args:
            drafts: Senses with ids, shares, counts and sub-senses. Given cue words and stabilities stay.
            labels: The index in `drafts` of each usage, or NO_SENSE.
            sublabels: The index of each usage among the sub-senses of its sense, or NO_SENSE.
        """
        subsenses = [subsense for sense in drafts for subsense in sense.subsenses]
        starts = np.cumsum([0, *(len(sense.subsenses) for sense in drafts)])
        leaves = np.where((labels >= 0) & (sublabels >= 0), starts[labels] + sublabels, NO_SENSE)
        centroids = unit_rows(sum_by_label(self.word.vectors, labels, len(drafts)))
        subcentroids = unit_rows(sum_by_label(self.word.vectors, leaves, len(subsenses)))
        substitutes = find_substitutes(self.word, np.vstack([centroids, subcentroids]))  # in one pass

        senses = self._describe_level(drafts, labels, centroids, substitutes)
        if not subsenses:
            return senses
        parents = [sense for sense in senses for _ in sense.subsenses]
        subsenses = self._describe_level(subsenses, leaves, subcentroids, substitutes[len(drafts) :], parents)
        return [
            replace(sense, subsenses=tuple(subsenses[start : start + len(sense.subsenses)]))
            for sense, start in zip(senses, starts, strict=False)
        ]

    def count_forms(self) -> dict[str, int]:
        """Return the number of the word's usages in each folded form, most frequent first."""
        occurrences = self.word.population or self.word.occurrences
        tokens, counts = occurrences.tokens, Counter[str]()
        lengths = occurrences.ends - occurrences.starts
        for length in np.unique(lengths).tolist():
            forms = tokens.get_field("form", occurrences.starts[lengths == length, None] + np.arange(length))
            keys = forms.astype(np.uint64) @ np.uint64(len(tokens.strings)) ** np.arange(
                length, dtype=np.uint64
            )
            _, first, sizes = np.unique(keys, return_index=True, return_counts=True)
            for row, size in zip(forms[first].tolist(), sizes.tolist(), strict=True):
                counts[" ".join(tokens.strings[form] for form in row).replace(" - ", "-")] += size
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns(self.word, self.language)

    def _describe_level(
        self,
        drafts: Sequence[Sense],
        labels: np.ndarray,
        centroids: np.ndarray,
        substitutes: list[Substitutes],
        parents: Sequence[Sense] = (),
    ) -> list[Sense]:
        word, n_senses = self.word, len(drafts)
        size = self.usages_per_sense // (USAGES_PER_SUBSENSE_DIVISOR if parents else 1)
        has_cues = all(draft.words for draft in drafts)
        cues = [draft.words for draft in drafts] if has_cues else find_cue_words(word, labels, centroids)
        has_stabilities = all(draft.stability is not None for draft in drafts)
        stabilities = np.zeros(n_senses) if has_stabilities else estimate_stabilities(word, labels, n_senses)

        senses, bonuses = [], np.zeros(len(word))
        for index, draft in enumerate(drafts):
            sense = replace(draft, words=draft.words or cues[index])
            if sense.stability is None:
                parent_stability = parents[index].stability if parents else None
                sense = replace(
                    sense, stability=round(float(stabilities[index]) * (parent_stability or 1), 3)
                )
            if len(members := np.flatnonzero(labels == index)):
                sense, bonuses[members] = self._describe_sense(
                    sense, members, substitutes[index], bool(parents)
                )
            senses.append(sense)
        samples = sample_usages(word, labels, centroids, size, bonuses)
        indices = np.setdiff1d(np.concatenate(samples), list(self.kept_usages)).astype(np.int64)
        self.kept_usages.update(zip(indices.tolist(), word.get_usages(indices), strict=True))
        return [
            replace(sense, usages=[self.kept_usages[index] for index in sample.tolist()])
            for sense, sample in zip(senses, samples, strict=True)
        ]

    def _describe_sense(
        self, sense: Sense, members: np.ndarray, substitutes: Substitutes, is_subsense: bool
    ) -> tuple[Sense, np.ndarray]:
        """Return `sense` described by `members`, and a bonus for each member as an example."""
        probabilities = self.word.class_probabilities[members]
        shares = probabilities.mean(axis=0)
        is_name = shares[NAME] > 0.5
        class_shares = shares[:NAME] + shares[NAME] * (np.arange(NAME) == 0)  # a name is a noun
        best = int(class_shares.argmax())
        pos = WORD_CLASSES[best] if class_shares[best] >= MIN_CLASS_SHARE else None
        bonuses = _CLASS_BONUS * probabilities[:, NAME if is_name else best]

        synonyms: list[str] = []
        collocations = self.patterns.find_collocations(members, is_name)
        if is_name:
            phrase, label_words = self._describe_name(sense, members)
        else:
            phrase, is_instance = self.patterns.find_phrase(members, pos)
            bonuses = bonuses + _PHRASE_BONUS * is_instance
            if pos == "v" and not self.word.target.pos:
                if phrase and self._is_compound_noun(phrase):
                    pos = "n"
                elif self.patterns.is_attributive_participle(members):
                    pos = "a"
            topical = filter_by_topic(self.word, substitutes, sense.words)
            is_common = ~find_name_terms(self.word, self.language, topical.rows)
            common = Substitutes(topical.rows[is_common], topical.scores[is_common])
            column = WORD_CLASSES.index(pos) if pos else None
            synonyms = select_synonyms(self.word, common, column, self.language)
            is_common = ~find_name_terms(self.word, self.language, self.word.vocabulary.get_rows(sense.words))
            cues = list(compress(sense.words, is_common))
            if self.language in CAPITALIZED_NOUN_LANGUAGES:
                synonyms, cues = self._capitalize_nouns(synonyms), self._capitalize_nouns(cues)
            # A corpus that is too small for substitutes has no reliable collocations either.
            typical = collocations.typical if len(substitutes.rows) and not phrase else []
            label_words = _rank_label_words(synonyms, typical, cues, is_subsense)
            if phrase and is_combining_form(phrase):
                compounds = [text for text, _ in collocations.counts if phrase in text and " " not in text]
                label_words = [*compounds, *label_words]
        sense = replace(
            sense,
            pos=pos,
            kind="name" if is_name else "phrase" if phrase else "word",
            phrase=phrase,
            synonyms=synonyms,
            collocations=collocations.counts,
            label_words=tuple(label_words),
        )
        return sense, bonuses + _COLLOCATION_BONUS * collocations.is_covered

    def _is_compound_noun(self, phrase: str) -> bool:
        """Return whether `phrase` is a participle of the target and a noun, as in "boarding school"."""
        words, vocabulary = fold(phrase).split(), self.word.vocabulary
        if len(words) != 2 or self.word.target.lemma in words:
            return False
        rows = vocabulary.get_rows(words[1:])
        is_noun = get_term_classes(self.word.encoder.word_classes, vocabulary, rows)[0, 0] > 0.5
        return bool(rows[0] >= 0 and vocabulary.is_content[rows[0]] and is_noun)

    def _describe_name(self, sense: Sense, members: np.ndarray) -> tuple[str | None, list[str]]:
        """Return the name that dominates `members`, or None, and the words for the label."""
        names = self.patterns.count_names(members)
        name, share = names[0] if names else ("", 0)
        is_dominant = share >= (MIN_BARE_NAME_SHARE if name.isalpha() else MIN_FULL_NAME_SHARE)
        full_names = [other for other, _ in names if not other.isalpha() and share < MIN_FULL_NAME_SHARE]
        return name if is_dominant else None, [*full_names, *self._capitalize_nouns(sense.words)]

    def _capitalize_nouns(self, terms: list[str]) -> list[str]:
        """Return `terms` as they are written: names, and in German all nouns, with a capital."""
        vocabulary, tagger = self.word.vocabulary, self.word.encoder.word_classes
        rows = vocabulary.get_rows(terms)
        has_capital = find_name_terms(self.word, self.language, rows)
        if self.language in CAPITALIZED_NOUN_LANGUAGES:
            has_capital |= get_term_classes(tagger, vocabulary, rows)[:, [0, NAME]].sum(axis=1) > 0.5
        # A word that occurs once stays as it is, so that redaction recognizes it.
        has_capital &= (rows >= 0) & (vocabulary.counts[rows] > 1)
        return [term.title() if flag else term for term, flag in zip(terms, has_capital, strict=True)]


def _rank_label_words(
    synonyms: list[str], collocations: list[str], cues: list[str], is_subsense: bool
) -> list[str]:
    """Return a label's candidates: two synonyms and a collocation, then other collocations and cues."""
    # A word that a collocation already shows adds nothing.
    shown = {word for text in collocations[:1] for word in re.findall(r"\w+", text.casefold())}
    synonyms, cues = ([w for w in words if w.casefold() not in shown] for words in (synonyms, cues))
    # Sub-senses have similar synonyms, and differ more in their contexts.
    second = cues[:1] if is_subsense else synonyms[1:2]
    return [*synonyms[:1], *collocations[:1], *second, *collocations[1:], *synonyms, *cues]
