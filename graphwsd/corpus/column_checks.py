"""Consistency checks of a corpus's columns. Each raises `ValueError`."""

import numpy as np

from graphwsd.corpus.index import TypeIndex
from graphwsd.corpus.tokens import PARAGRAPH, STRING_FIELDS, TYPE, Tokens


def check_lengths(tokens: Tokens, index: TypeIndex) -> None:
    """Check that the columns agree in length, without reading those with a row per token."""
    per_token = [tokens.token_offsets, tokens.token_lengths, tokens.heads, tokens.breaks, index.positions]
    per_paragraph = [tokens.paragraph_offsets, tokens.paragraph_bytes]
    lengths_by_unit = {
        "tokens": [len(tokens), index.type_counts.sum(), *map(len, per_token)],
        "types": [len(tokens.types), len(index.type_counts)],
        "paragraphs": [tokens.document_paragraphs.sum(), *map(len, per_paragraph)],
        "documents": [len(tokens.document_paragraphs), len(tokens.metadata_bytes)],
        "bytes of text": [len(tokens.text), tokens.paragraph_bytes.sum()],
        "bytes of metadata": [len(tokens.metadata), tokens.metadata_bytes.sum()],
    }
    for unit, lengths in lengths_by_unit.items():
        if len(set(lengths)) > 1:
            raise ValueError(f"its files disagree on the number of {unit}")


def check_values(tokens: Tokens, index: TypeIndex) -> None:
    """Check that every index is in bounds and all text decodes, for a save that has no checksums."""
    columns = [*tokens.columns().values(), index.type_counts, index.positions]
    if tokens.types.dtype != TYPE or not all(c.dtype.kind in "iu" and c.dtype.isnative for c in columns):
        raise ValueError("a column has the wrong dtype")
    for name in STRING_FIELDS:
        _check_bounds("types", tokens.types[name], len(tokens.strings))
    _check_bounds("token_types", tokens.token_types, len(tokens.types))
    _check_bounds("positions", index.positions, len(tokens))
    _check_bounds("breaks", tokens.breaks, PARAGRAPH + 1)
    _check_bounds("paragraph_offsets", tokens.paragraph_offsets, 2**31)
    if tokens.breaks[0] != PARAGRAPH or len(tokens.paragraph_starts) - 1 != len(tokens.paragraph_bytes):
        raise ValueError("its files disagree on the number of paragraphs")
    lengths = [len(tokens.get_paragraph_text(paragraph)) for paragraph in range(len(tokens.paragraph_bytes))]
    _check_bounds("token_offsets", tokens.token_offsets, 2**31)
    if (np.maximum.reduceat(tokens.token_offsets, tokens.paragraph_starts[:-1]) > lengths).any():
        raise ValueError("token_offsets.npy has a value out of bounds")
    reach = min(2**15, len(tokens))  # an int16 offset can leave the corpus only from near either end
    for start in (0, len(tokens) - reach):
        _check_bounds("heads", tokens.heads[start:][:reach] + np.arange(start, start + reach), len(tokens))
    for document in range(len(tokens.metadata_bytes)):
        tokens.get_document_metadata(document)


def _check_bounds(name: str, values: np.ndarray, limit: int) -> None:
    if len(values) and (values.min() < 0 or values.max() >= limit):
        raise ValueError(f"{name}.npy has a value out of bounds")
