"""Word classes from a token's form and its four neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from graphwsd.arrays.dense import divide_rows
from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.tokens import Tokens
from graphwsd.corpus.word_classes.form_table import FormTable
from graphwsd.corpus.word_classes.seed_words import MODIFIER, NO_CLASS
from graphwsd.fileio.storage import Arrays, pack_json, unpack_json

_TAG_CLASSES = {"NOUN": 0, "VERB": 1, "AUX": 1, "ADJ": 2, "ADV": 3, "PROPN": 4}
_ONE_HOT = np.eye(NO_CLASS + 1, NO_CLASS, dtype=np.float32)  # the last row is zeros
_BATCH_SIZE = 8192
_PREFIX = "word_class_"


class ContextNetwork(NamedTuple):
    """One hidden layer from the neighbours' rows to a correction of the seeds' transition scores."""

    transitions: np.ndarray  # (n_subclasses, n_subclasses)
    embeddings: np.ndarray  # (len(OFFSETS), n_rows, hidden): the last row stands for all later ones
    input_weights: np.ndarray  # (len(OFFSETS) * n_subclasses, hidden)
    output_weights: np.ndarray  # (hidden, n_subclasses)

    def compute_layers(self, priors: np.ndarray, neighbor_rows: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the inputs, the hidden layer, and each subclass's likelihood up to a factor."""
        inputs = priors.take(neighbor_rows, axis=0)
        hidden = inputs.reshape(-1, len(self.input_weights)) @ self.input_weights
        for table, rows in zip(self.embeddings, neighbor_rows.T, strict=True):
            hidden += table.take(rows, axis=0, mode="clip")
        np.maximum(hidden, 0, out=hidden)
        likelihoods = np.exp((hidden @ self.output_weights).clip(-15, 15))
        likelihoods *= (inputs[:, 1] @ self.transitions) * (inputs[:, 2] @ self.transitions.T)
        return inputs, hidden, likelihoods


