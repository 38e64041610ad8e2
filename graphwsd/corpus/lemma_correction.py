"""Replace the lemmas that a corpus does not support, using its token counts alone."""

import re

import numpy as np

from graphwsd.corpus.tokens import Tokens

MIN_EVIDENCE_COUNT = 5  # tokens
MIN_EVIDENCE_TYPES = 2000  # in a smaller corpus, the absence of a form means nothing
MIN_INFLECTION_RATIO = 0.2  # tokens of a form's own inflections, per token of the form
MAX_UNSUPPORTED_SHARE = 0.01  # of a lemma's tokens that are spelled as the lemma
MAX_FREQUENCY_RATIO = 50  # between a lemma's tokens and those of the shorter lemma that replaces it
# What a lemmatiser wrongly restores after removing a suffix: "develope", "cancell", "taxis".
_STEM_GUESS = re.compile(r"(?:e|is|(?<=(.))\1)$")


def correct_lemmas(tokens: Tokens, type_counts: np.ndarray) -> np.ndarray:
    """Return a lemma, as an index into `tokens.strings`, for each type of `tokens`.

    A form that the lemmatiser also gives as the lemma of other forms is its own lemma: "innings" shows that
    "inning" is not "inn". A lemma that is almost never written yields to a shorter one that lacks its
    forms: "developed" belongs to "develop", not to "develope".
    """
    types, size = tokens.types, len(tokens.strings)
    forms = types["form"]
    form_counts = np.bincount(forms, type_counts, size)
    lemmas = _restore_regular_plurals(tokens, form_counts)
    if len(types) < MIN_EVIDENCE_TYPES:
        return lemmas
    lemma_counts = np.bincount(lemmas, type_counts, size)
    base_counts = np.bincount(lemmas, type_counts * (forms == lemmas), size)
    capitalized_counts = np.bincount(lemmas, type_counts * types["capitalized"], size)

    replacements = np.arange(size, dtype=np.int32)
    is_unsupported = (base_counts <= MAX_UNSUPPORTED_SHARE * lemma_counts) & (
        lemma_counts >= MIN_EVIDENCE_COUNT
    )
    for lemma in np.flatnonzero(is_unsupported & (2 * capitalized_counts < lemma_counts)).tolist():
        stem = _STEM_GUESS.sub("", tokens.strings[lemma])
        index = tokens.string_ids.get(stem, 0) if len(stem) >= 3 else 0
        is_written = base_counts[index] > max(1, lemma_counts[lemma] / MAX_FREQUENCY_RATIO)
        is_comparable = base_counts[index] <= MAX_FREQUENCY_RATIO * lemma_counts[lemma]
        if is_written and is_comparable and _fills_gap(tokens, lemma, index):
            replacements[lemma] = index

    is_lemma = (base_counts == 0) & (lemma_counts >= MIN_INFLECTION_RATIO * form_counts)
    is_lemma &= (form_counts >= MIN_EVIDENCE_COUNT) & (replacements == np.arange(size))
    return np.where(is_lemma[forms] & (types["pos"] == 0), forms, replacements[lemmas])


def _restore_regular_plurals(tokens: Tokens, form_counts: np.ndarray) -> np.ndarray:
    """Return each type's lemma, with "tax" for the "taxis" of "taxes" if only "tax" is written."""
    lemmas, strings = tokens.types["lemma"].copy(), tokens.strings
    unwritten = np.flatnonzero(form_counts[lemmas] == 0)
    for index, form in zip(unwritten.tolist(), tokens.types["form"][unwritten].tolist(), strict=True):
        stem = strings[form].removesuffix("es")
        if stem.endswith("x") and strings[lemmas[index]] == f"{stem}is" and stem in tokens.string_ids:
            lemmas[index] = tokens.string_ids[stem]
    return lemmas


def _fills_gap(tokens: Tokens, lemma: int, stem: int) -> bool:
    """Return whether the inflections of `lemma` extend `stem`, with an ending that `stem` has no form for."""
    forms, stem_forms = _get_inflections(tokens, lemma), _get_inflections(tokens, stem)
    new_endings = {form[-1] for form in forms} - {form[-1] for form in stem_forms if form not in forms}
    return bool(new_endings) and all(form.startswith(tokens.strings[stem]) for form in forms)


def _get_inflections(tokens: Tokens, lemma: int) -> list[str]:
    forms = tokens.types["form"][tokens.get_word_types(tokens.strings[lemma])]
    return [tokens.strings[form] for form in forms.tolist() if form != lemma]
