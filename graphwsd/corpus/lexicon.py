"""What a typed word stands for in a corpus, decided from the lemmatiser and the corpus's own evidence."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import filterfalse, product
from string import ascii_lowercase

import numpy as np

from graphwsd.corpus.annotation.language import load_lemmatizer
from graphwsd.corpus.annotation.normalization import TYPOGRAPHY, fold
from graphwsd.corpus.annotation.paradigms import Paradigm, ParadigmTable, build_paradigm_arrays
from graphwsd.corpus.annotation.sense_ids import format_sense_token, parse_sense_token
from graphwsd.corpus.index import TypeIndex
from graphwsd.corpus.lemma_correction import MIN_EVIDENCE_COUNT, MIN_EVIDENCE_TYPES, correct_lemmas
from graphwsd.corpus.model_cache import ModelStore
from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.targets import Form, Target
from graphwsd.corpus.tokens import Tokens
from graphwsd.corpus.word_classes.tagger import WordClassTagger
from graphwsd.corpus.word_classes.training import train_tagger
from graphwsd.errors import InputError
from graphwsd.fileio.storage import Arrays

# A parser tags some "Banks" as a name. Below this share of tokens, a form is still an inflection only.
MAX_OWN_LEMMA_SHARE = 0.2
MIN_SUPPORT_RATIO = 0.05  # of a form's count: related forms with fewer tokens do not support its lemma
MIN_NAME_SHARE = 0.9  # of capitalized tokens
MIN_TOKENS_TO_CACHE_PARADIGMS = 3_000_000  # a smaller corpus would be smaller than the table
CAPITALIZED_NOUN_LANGUAGES = ("de", "lb")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]+")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The words of a corpus. Only the type table is read, apart from the positions that `find` returns."""

    tokens: Tokens
    index: TypeIndex
    language: str
    store: ModelStore

    @cached_property
    def lemma_counts(self) -> np.ndarray:
        return np.bincount(self.tokens.types["lemma"], self.index.type_counts, len(self.tokens.strings))

    @cached_property
    def form_counts(self) -> np.ndarray:
        return np.bincount(self.tokens.types["form"], self.index.type_counts, len(self.tokens.strings))

    @cached_property
    def type_lemmas(self) -> np.ndarray:
        return correct_lemmas(self.tokens, self.index.type_counts)

    @cached_property
    def paradigms(self) -> ParadigmTable:
        build = partial(build_paradigm_arrays, self.language)
        load = partial(ParadigmTable, self.language)
        is_cached = len(self.tokens) >= MIN_TOKENS_TO_CACHE_PARADIGMS
        return self.store.get(("paradigms",), build, load) if is_cached else load(build())

    @cached_property
    def word_classes(self) -> WordClassTagger:
        def build() -> Arrays:
            return train_tagger(self.tokens, self.index, self.language).to_arrays()

        return self.store.get(("word-classes", self.language), build, WordClassTagger.from_arrays)

    def find(self, target: Target) -> Occurrences:
        """Return the usages of `target`, exactly as it is given."""
        types = target.get_types(self.tokens)
        positions = self.index.get_positions(types)
        ends = positions[target.match_at(self.tokens, positions)] + 1
        occurrences = Occurrences(self.tokens, ends - len(target.words), ends)
        if not target.required_pos:
            return occurrences
        is_tagged = self.tokens.types["pos"][types].all()
        tagger = WordClassTagger.create_empty() if is_tagged else self.word_classes
        return occurrences[tagger.match_pos(occurrences, target.pos)]

    def count_forms(self, target: Target) -> dict[str, int]:
        """Return the number of usages of `target` in each folded form, most frequent first."""
        positions = self.find(target).starts[:, None] + np.arange(len(target.words))
        rows, counts = np.unique(self.tokens.get_field("form", positions), axis=0, return_counts=True)
        forms = [" ".join(self.tokens.strings[string] for string in row) for row in rows.tolist()]
        return dict(Counter(dict(sorted(zip(forms, counts.tolist(), strict=True)))).most_common())

    def resolve(self, typed: str) -> Target:
        """Return the target for `typed`. Of "e-mail" as one token and as three, the more frequent is used."""
        unsplit = Target.unsplit(typed, self.language)
        if parse_sense_token(token := format_sense_token(unsplit.lemma)):
            return self._resolve_sense_id(typed, token, unsplit)
        is_token = unsplit.lemma in self.tokens.string_ids
        # The abbreviation "Mass." is not "mass" at the end of a sentence, however frequent that is.
        if is_token and unsplit.lemma.removesuffix(".").isalpha():
            target = self.attach_forms(unsplit)  # spaCy need not load
        else:
            readings = [unsplit.split(self.language)] + [unsplit] * is_token
            target = max(map(self.attach_forms, readings), key=lambda reading: len(self.find(reading)))
        return target

    def attach_forms(self, target: Target) -> Target:
        """Return `target` with the `forms` and `excluded_forms` that this corpus supports."""
        word = target.words[-1]
        lemma = self._get_dictionary_spelling(word)
        spellings = {lemma, *self._old_spellings.get(word, ())} - {word}
        forms = {form for spelling in spellings for form in self._get_forms(spelling)}
        forms.update(self._reassigned_forms.get(lemma, ()))
        excluded_forms: set[Form] = set()
        if not self._is_lemmatized_in_context(lemma):
            for paradigm in self.paradigms.get_paradigms(lemma) or self._guess_paradigms(lemma):
                forms |= self._predict_forms(paradigm)
                excluded_forms |= self._find_unsupported_forms(paradigm)
            excluded_forms |= self._find_abbreviations(lemma)
            irregular_forms = self.paradigms.get_irregular_forms(lemma)
            forms |= {(form, is_capitalized) for form in irregular_forms for is_capitalized in (False, True)}
        excluded_forms -= forms
        forms -= self._get_forms(word)
        return replace(target, forms=tuple(sorted(forms)), excluded_forms=tuple(sorted(excluded_forms)))

    def get_base_form(self, word: str) -> str:
        """Return the folded `word`, or its lemma if the corpus has it only as an inflection."""
        indices = self.tokens.get_word_types(word)
        if not len(indices):
            lemma = load_lemmatizer(self.language)(word)
            return lemma if lemma in self.tokens.string_ids else word
        string, types = self.tokens.string_ids[word], self.tokens.types[indices]
        has_inflections = (types["form"] != string).any()  # "saw" is mostly of "see", but there are "saws"
        if has_inflections or self.lemma_counts[string] >= MAX_OWN_LEMMA_SHARE * self.form_counts[string]:
            return word
        return self.tokens.strings[self.type_lemmas[indices[self.index.type_counts[indices].argmax()]]]

    def describe_inflection(self, target: Target) -> str:
        """Return a note that names the lemma if `target` is only an inflection, and otherwise ""."""
        word = target.words[-1]
        lemma = self.get_base_form(word)
        if lemma == word or self._is_name(word, lemma) or (lemma, False) in target.forms:
            return ""
        base = Target((*target.words[:-1], lemma), target.pos)
        return f"only the form {target.lemma!r}; ask for {str(base)!r} to include the other forms"

    def _resolve_sense_id(self, typed: str, token: str, unsplit: Target) -> Target:
        """Return the target for `token`, a sense id in tagged text, with its sub-senses' ids as forms."""
        if ids := [token + end for end in ("", *ascii_lowercase) if self._count_tokens(token + end)]:
            return Target((token,), unsplit.pos, tuple(product(ids, (False, True))))
        if " " in unsplit.lemma and len(self.find(phrase := unsplit.split(self.language))):
            return phrase  # such as "web 2.0"
        raise InputError(
            f"{typed!r} has the form of a sense id, and the corpus has no such token. Find the usages of a "
            f"sense with inventory.find_usages(corpus, {typed!r}) or `graphwsd usages`."
        )

    def _get_dictionary_spelling(self, word: str) -> str:
        """Return a Russian `word` with "е" for "ё", unless that is another word, as for "всё"."""
        spelling = word.replace("ё", "е") if self.language == "ru" else word
        if spelling == word or not self._count_tokens(word):
            return spelling
        return spelling if self._get_forms(word) & self._get_forms(spelling) else word

    def _get_forms(self, word: str) -> set[Form]:
        """Return the forms of the types whose form or lemma is `word`."""
        types = self.tokens.types[self.tokens.get_word_types(word)]
        return {(self.tokens.strings[row["form"]], bool(row["capitalized"])) for row in types}

    def _count_tokens(self, form: str) -> float:
        string = self.tokens.string_ids.get(form)
        return 0 if string is None else self.form_counts[string]

    def _is_lemmatized_in_context(self, word: str) -> bool:
        """Return whether a parser or treebank has chosen the lemma of each token of `word`."""
        return self.tokens.has_pos and bool(self.tokens.types["pos"][self.tokens.get_word_types(word)].all())

    def _guess_paradigms(self, word: str) -> list[Paradigm]:
        """Return an empty paradigm for a word that the dictionary lacks, unless it is an inflection."""
        if not self._count_tokens(word) or self.get_base_form(word) != word:
            return []
        return [Paradigm(word, self._compute_capitalized_share(word) >= MIN_NAME_SHARE, frozenset())]

    def _predict_forms(self, paradigm: Paradigm) -> set[Form]:
        # Capitalization separates the forms of German "Wein" from those of "weinen".
        cases = [paradigm.is_capitalized] if self.language in CAPITALIZED_NOUN_LANGUAGES else [False, True]
        return {
            (form, is_capitalized)
            for form in self.paradigms.predict_forms(paradigm, self.tokens.string_ids)
            if not self._is_contradicted(paradigm, form)
            for is_capitalized in (
                [False] if len(cases) > 1 and self._is_name(form, paradigm.lemma) else cases
            )
        }

    def _find_unsupported_forms(self, paradigm: Paradigm) -> set[Form]:
        """Return the forms that the lemmatiser gives to `paradigm`, but that are other words here."""
        return {
            (form, is_capitalized)
            for form, is_capitalized in self._get_forms(paradigm.lemma)
            if form != paradigm.lemma
            and self._has_own_inflections(form)
            and (self._is_contradicted(paradigm, form) or self._is_dominant(form, paradigm.lemma))
        }

    def _find_abbreviations(self, lemma: str) -> set[Form]:
        """Return the forms without a vowel that the lemmatiser expands to `lemma`, as "spg" to "spring"."""
        forms = self._get_forms(lemma)
        return {form for form in forms if len(form[0]) < len(lemma) and _CONSONANTS.fullmatch(form[0])}

    def _is_dominant(self, form: str, lemma: str) -> bool:
        """Return whether `form` and its own inflections each far outnumber the other forms of `lemma`."""
        count, ids = self._count_tokens(form), self.tokens.string_ids
        other_count = self.lemma_counts[ids[lemma]] - count
        is_evidence = count >= MIN_EVIDENCE_COUNT and len(self.tokens.types) >= MIN_EVIDENCE_TYPES
        return is_evidence and 0 <= other_count < min(count / 4, self.lemma_counts[ids[form]] / 2)

    def _has_own_inflections(self, form: str) -> bool:
        return any(other != form for other, _ in self._get_forms(form))

    def _is_contradicted(self, paradigm: Paradigm, form: str) -> bool:
        count = self._count_tokens(form)
        if count < MIN_EVIDENCE_COUNT or len(self.tokens.types) < MIN_EVIDENCE_TYPES:
            return False
        return self.paradigms.is_contradicted(
            paradigm, form, lambda forms: sum(map(self._count_tokens, forms)) >= MIN_SUPPORT_RATIO * count
        )

    def _is_name(self, form: str, lemma: str) -> bool:
        """Return whether `form` is nearly always capitalized, unlike `lemma`."""
        return (
            self._count_tokens(form) >= MIN_EVIDENCE_COUNT
            and self._compute_capitalized_share(form) >= MIN_NAME_SHARE
            and self._compute_capitalized_share(lemma) < 0.5
        )

    def _compute_capitalized_share(self, form: str) -> float:
        indices = self.tokens.get_word_types(form)
        types = self.tokens.types[indices]
        is_counted = (types["form"] == self.tokens.string_ids.get(form, -1)) & (types["capitalized"] > 0)
        return self.index.type_counts[indices[is_counted]].sum() / max(self._count_tokens(form), 1)

    @cached_property
    def _reassigned_forms(self) -> dict[str, list[Form]]:
        """The forms that `correct_lemmas` moves to each lemma."""
        strings, types, forms = self.tokens.strings, self.tokens.types, defaultdict(list)
        for index in np.flatnonzero(self.type_lemmas != types["lemma"]).tolist():
            form = strings[types["form"][index]], bool(types["capitalized"][index])
            forms[strings[self.type_lemmas[index]]].append(form)
        return forms

    @cached_property
    def _old_spellings(self) -> dict[str, list[str]]:
        """The strings that format version 1 stored with ligatures or invisible characters, by folded word."""
        spellings = defaultdict(list)
        for string in filter(TYPOGRAPHY.search, filterfalse(str.isascii, self.tokens.strings)):
            spellings[fold(string)].append(string)
        return spellings
