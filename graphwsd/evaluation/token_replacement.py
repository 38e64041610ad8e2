"""Replace words in an annotated corpus, in every column that a model reads, without annotating it again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from graphwsd.arrays.ragged import compute_offsets, concatenate_ranges
from graphwsd.corpus import Corpus, Target, Tokens
from graphwsd.corpus.tokens import TYPE

_LETTER_RUN = re.compile(r"[^\W\d_]+")
_OPENING_MARKS = ('"', "'", "“", "‘", "(", "[")


def replace_words(corpus: Corpus, replacements: Mapping[Target, str]) -> Corpus:
    """Return a copy of `corpus` in which every form of each word in `replacements` is its replacement."""
    tokens = corpus.tokens
    renamed = _map_strings(tokens, replacements)
    strings = [renamed.get(string, string) for string in tokens.strings]
    types, replaced_types = _replace_types(tokens, renamed)
    positions = corpus.index.get_positions(replaced_types)
    forms = types["form"][tokens.token_types[positions]].tolist()
    spellings = {position: strings[form] for position, form in zip(positions.tolist(), forms, strict=True)}
    # Titles and other metadata may name the words.
    n_documents = len(tokens.document_paragraphs)
    replaced = replace(
        tokens,
        strings=strings,
        types=types,
        metadata_bytes=np.full(n_documents, 2, np.int32),
        metadata=np.frombuffer(b"{}" * n_documents, np.uint8),
    )
    if corpus.language == "en":
        replaced, articles = _adjust_articles(replaced, positions)
        spellings |= articles
    edited = sorted(spellings)
    shard = _respell_tokens(replaced, np.array(edited, np.int64), list(map(spellings.__getitem__, edited)))
    return Corpus.from_shards([shard], corpus.annotator, corpus.left_out)


def _map_strings(tokens: Tokens, replacements: Mapping[Target, str]) -> dict[str, str]:
    """Return the replacement of each word, its inflections, and tokens such as "pizza.com"."""
    renamed = {
        tokens.strings[form]: replacement
        for target, replacement in replacements.items()
        for form in tokens.types["form"][target.get_types(tokens)]
    } | {target.lemma: replacement for target, replacement in replacements.items()}
    return {
        string: renamed[run]
        for string in tokens.strings
        if not string.isalpha()
        for run in _LETTER_RUN.findall(string)
        if run in renamed
    } | renamed


def _replace_types(tokens: Tokens, renamed: Mapping[str, str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the type table with the replaced types uninflected and in lower case, and their indices."""
    ids = tokens.string_ids
    is_renamed = np.zeros(len(tokens.strings), bool)
    is_renamed[[ids[string] for string in renamed if string in ids]] = True
    types = np.array(tokens.types)
    type_ids = np.flatnonzero(is_renamed[types["form"]] | is_renamed[types["lemma"]])
    forms, lemmas, tags = (types[name][type_ids] for name in ("form", "lemma", "pos"))
    types["form"][type_ids] = types["lemma"][type_ids] = np.where(is_renamed[forms], forms, lemmas)
    types["capitalized"][type_ids] = 0
    types["pos"][type_ids[tags == ids.get("PROPN", -1)]] = ids.get("NOUN", 0)
    return types, type_ids


def _adjust_articles(tokens: Tokens, positions: np.ndarray) -> tuple[Tokens, dict[int, str]]:
    """Make "a" or "an" agree with the replacement after it. Also return the spellings by position."""
    ids = tokens.string_ids
    before = (positions - 1).clip(0)
    is_mark = np.isin(tokens.get_field("form", before), [ids.get(mark, -1) for mark in _OPENING_MARKS])
    before -= is_mark & (before > 0)
    is_article = np.isin(tokens.get_field("form", before), [ids.get("a", -1), ids.get("an", -1)])
    articles, nouns = before[is_article], positions[is_article]
    forms = ["an" if tokens.strings[form][0] in "aeiou" else "a" for form in tokens.get_field("form", nouns)]

    # One new type for each: joining the shard merges equal strings and types.
    new_types = np.array(tokens.types[tokens.token_types[articles]], TYPE)
    new_types["form"] = len(tokens.strings) + 1 + np.arange(len(forms))
    new_types["lemma"] = len(tokens.strings)
    token_types = np.array(tokens.token_types)
    token_types[articles] = len(tokens.types) + np.arange(len(forms))
    adjusted = replace(
        tokens,
        strings=[*tokens.strings, "a", *forms],
        types=np.concatenate([tokens.types, new_types]),
        token_types=token_types,
    )
    rows = zip(articles.tolist(), forms, new_types["capitalized"].tolist(), strict=True)
    return adjusted, {position: form.capitalize() if capital else form for position, form, capital in rows}


def _respell_tokens(tokens: Tokens, positions: np.ndarray, spellings: Sequence[str]) -> Tokens:
    """Return `tokens` with `spellings` at the ascending `positions`. Types are unchanged."""
    paragraphs = tokens.locate_paragraphs(positions)
    starts, old_lengths = tokens.token_offsets[positions], tokens.token_lengths[positions].astype(np.int32)
    edits = zip(paragraphs.tolist(), starts.tolist(), (starts + old_lengths).tolist(), spellings, strict=True)
    text, paragraph_bytes = _edit_text(tokens, list(edits))

    lengths, offsets = np.array(tokens.token_lengths), np.array(tokens.token_offsets)
    lengths[positions] = [len(spelling) for spelling in spellings]
    deltas = lengths[positions] - old_lengths
    _shift_offsets(offsets, positions, tokens.paragraph_starts[paragraphs + 1], deltas)
    paragraph_offsets = np.array(tokens.paragraph_offsets)
    document_ends = compute_offsets(tokens.document_paragraphs)[tokens.locate_documents(positions) + 1]
    _shift_offsets(paragraph_offsets, paragraphs, document_ends, deltas)
    return replace(
        tokens,
        token_offsets=offsets,
        token_lengths=lengths,
        paragraph_offsets=paragraph_offsets,
        paragraph_bytes=paragraph_bytes,
        text=text,
    )


def _edit_text(tokens: Tokens, edits: list[tuple[int, int, int, str]]) -> tuple[np.ndarray, np.ndarray]:
    bounds, sizes = compute_offsets(tokens.paragraph_bytes), np.array(tokens.paragraph_bytes)
    pieces, copied = [], 0
    for paragraph, group in groupby(edits, lambda edit: edit[0]):
        old, parts, cursor = tokens.get_paragraph_text(paragraph), [], 0
        for _, start, end, spelling in group:
            parts += [old[cursor:start], spelling]
            cursor = end
        new = "".join([*parts, old[cursor:]]).encode("utf-8", "surrogatepass")
        pieces += [tokens.text[copied : bounds[paragraph]], np.frombuffer(new, np.uint8)]
        copied, sizes[paragraph] = bounds[paragraph + 1], len(new)
    return np.concatenate([*pieces, tokens.text[copied:]]), sizes


def _shift_offsets(offsets: np.ndarray, indices: np.ndarray, ends: np.ndarray, deltas: np.ndarray) -> None:
    """Add each delta to the offsets after its index and before its end. Equal `ends` are adjacent."""
    totals = compute_offsets(deltas)
    shifts = (totals[1:] - totals[np.searchsorted(ends, ends)]).astype(offsets.dtype)
    run_lengths = np.minimum(np.append(indices[1:] + 1, len(offsets)), ends) - indices - 1
    offsets[concatenate_ranges(indices + 1, run_lengths)] += np.repeat(shifts, run_lengths)
