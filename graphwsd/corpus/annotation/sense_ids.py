"""Sense ids in text that `Inventory.write_tagged` wrote. Each is one token, and its own lemma."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from graphwsd.arrays.ragged import compute_offsets
from graphwsd.corpus.annotation.token_batch import TokenBatch, WordType

MIN_EVIDENCE_SHARE = 0.25  # of a document's candidates that must be where no footnote number could be
MIN_REPETITIONS = 4  # or else their mean frequency, which is near 1 for footnotes
_NUMBER = r"\d{1,3}[a-z]{0,2}(?!\w|\.\d)"
_WORD = r"""\w[^\s()\[\]"“”„«»,;:!?/|<>=]{0,60}"""  # `\w` alone would miss combining vowel signs
_SENSE_ID = re.compile(rf"""(?<![^\s(\["'“‘„«])(?=\S{{0,60}}?[^\W\d_])({_WORD})\.{_NUMBER}""")
# It starts with a literal, so text without ids is scanned quickly. The group is the start of the next word.
_SUFFIX = re.compile(rf"""\.(?=\d)(?<=[^\d\s]\.){_NUMBER}(?=\s*[("'“‘„«]*(.?))""")
_MASK_CHARACTER = "q"  # no tokenizer splits a run of it


def format_sense_token(sense_id: str) -> str:
    """Return `sense_id` as one token, with an underscore for each space."""
    return "_".join(sense_id.split())


def parse_sense_token(token: str) -> str | None:
    """Return the word of `token` if that has the form of a sense id, and otherwise None."""
    match = _SENSE_ID.fullmatch(token) if "." in token else None
    return match[1] if match else None


def analyze_with_sense_ids(
    analyze: Callable[[Sequence[str]], TokenBatch], paragraphs: Sequence[str], paragraph_counts: Sequence[int]
) -> TokenBatch:
    """Return `analyze(paragraphs)`, with one token for each sense id of a tagged document.

    Args:
        analyze: A tokenizer or parser.
        paragraphs: The paragraphs of consecutive documents.
        paragraph_counts: The number of paragraphs in each document.
    """
    masked, ids = list(paragraphs), []
    for first, end in pairwise(compute_offsets(np.array(paragraph_counts, np.int64)).tolist()):
        if _is_tagged(paragraphs[first:end]):
            for index in range(first, end):
                ids += [(index << 32) + match.start() for match in _SENSE_ID.finditer(masked[index])]
                masked[index] = _SENSE_ID.sub(lambda match: _MASK_CHARACTER * len(match[0]), masked[index])
    batch = analyze(masked)
    return _restore_ids(batch, paragraphs, np.array(ids)) if ids else batch


def _is_tagged(paragraphs: Sequence[str]) -> bool:
    """Return whether "bank.2" is an id here. A footnote number precedes a capital, or ends a paragraph."""
    following = [character for paragraph in paragraphs for character in _SUFFIX.findall(paragraph)]
    evidence_count = sum(bool(character) and not character.isupper() for character in following)
    if not evidence_count or evidence_count >= MIN_EVIDENCE_SHARE * len(following):
        return evidence_count > 0
    ids = {match[0] for paragraph in paragraphs for match in _SENSE_ID.finditer(paragraph)}
    return len(following) >= MIN_REPETITIONS * len(ids)


def _restore_ids(batch: TokenBatch, paragraphs: Sequence[str], offsets: np.ndarray) -> TokenBatch:
    """Give their unmasked text to the tokens at `offsets`, whose upper 32 bits are the paragraph index."""
    rows = np.searchsorted((batch.paragraphs.astype(np.int64) << 32) + batch.starts, offsets, "right") - 1
    table = np.column_stack([batch.paragraphs, batch.starts, batch.ends, batch.token_types])[rows]
    new_types: dict[WordType, int] = {}
    token_types = batch.token_types.copy()
    for row, (paragraph, start, end, masked_type) in zip(rows.tolist(), table.tolist(), strict=True):
        form = paragraphs[paragraph][start:end]
        word_type = batch.types[masked_type]._replace(form=form, lemma=form)
        token_types[row] = new_types.setdefault(word_type, len(batch.types) + len(new_types))
    return replace(batch, types=[*batch.types, *new_types], token_types=token_types)
