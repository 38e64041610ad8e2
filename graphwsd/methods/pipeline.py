"""The one per-word pipeline, which `induce`, `compare`, studies and imported inventories all run."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, Self

import numpy as np

from graphwsd.contexts import BackgroundModel, Encoder
from graphwsd.contexts.background import Background, resolve_background
from graphwsd.contexts.sharing import SharedTask
from graphwsd.corpus import Corpus, Occurrences, Usage
from graphwsd.corpus.deduplication import deduplicate_corpus
from graphwsd.errors import InputError
from graphwsd.methods.base import MAX_USAGES, Method, get_method_name
from graphwsd.methods.requests import Request
from graphwsd.parallel import batch_by_size, map_shards
from graphwsd.senses import Inventory, Tags, Word, WordSenses
from graphwsd.senses.builder import USAGES_PER_SENSE, build_word_senses
from graphwsd.senses.redaction import redact_rare_words
from graphwsd.senses.tagging.scorer import PrototypeScorer
from graphwsd.senses.tagging.tagger import Tagger
from graphwsd.senses.word_sample import find_target_occurrences

_USAGES_PER_BATCH = 50_000  # enough to amortize worker startup
_USAGES_PER_WORD_OVERHEAD = 200
_COMPACT_USAGES_PER_SENSE = 8


@dataclass(frozen=True, eq=False)
class WordPipeline:
    """A method with all of its fitted models: `load_word`, then `induce_senses`."""

    method: Method
    corpus: Corpus
    background: BackgroundModel
    encoder: Encoder
    model: Any

    @classmethod
    def fit(
        cls, method: Method, corpus: Corpus, *, background: Background | None = None, n_jobs: int = -1
    ) -> Self:
        """Fit what `method` requires on `corpus`. A given `background` is used instead of the corpus's."""
        method.check_requirements(corpus)
        fitting_corpus = deduplicate_corpus(corpus)
        space = "space" in method.requirements or background is not None  # it replaces other word vectors
        encoder = "encoder" in method.requirements
        fit = partial(
            BackgroundModel.fit, vectors=method.vectors, space=space, encoder=encoder, n_jobs=n_jobs
        )
        if background is not None and method.vectors is not None:
            raise InputError(
                "Both background and the method's vectors were given. Pass the vectors to "
                "BackgroundModel.fit or BackgroundModel.from_pretrained instead."
            )
        background = (
            fit(corpus) if background is None else resolve_background(background, fitting_corpus, fit, n_jobs)
        )
        usage_encoder = method.build_encoder(background, fitting_corpus, n_jobs)
        model = method.fit_model(background, fitting_corpus, n_jobs)
        if method.vectors is not None:  # the background holds them now, so workers need no copy
            method = replace(method, vectors=None)
        return cls(
            method, corpus, background, usage_encoder.replace_word_classes(background.word_classes), model
        )

    def load_word(self, request: Request, random_state: int) -> Word:
        """Return the given usages of `request`, or a sample of those in the corpus."""
        seed = request.derive_seed(random_state)
        if request.usages is not None:
            return self.build_word(
                request, Occurrences.from_usages(request.usages, self.corpus.annotator), seed
            )
        occurrences = find_target_occurrences(self.corpus, request.target, self.encoder)
        if not len(occurrences):  # a background's tagger rejects every usage that the corpus's accepted
            occurrences = self.corpus.find(request.target)
        request = replace(request, n_usages=len(occurrences))
        word = self.build_word(request, occurrences.sample_by_hash(self.method.max_usages), seed)
        return word if len(word) == len(occurrences) else replace(word, population=occurrences)

    def build_word(
        self, request: Request, occurrences: Occurrences, seed: int, sources: Sequence[Occurrences] = ()
    ) -> Word:
        """Return the method's input for `occurrences`, which locate `request.usages` if there are any."""
        usages = request.usages
        if usages is not None:
            order = _compute_canonical_order(usages)
            usages, occurrences = [usages[index] for index in order], occurrences[order]
        return Word(
            request.key,
            request.target,
            occurrences,
            self.encoder,
            request.n_usages,
            seed,
            usages,
            sources=sources,
            background=self.background,
            model=self.model,
        )

    def induce_senses(self, word: Word, compact: bool = False) -> WordSenses:
        """Run the method on `word`. A `compact` entry keeps fewer usages, and only a graph of cue words."""
        discovery = self.method.discover(word, self.corpus)
        if compact:
            return build_word_senses(word, replace(discovery, graph=None), _COMPACT_USAGES_PER_SENSE)
        return build_word_senses(word, discovery, USAGES_PER_SENSE)

    def induce_and_tag(self, request: Request, occurrences: Occurrences, seed: int, abstain: bool) -> Tags:
        """Induce senses from `request.usages`, which `occurrences` locate, and tag those usages."""
        entry, usages = (
            self.induce_senses(self.build_word(request, occurrences, seed), True),
            request.usages or [],
        )
        tagger = Tagger({entry.word: entry}, PrototypeScorer([entry], self.encoder))
        return tagger.tag_usages(usages, occurrences, [entry.word] * len(usages), abstain)

    def build_inventory(
        self, entries: Iterable[WordSenses], skipped: Mapping[str, str], has_pos: bool
    ) -> Inventory:
        """Return an inventory of `entries`, which must tag with this pipeline's encoder."""
        name = get_method_name(self.method)
        # Now, and not only when saving, so that a loaded inventory tags exactly as this one does.
        entries, encoder = redact_rare_words(list(entries), self.encoder, name)
        return Inventory(entries, encoder, self.corpus.annotator, name, skipped, has_pos)


def map_requests[Result](
    function: Callable[[Request], Result], requests: list[Request], n_jobs: int, description: str
) -> list[Result]:
    """Return `function(request)` for each request. A few words make one batch, which needs no worker."""
    batches = batch_by_size(
        requests,
        lambda request: min(request.n_usages, MAX_USAGES) + _USAGES_PER_WORD_OVERHEAD,
        _USAGES_PER_BATCH,
    )
    task = SharedTask(partial(_run_batch, function))
    return list(chain.from_iterable(map_shards(task, list(batches), n_jobs=n_jobs, description=description)))


def _run_batch[Result](function: Callable[[Request], Result], batch: list[Request]) -> list[Result]:
    return list(map(function, batch))


def _compute_canonical_order(usages: Sequence[Usage]) -> np.ndarray:
    """Return a permutation that is independent of ids and input order, both of which may reveal labels."""
    keys = [(zlib.crc32(u.text.encode("utf-8", "surrogatepass")), u.text, u.start, u.end) for u in usages]
    return np.array(sorted(range(len(usages)), key=keys.__getitem__), np.int64)
