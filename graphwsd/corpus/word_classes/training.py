"""Self-training of a `WordClassTagger`.

Each round estimates every form's distribution over subclasses from its contexts, by EM, and then trains the
context network on the tokens' posteriors. Seeds and tags restrict the subclasses of forms and of tokens.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphwsd.corpus.index import TypeIndex
from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.tokens import Tokens
from graphwsd.corpus.word_classes.form_table import (
    NUMBER,
    OFFSETS,
    RESERVED_KEYS,
    FormTable,
    has_own_row,
    is_word_form,
    iterate_ending_keys,
)
from graphwsd.corpus.word_classes.seed_words import CAPITAL_MARK, MODIFIER, NO_CLASS, Seeds, load_seeds
from graphwsd.corpus.word_classes.tagger import ContextNetwork, WordClassTagger, get_tag_classes
from graphwsd.parallel import limit_blas_threads

MAX_FORMS = 20_000
MIN_FORM_COUNT = 2  # a form that occurs once may be private, and has no distribution to estimate
MIN_CAPITAL_SHARE = 0.01  # of the tokens; with less, the text was converted to lower case
UNKNOWN_ODDS = 0.5  # that a capital belongs to a form that was never seen within a sentence
SEED_LOWER_CASE_COUNT = 2
MIN_ENDING_FORMS = 4
SAMPLE_FACTOR = 1.0  # a form's sample is this times the square root of its count, within these limits:
SAMPLE_LIMITS = (12, 100)
TRAINING_FORMS, TRAINING_TOKENS = 5000, 80_000
EMBEDDED_FORMS = 300
HIDDEN_UNITS = 48
ROUNDS, EM_STEPS = 5, 6
BATCH_SIZE = 512
LEARNING_RATE = 0.1
FORM_SMOOTHING, ENDING_SMOOTHING = 1.0, 3.0  # pseudo-counts of tokens and of forms
SEED_ENDING_WEIGHT = 10.0
ENDING_POWER = 0.25  # each EM step multiplies by this power of the ending's prior, which makes priors sparse
UNEXPECTED_LEMMA = 1e-3  # the factor on a subclass whose `lemma_endings` a form's lemma lacks
UNEXPECTED_INFLECTION = 0.1  # the factor on a subclass of inflected forms for a base form, and conversely
UNSEEN_SHARE = 0.03  # of a form's final prior that is spread evenly, since new text may use it in new ways
MIN_PRIOR = 1e-5
ROOT_ENDINGS = (" -", " +", f" {CAPITAL_MARK}-")


@dataclass(frozen=True, eq=False)
class _Sample:
    """Training tokens, sorted by the table row of their form."""

    rows: np.ndarray
    neighbor_rows: np.ndarray
    tag_classes: np.ndarray

    def __getitem__(self, selection: np.ndarray) -> _Sample:
        return _Sample(self.rows[selection], self.neighbor_rows[selection], self.tag_classes[selection])


def train_tagger(tokens: Tokens, index: TypeIndex, language: str) -> WordClassTagger:
    """Return a tagger fitted on `tokens`: an empty one if they have no tags and `language` has no seeds."""
    capital_share = np.average(tokens.types["capitalized"] > 0, weights=index.type_counts)
    seeds = load_seeds(language, bool(capital_share >= MIN_CAPITAL_SHARE))
    if not seeds.forms and not tokens.has_pos:
        return WordClassTagger.create_empty()
    form_counts = np.bincount(tokens.types["form"], index.type_counts, len(tokens.strings))
    forms = _select_forms(tokens, form_counts)
    lemmas = _find_lemmas(tokens, index, forms)
    table, parents = _build_table(tokens, index, forms, lemmas, seeds)
    sample = _sample_tokens(tokens, index, forms, form_counts, table, seeds)
    estimator, rng = _PriorEstimator(table, parents, lemmas, seeds), np.random.default_rng(0)
    network, priors = _create_network(seeds, rng), estimator.compute_ending_priors()
    frequent = np.flatnonzero(np.isin(sample.rows, estimator.get_frequent_rows()))
    subset = sample[frequent[:: 1 + len(frequent) // TRAINING_TOKENS]]
    with limit_blas_threads():
        squares = [np.full_like(weights, 1e-3) for weights in network[1:]]
        for _ in range(ROUNDS):
            priors, posteriors = estimator.estimate(priors, subset, network)
            _train_network(network, squares, priors, subset, posteriors, rng)
        priors, _ = estimator.estimate(priors, sample, network)
    priors += UNSEEN_SHARE * (_normalize_rows(estimator.allowed) - priors)
    return WordClassTagger(table, priors, seeds.classes, seeds.modifier_ratios, network)


def _select_forms(tokens: Tokens, form_counts: np.ndarray) -> np.ndarray:
    """Return the string indices of the forms that get rows, by descending count and then by spelling."""
    strings = tokens.strings
    threshold = np.sort(form_counts)[-MAX_FORMS:][0]
    forms = np.flatnonzero(form_counts >= max(threshold, MIN_FORM_COUNT)).tolist()
    forms = [form for form in forms if strings[form] and has_own_row(strings[form])]
    return np.array(sorted(forms, key=lambda form: (-form_counts[form], strings[form]))[:MAX_FORMS], np.int64)


def _find_lemmas(tokens: Tokens, index: TypeIndex, forms: np.ndarray) -> dict[str, str]:
    """Return the lemma of the most frequent type of each of `forms`, in their order."""
    types, lemmas = (
        tokens.types[np.argsort(index.type_counts, kind="stable")],
        np.zeros(len(tokens.strings), int),
    )
    lemmas[types["form"]] = types["lemma"]
    return {tokens.strings[form]: tokens.strings[lemmas[form]] for form in forms.tolist()}


def _build_table(
    tokens: Tokens, index: TypeIndex, forms: np.ndarray, lemmas: dict[str, str], seeds: Seeds
) -> tuple[FormTable, np.ndarray]:
    """Return a table without capital odds, and for each row that of its longest proper ending, or -1."""
    strings, types = tokens.strings, tokens.types

    def count_tokens(is_counted: np.ndarray | bool) -> np.ndarray:
        return np.bincount(types["form"], index.type_counts * is_counted, len(strings))[forms]

    words = list(lemmas)
    capitalized = np.flatnonzero(count_tokens(types["capitalized"] > 0) > 0.02 * count_tokens(True))
    form_keys = dict.fromkeys([*words, *(CAPITAL_MARK + words[row] for row in capitalized), *seeds.forms])
    chains = {key: list(iterate_ending_keys(key, lemmas.get(key, key) != key)) for key in form_keys}
    sizes = Counter(ending for chain in chains.values() for ending in chain)
    endings = {ending for ending, size in sizes.items() if size >= MIN_ENDING_FORMS}
    endings.update(ROOT_ENDINGS, (f" {ending}" for ending in seeds.endings))
    for ending in endings.difference(ROOT_ENDINGS):
        root = next(filter(ending.startswith, ROOT_ENDINGS))
        chains[ending] = [root + ending[start:] for start in range(len(root) + 1, len(ending) + 1)]
    keys = [*RESERVED_KEYS, *form_keys, *sorted(endings)]
    table = FormTable(keys, np.zeros(len(keys), np.float32))
    parents = [next(filter(None, map(table.rows.get, chains.get(key, ()))), -1) for key in keys]
    return table, np.array(parents)


def _sample_tokens(
    tokens: Tokens,
    index: TypeIndex,
    forms: np.ndarray,
    form_counts: np.ndarray,
    table: FormTable,
    seeds: Seeds,
) -> _Sample:
    """Set the capital odds of `table`, and return a sample of the tokens whose case is certain."""
    types = np.flatnonzero(np.isin(tokens.types["form"], forms))
    counts = form_counts[tokens.types["form"][types]]
    strides = np.maximum(counts // (SAMPLE_FACTOR * np.sqrt(counts)).clip(*SAMPLE_LIMITS), 1)
    positions = np.sort(index.sample_positions(types, strides.astype(np.int64))[0])
    occurrences = Occurrences(tokens, positions, positions + 1)
    windows, is_lower = table.locate(occurrences), tokens.get_field("capitalized", positions) == 0
    capital_counts = np.bincount(windows.lower_rows, windows.capital_weights == 1, len(table.keys))
    lower_counts = np.bincount(windows.lower_rows, is_lower, len(table.keys))
    lower_counts[[table.rows[key] for key in seeds.forms]] += SEED_LOWER_CASE_COUNT
    has_evidence = lower_counts + capital_counts > 0
    table.capital_odds[:] = np.where(
        has_evidence, (capital_counts + 0.02) / (lower_counts + 0.2), UNKNOWN_ODDS
    )
    windows = table.locate(occurrences)
    rows = np.where(windows.capital_weights > 0.5, windows.capital_rows, windows.lower_rows)
    certain = np.flatnonzero(abs(windows.capital_weights - 0.5) > 0.4)
    sample = _Sample(rows, windows.neighbor_rows, get_tag_classes(tokens, positions))
    return sample[certain[np.argsort(rows[certain], kind="stable")]]


class _PriorEstimator:
    """Estimates each row's distribution over subclasses, smoothed by those of its endings."""

    def __init__(self, table: FormTable, parents: np.ndarray, lemmas: dict[str, str], seeds: Seeds) -> None:
        self._seeds, self._parents, self._table = seeds, parents, table
        shape = len(table.keys), len(seeds.classes)
        self._is_ending = np.array([key.startswith(ROOT_ENDINGS) for key in table.keys])
        self.allowed, self._seed_counts = np.zeros((2, *shape), np.float32)
        for ending, subclasses in seeds.endings.items():
            self._seed_counts[table.rows[f" {ending}"], subclasses] = SEED_ENDING_WEIGHT
            self.allowed[table.rows[f" {ending if ending[0] == CAPITAL_MARK else ending[0]}"], subclasses] = 1
        base, inflected = (self.allowed[table.rows[root]] for root in ROOT_ENDINGS[:2])
        base[:] = np.maximum(base, UNEXPECTED_INFLECTION * inflected)
        inflected[:] = np.maximum(inflected, UNEXPECTED_INFLECTION * base)
        self._levels = [np.flatnonzero(self._is_ending & (parents < 0))]
        while len(level := np.flatnonzero(np.isin(parents, self._levels[-1]))):
            self.allowed[level] = np.maximum(self.allowed[level], self.allowed[parents[level]])
            self._levels.append(level)
        for subclass, endings in seeds.lemma_endings.items():
            rows = [table.rows[form] for form, lemma in lemmas.items() if not lemma.endswith(endings)]
            self.allowed[rows, subclass] *= UNEXPECTED_LEMMA
        identity = np.eye(shape[1])
        marks = [row for row, key in enumerate(table.keys) if len(key) == 1 and not is_word_form(key)]
        self.allowed[[*range(NUMBER), *marks]], self.allowed[NUMBER] = identity[-1], identity[-2]
        for key, subclasses in seeds.forms.items():
            self.allowed[table.rows[key]] = identity[subclasses].max(axis=0)
        self.allowed[:, MODIFIER] = self.allowed @ seeds.modifier_ratios > 0
        self._seed_counts[:, MODIFIER] = self._seed_counts @ seeds.modifier_ratios
        self._is_listed = np.zeros(shape[0], bool)
        self._is_listed[[*range(NUMBER + 1), *marks, *(table.rows[key] for key in seeds.forms)]] = True
        self._counts = np.zeros(shape, np.float32)

    def get_frequent_rows(self) -> np.ndarray:
        """Return the rows whose tokens train the network."""
        keys = self._table.keys[:TRAINING_FORMS]
        capitals = [self._table.rows.get(CAPITAL_MARK + key, 0) for key in keys]
        return np.concatenate([np.arange(len(keys)), capitals, np.flatnonzero(self._is_listed)])

    def compute_ending_priors(self) -> np.ndarray:
        """Return for each form the distribution of its longest ending, and for each ending its own."""
        sizes = self._counts.sum(axis=1, keepdims=True)
        counts = self._counts / (sizes + 2) * ~self._is_listed[:, None]
        for level in reversed(self._levels[1:]):
            np.add.at(counts, self._parents[level], counts[level])
        counts += self._seed_counts
        priors = _normalize_rows(self.allowed)
        for depth, level in enumerate(self._levels):
            inherited = priors[self._parents[level] if depth else level]
            level_counts = counts[level] * self._is_ending[level, None]
            priors[level] = _normalize_rows(
                (level_counts + ENDING_SMOOTHING * inherited) * self.allowed[level]
            )
        priors[self._is_listed] = _normalize_rows(self.allowed[self._is_listed])
        return priors

    def estimate(
        self, priors: np.ndarray, sample: _Sample, network: ContextNetwork
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return new priors for all rows, and the posteriors of the tokens of `sample`."""
        likelihoods = np.empty((len(sample.rows), priors.shape[1]), np.float32)
        for start in range(0, len(likelihoods), 4096):
            batch = slice(start, start + 4096)
            likelihoods[batch] = network.compute_layers(priors, sample.neighbor_rows[batch])[2]
        allowed_by_tag = np.vstack([np.arange(NO_CLASS + 1)[:, None] == self._seeds.classes, priors[0] >= 0])
        allowed_by_tag[:, MODIFIER] = allowed_by_tag @ self._seeds.modifier_ratios > 0
        if (sample.tag_classes >= 0).any():
            likelihoods *= allowed_by_tag[sample.tag_classes]
        indptr = np.searchsorted(sample.rows, np.arange(len(priors) + 1))
        endings = priors = self.compute_ending_priors()
        bias = endings**ENDING_POWER
        for _ in range(EM_STEPS):
            totals = np.einsum("ij,ij->i", likelihoods, priors.repeat(np.diff(indptr), axis=0))
            weights = sparse.csr_array(
                (1 / totals, np.arange(len(totals)), indptr), (len(priors), len(totals))
            )
            counts = priors * (weights @ likelihoods)
            self._counts = counts * ~self._is_ending[:, None]
            priors = _normalize_rows((self._counts + FORM_SMOOTHING * endings) * bias)
        return priors, _normalize_rows(likelihoods * priors[sample.rows])


def _normalize_rows(weights: np.ndarray) -> np.ndarray:
    """Return distributions with no value below about `MIN_PRIOR`, so that a tag can overrule a seed."""
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30) + np.float32(MIN_PRIOR)


def _create_network(seeds: Seeds, rng: np.random.Generator) -> ContextNetwork:
    size = len(seeds.classes)
    return ContextNetwork(
        seeds.transitions,
        np.zeros((len(OFFSETS), EMBEDDED_FORMS, HIDDEN_UNITS), np.float32),
        0.3 * rng.standard_normal((len(OFFSETS) * size, HIDDEN_UNITS), np.float32),
        np.zeros((HIDDEN_UNITS, size), np.float32),
    )


def _train_network(
    network: ContextNetwork,
    squares: list[np.ndarray],
    priors: np.ndarray,
    sample: _Sample,
    targets: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Run one epoch of AdaGrad in place. `squares` has the sums of the squared gradients."""
    order, marginal = rng.permutation(len(targets)), targets.sum(axis=0) + 1
    embedded = np.minimum(sample.neighbor_rows, EMBEDDED_FORMS - 1) + EMBEDDED_FORMS * np.arange(len(OFFSETS))
    for start in range(0, len(order), BATCH_SIZE):
        batch = order[start : start + BATCH_SIZE]
        inputs, hidden, likelihoods = network.compute_layers(priors, sample.neighbor_rows[batch])
        errors = (_normalize_rows(likelihoods * marginal) - targets[batch]) / BATCH_SIZE
        hidden_errors = (errors @ network.output_weights.T) * (hidden > 0)
        columns = embedded[batch].ravel()
        selector = sparse.csc_array(
            (np.ones(len(columns), np.float32), columns, np.arange(0, len(columns) + 1, len(OFFSETS))),
            (len(OFFSETS) * EMBEDDED_FORMS, len(batch)),
        )
        gradients = (
            selector @ hidden_errors,
            inputs.reshape(len(batch), -1).T @ hidden_errors,
            hidden.T @ errors,
        )
        for weights, square, gradient in zip(network[1:], squares, gradients, strict=True):
            gradient = gradient.reshape(weights.shape)
            square += gradient**2
            weights -= LEARNING_RATE * gradient / np.sqrt(square)
