"""Parts of speech and dependencies from a trained spaCy pipeline."""

from collections.abc import Sequence
from functools import cache

import numpy as np
lazy import spacy
lazy from spacy.language import Language
lazy from thinc.api import Model, NumpyOps

from graphwsd.corpus.annotation.language import MAX_CACHED_STRINGS
from graphwsd.corpus.annotation.token_batch import TokenBatch
from graphwsd.corpus.annotation.token_rules import TokenRules, join_arrays
from graphwsd.corpus.annotation.tokenizer import add_boundary_rules
from graphwsd.errors import InputError, MissingDependencyError
from graphwsd.parallel import batch_by_size, limit_blas_threads

BATCH_TOKENS = 1500  # few enough for a layer's activations to stay in the processor's cache
_LINE_BREAKS = str.maketrans("\r\n", "  ")


@cache
def load_pipeline(name: str) -> Language:
    """Load the installed pipeline or directory `name`, without its entity recogniser."""
    try:
        nlp = spacy.load(name, exclude=["ner"])
    except OSError as error:
        raise MissingDependencyError(
            f"The spaCy pipeline {name!r} is not installed. Install it with: python -m spacy download {name}"
        ) from error
    if hasattr(nlp.tokenizer, "max_cache_size"):
        add_boundary_rules(nlp.tokenizer)
        nlp.tokenizer.max_cache_size = MAX_CACHED_STRINGS
    numpy_blas = NumpyOps(use_blis=False)  # on newer processors it beats the BLIS that spaCy ships
    for _, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for node in model.walk() if isinstance(model, Model) else ():
            if type(node.ops) is NumpyOps:
                node.ops = numpy_blas
    return nlp


def get_pipeline_name(nlp: Language) -> str:
    """Return the package name or directory from which workers and later runs can load `nlp`.

    Raises:
        InputError: If `nlp` was not loaded from one, or was changed after loading.
    """
    package = f"{nlp.meta['lang']}_{nlp.meta['name']}"
    names = [package] * spacy.util.is_package(package) + [str(nlp.path)] * bool(nlp.path)
    for name in names:
        if _serialize_components(spacy.load(name, exclude=["ner"])) == _serialize_components(nlp):
            return name
    raise InputError(
        "pipeline is a spaCy pipeline that was built or changed in memory, so workers and later runs cannot "
        "load it. Save it with nlp.to_disk(path) and pass the path, or use Corpus.from_docs(nlp.pipe(texts))."
    )


def _serialize_components(nlp: Language) -> list[tuple[str, bytes | None]]:
    return [
        (name, component.to_bytes(exclude=["vocab"]) if hasattr(component, "to_bytes") else None)
        for name, component in [("tokenizer", nlp.tokenizer), *nlp.pipeline]
        if name != "ner"
    ]


@cache
def _load_token_rules(name: str) -> TokenRules:
    return TokenRules(load_pipeline(name))


def parse(name: str, paragraphs: Sequence[str]) -> TokenBatch:
    """Return the tokens of `paragraphs` with the annotation of the pipeline `name`."""
    if len(_load_token_rules(name)) + len(load_pipeline(name).vocab.strings) > MAX_CACHED_STRINGS:
        _load_token_rules.cache_clear()
        load_pipeline.cache_clear()
    nlp, rules = load_pipeline(name), _load_token_rules(name)
    docs = (nlp.make_doc(paragraph.translate(_LINE_BREAKS)) for paragraph in paragraphs)
    layouts, types = [np.empty((0, 3), np.uint64)], [rules.apply([])]
    lengths: list[int] = []
    with limit_blas_threads():
        for batch in batch_by_size(docs, lambda doc: len(doc) + 1, BATCH_TOKENS):
            batch = list(nlp.pipe(batch, batch_size=len(batch), disable=rules.names))
            types.append(rules.apply(batch))
            layouts.append(join_arrays(batch, ["IDX", "HEAD", "SENT_START"]))
            lengths += map(len, batch)
    starts, heads, is_start = np.concatenate(layouts).view(np.int64).T
    has_sentences = (is_start < 0).any()
    return TokenBatch.from_spacy(
        nlp.vocab.strings,
        np.concatenate(types),
        starts,
        lengths,
        heads,
        is_start > 0 if has_sentences else None,
    )
