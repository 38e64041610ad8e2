"""spaCy's attribute ruler and lemmatiser, run once for each kind of token and not once for each token."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from spacy.language import Language
lazy from spacy.matcher import Matcher
lazy from spacy.pipeline import AttributeRuler, Lemmatizer
lazy from spacy.tokens import Doc

from graphwsd.corpus.annotation.token_batch import TYPE_ATTRIBUTES

_INPUTS: list[Any] = ["ORTH", "NORM", "TAG", "POS", "MORPH", "LEMMA", "DEP"]
_LEXICAL = {"TEXT", "LOWER", "SHAPE", "IS_SPACE", "IS_PUNCT", "IS_ALPHA", "IS_DIGIT", "LIKE_NUM"}


class TokenRules:
    """The rule-based components that end a pipeline. `names` is empty if it ends in none."""

    def __init__(self, nlp: Language) -> None:
        names = list(nlp.pipe_names)
        lemmatizers = [names.pop()] if names and _is_rule_lemmatizer(nlp.get_pipe(names[-1])) else []
        rulers = [names.pop()] if names and type(nlp.get_pipe(names[-1])) is AttributeRuler else []
        self.names = rulers + lemmatizers
        self._vocab = nlp.vocab
        self._components = [nlp.get_pipe(name) for name in self.names]

        token_ruler = AttributeRuler(nlp.vocab)
        self._context_matcher = Matcher(nlp.vocab)
        for rule in (rule for name in rulers for rule in nlp.get_pipe(name).patterns):  # type: ignore[attr-defined]
            if all(map(_reads_one_token, rule["patterns"])):
                token_ruler.add(**rule)
            else:
                self._context_matcher.add("rule", rule["patterns"])
        self._token_components = [token_ruler] * bool(len(token_ruler.attrs)) + self._components[
            len(rulers) :
        ]
        self._cache: dict[bytes, bytes] = {}

    def apply(self, docs: Sequence[Doc]) -> np.ndarray:
        """Return the `TYPE_ATTRIBUTES` that the components would give, with a row for each token."""
        if not self.names:
            return join_arrays(docs, TYPE_ATTRIBUTES)
        table = self._look_up(join_arrays(docs, _INPUTS))
        start = 0
        for doc in docs:
            if len(self._context_matcher) and self._context_matcher(doc, allow_missing=True):
                table[start : start + len(doc)] = _apply_components(self._components, doc)
            start += len(doc)
        return table

    def _look_up(self, inputs: np.ndarray) -> np.ndarray:
        keys = _pack_rows(inputs)
        if new := [key for key in dict.fromkeys(keys) if key not in self._cache]:
            rows: Any = _unpack_rows(new, len(_INPUTS))
            doc = Doc(self._vocab, [self._vocab.strings[form] for form in rows[:, 0].tolist()])
            outputs = _apply_components(
                self._token_components, doc.from_array(_INPUTS[1:], rows[:, 1:].copy())
            )
            self._cache.update(zip(new, _pack_rows(outputs), strict=True))
        return _unpack_rows([self._cache[key] for key in keys], len(TYPE_ATTRIBUTES))

    def __len__(self) -> int:
        """Return the number of cached token types."""
        return len(self._cache)


def join_arrays(docs: Sequence[Doc], attributes: list[Any]) -> np.ndarray:
    empty = np.empty((0, len(attributes)), np.uint64)
    return np.concatenate([empty, *(doc.to_array(attributes) for doc in docs)])


def _is_rule_lemmatizer(component: Any) -> bool:
    """Return whether `component` is a spaCy lemmatiser, which reads one token. A subclass may read more."""
    return isinstance(component, Lemmatizer) and type(component).__module__.startswith("spacy.")


def _reads_one_token(pattern: list[dict]) -> bool:
    return len(pattern) == 1 and all(str(key).upper() in {*_INPUTS, *_LEXICAL} for key in pattern[0])


def _apply_components(components: list, doc: Doc) -> np.ndarray:
    for component in components:
        doc = component(doc)
    return join_arrays([doc], TYPE_ATTRIBUTES)


def _pack_rows(table: np.ndarray) -> list[bytes]:
    return np.ascontiguousarray(table).view(f"V{8 * table.shape[1]}").ravel().tolist()


def _unpack_rows(rows: list[bytes], width: int) -> np.ndarray:
    return np.frombuffer(bytearray().join(rows), np.uint64).reshape(-1, width)
