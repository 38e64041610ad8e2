"""Select paragraphs or sentences of a corpus without annotating them again."""

from collections.abc import Sequence

import numpy as np

from graphwsd.arrays.ragged import compute_offsets, concatenate_ranges, factorize
from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.tokens import PARAGRAPH, STRING_FIELDS, Tokens


def excerpt(tokens: Tokens, paragraphs: np.ndarray) -> Tokens:
    """Return the paragraphs at the sorted indices `paragraphs`, in the documents that have any of them."""
    starts = tokens.paragraph_starts[paragraphs]
    positions = concatenate_ranges(starts, tokens.paragraph_starts[paragraphs + 1] - starts)
    return _select_tokens(tokens, positions, paragraphs, tokens.breaks[positions])


def select_sentences(tokens: Tokens, sentences: np.ndarray) -> Tokens:
    """Return the tokens of the sorted indices `sentences`. Their paragraphs keep their whole text."""
    starts = tokens.sentence_starts[sentences]
    lengths = tokens.sentence_starts[sentences + 1] - starts
    positions = concatenate_ranges(starts, lengths)
    paragraphs, first_sentences = np.unique(tokens.locate_paragraphs(starts), return_index=True)
    breaks = tokens.breaks[positions]
    breaks[compute_offsets(lengths)[first_sentences]] = PARAGRAPH
    return _select_tokens(tokens, positions, paragraphs, breaks)


def _select_tokens(
    tokens: Tokens, positions: np.ndarray, paragraphs: np.ndarray, breaks: np.ndarray
) -> Tokens:
    """Return the tokens at `positions`, which lie in `paragraphs`, without the unused types and strings."""
    starts = tokens.paragraph_starts[paragraphs]
    documents, document_paragraphs = np.unique(tokens.locate_documents(starts), return_counts=True)

    token_types = tokens.token_types[positions]
    is_used = np.bincount(token_types, minlength=len(tokens.types)) > 0
    types = tokens.types[is_used]
    strings = np.unique(np.concatenate([[0], *(types[name] for name in STRING_FIELDS)]))
    for name in STRING_FIELDS:
        types[name] = np.searchsorted(strings, types[name])
    return Tokens(
        strings=[tokens.strings[string] for string in strings.tolist()],
        types=types,
        token_types=(np.cumsum(is_used, dtype=np.int32) - 1)[token_types],
        token_offsets=tokens.token_offsets[positions],
        token_lengths=tokens.token_lengths[positions],
        heads=tokens.heads[positions],
        breaks=breaks,
        paragraph_offsets=tokens.paragraph_offsets[paragraphs],
        paragraph_bytes=tokens.paragraph_bytes[paragraphs],
        text=_select_segments(tokens.text, tokens.paragraph_bytes, paragraphs),
        document_paragraphs=document_paragraphs.astype(np.int32),
        metadata_bytes=tokens.metadata_bytes[documents],
        metadata=_select_segments(tokens.metadata, tokens.metadata_bytes, documents),
    )


def _select_segments(data: np.ndarray, lengths: np.ndarray, indices: np.ndarray) -> np.ndarray:
    starts = compute_offsets(lengths)
    bounds = zip(starts[indices].tolist(), starts[indices + 1].tolist(), strict=True)
    return np.concatenate([data[:0], *(data[start:end] for start, end in bounds)])


def pool_occurrences(samples: Sequence[Occurrences]) -> Occurrences:
    """Concatenate usages of any corpora, as usages of an in-memory copy of their paragraphs."""
    shards, starts, ends, offset = [], [], [], 0
    for sample in filter(len, samples):
        tokens = sample.tokens
        paragraphs, indices = np.unique(tokens.locate_paragraphs(sample.starts), return_inverse=True)
        shards.append(excerpt(tokens, paragraphs))
        shifts = (offset + shards[-1].paragraph_starts[:-1] - tokens.paragraph_starts[paragraphs])[indices]
        starts.append(sample.starts + shifts)
        ends.append(sample.ends + shifts)
        offset += len(shards[-1])
    return Occurrences(_concatenate_tokens(shards), np.concatenate(starts), np.concatenate(ends))


def _concatenate_tokens(shards: list[Tokens]) -> Tokens:
    """Join `shards`, merging their strings. A type may be listed more than once."""
    strings, string_ids = factorize(string for shard in shards for string in shard.strings)
    columns, string_count, type_count = [], 0, 0
    for shard in shards:
        types = shard.types.copy()
        for name in STRING_FIELDS:
            types[name] = string_ids[types[name] + string_count]
        columns.append(shard.to_arrays() | {"types": types, "token_types": shard.token_types + type_count})
        string_count, type_count = string_count + len(shard.strings), type_count + len(types)
    names = columns[0].keys() - {"strings"}
    return Tokens(strings=strings, **{name: np.concatenate([c[name] for c in columns]) for name in names})