@dataclass(frozen=True, eq=False)
class WordClassTagger:
    """Gives each usage probabilities for `WORD_CLASSES`. `Corpus.word_classes` is a fitted one.

    Attributes:
        table: The forms and endings that have a prior.
        priors: The distribution over subclasses of each row of `table`.
        classes: The index in `WORD_CLASSES` of each subclass. It is empty if nothing was learned.
        modifier_ratios: The weight of each subclass in deciding the class of a noun's modifier.
        network: The likelihood of a context under each subclass.
    """

    table: FormTable
    priors: np.ndarray
    classes: np.ndarray
    modifier_ratios: np.ndarray
    network: ContextNetwork

    @classmethod
    def create_empty(cls) -> Self:
        """Return a tagger that only reads the tags of tagged tokens."""
        empty = np.empty(0, np.float32)
        return cls(FormTable([], empty), empty, np.empty(0, np.int64), empty, ContextNetwork(*[empty] * 4))

    @property
    def is_trained(self) -> bool:
        """Whether the tagger predicts classes for tokens without a tag."""
        return len(self.classes) > 0

    def predict(self, occurrences: Occurrences, pos: str | None = None) -> np.ndarray:
        """Return float32 probabilities of shape (n_usages, 5) for noun, verb, adjective, adverb and name.

        A row sums to less than 1 as far as the usage may be a function word, and to 0 if nothing is known.

        Args:
            occurrences: The usages. A phrase has the class of its last token. A tag is used as it is.
            pos: The usages' known part of speech: "n", "v", "a" or "r". A noun may still be a name.
        """
        classes = get_tag_classes(occurrences.tokens, occurrences.ends - 1)
        probabilities = _ONE_HOT[classes]
        untagged = np.flatnonzero((classes < 0) & self.is_trained)
        for start in range(0, len(untagged), _BATCH_SIZE):
            batch = untagged[start : start + _BATCH_SIZE]
            probabilities[batch] = self._predict_untagged(occurrences[batch])
        if columns := get_class_columns(pos):
            names = probabilities[:, -1] * (len(columns) > 1)
            probabilities = np.zeros_like(probabilities)
            probabilities[:, columns[0]], probabilities[:, -1] = 1 - names, names
        return probabilities

    def match_pos(self, occurrences: Occurrences, pos: str | None) -> np.ndarray:
        """Return a mask of the `occurrences` whose most probable part of speech is `pos`, or is unknown."""
        columns = get_class_columns(pos)
        if not columns:
            return np.ones(len(occurrences), bool)
        probabilities = self.predict(occurrences)
        expected = probabilities[:, columns].sum(axis=1)
        others = np.column_stack([probabilities, 1 - probabilities.sum(axis=1)])
        others[:, 0] += probabilities[:, -1]
        is_unknown = get_tag_classes(occurrences.tokens, occurrences.ends - 1) < 0
        return (expected >= others.max(axis=1)) | (is_unknown & (not self.is_trained))

    def predict_words(self, words: Sequence[str]) -> np.ndarray:
        """Return probabilities as `predict` does, for each of the folded `words` without a context."""
        if not self.is_trained:
            return np.zeros((len(words), NO_CLASS), np.float32)
        priors = self._mix_priors(*self.table.locate_words(words))
        return self._sum_by_class(priors, priors)

    def _predict_untagged(self, occurrences: Occurrences) -> np.ndarray:
        windows = self.table.locate(occurrences)
        priors = self._mix_priors(windows.lower_rows, windows.capital_rows, windows.capital_weights)
        likelihoods = self.network.compute_layers(self.priors, windows.neighbor_rows)[2]
        return self._sum_by_class(priors * likelihoods, priors)

    def _mix_priors(
        self, lower_rows: np.ndarray, capital_rows: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        return (1 - weights[:, None]) * self.priors[lower_rows] + weights[:, None] * self.priors[capital_rows]

    def _sum_by_class(self, scores: np.ndarray, priors: np.ndarray) -> np.ndarray:
        """Normalize the subclasses' `scores`, and divide that of a modifier according to `priors`."""
        heads = priors * self.modifier_ratios
        scores = scores + heads * (scores[:, MODIFIER] / (heads.sum(axis=1) + 1e-30))[:, None]
        scores[:, MODIFIER] = 0
        return divide_rows(scores @ _ONE_HOT[self.classes], scores.sum(axis=1))

    def to_arrays(self) -> Arrays:
        """Return the arrays to store. Their names differ from those of any encoder."""
        arrays = self.network._asdict() | {
            "keys": pack_json(self.table.keys),
            "capital_odds": self.table.capital_odds,
            "priors": self.priors.astype(np.float16),
            "classes": self.classes,
            "modifier_ratios": self.modifier_ratios,
        }
        return {_PREFIX + name: array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Return the tagger among `arrays`, or an empty one if there is none."""
        if f"{_PREFIX}keys" not in arrays:
            return cls.create_empty()
        table = FormTable(unpack_json(arrays[f"{_PREFIX}keys"]), arrays[f"{_PREFIX}capital_odds"])
        network = ContextNetwork(*(arrays[_PREFIX + name] for name in ContextNetwork._fields))
        priors, classes, ratios = (
            arrays[_PREFIX + name] for name in ("priors", "classes", "modifier_ratios")
        )
        return cls(table, priors.astype(np.float32), classes, ratios, network)


def get_class_columns(pos: str | None) -> list[int]:
    """Return the indices in `WORD_CLASSES` of the part of speech `pos`. Nouns include names."""
    return {"n": [0, 4], "v": [1], "a": [2], "j": [2], "r": [3]}.get(pos or "", [])


def get_tag_classes(tokens: Tokens, positions: np.ndarray) -> np.ndarray:
    """Return the class index of the tags at `positions`: `NO_CLASS` for a function word, -1 for no tag."""
    if not tokens.has_pos:
        return np.full(len(positions), -1)
    tags, indices = np.unique(tokens.get_field("pos", positions), return_inverse=True)
    classes = [_TAG_CLASSES.get(tokens.strings[tag], NO_CLASS) if tag else -1 for tag in tags.tolist()]
    return np.array(classes, np.int64)[indices]
