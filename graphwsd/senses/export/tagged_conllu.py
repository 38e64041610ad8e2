"""Tagged documents as CoNLL-U, with the senses in the MISC column."""

import json
import unicodedata
from typing import Any

import numpy as np

from graphwsd.arrays.byte_strings import ByteStrings
from graphwsd.corpus import Tokens
from graphwsd.corpus.tokens import PARAGRAPH
from graphwsd.fileio.percent_encoding import FieldCodec
from graphwsd.senses.export.tagged_shard import TaggedShard

_MISC_VALUE = FieldCodec("|=\t\n\r")


def format_conllu_label(sense: str, subsense: str | None) -> str:
    """Return the MISC attributes that name the sense."""
    attributes = {"Sense": sense, "Subsense": subsense}
    return "|".join(f"{name}={_MISC_VALUE.encode(id)}" for name, id in attributes.items() if id)


def format_conllu(shard: TaggedShard) -> bytes:
    """Return the sentences of `shard`. A phrase has its sense on its last word."""
    tokens = shard.tokens
    first, end = tokens.document_starts[[shard.documents.start, shard.documents.stop]]
    if first == end:
        return b""
    positions, breaks = np.arange(first, end), tokens.breaks[first:end]
    bounds = np.append(np.flatnonzero(breaks), len(positions))
    ids = np.arange(len(positions)) - np.repeat(bounds[:-1], np.diff(bounds)) + 1
    ends_sentence = np.append(breaks[1:] > 0, True)

    spans = shard.get_token_texts(positions)
    controls = np.flatnonzero(spans.data < ord(" "))  # such as the line break in a hyphenated word
    broken = np.flatnonzero(np.searchsorted(controls, spans.starts) < np.searchsorted(controls, spans.ends))
    surfaces = spans.replace_rows(broken, _get_stored_forms(tokens, positions[broken]))
    # The words of a multiword token, such as "de" and "le" of "du", have the same span.
    shares_next = np.append(spans.starts[1:] == spans.starts[:-1], False) & ~ends_sentence
    shares_previous = np.append(False, shares_next[:-1])
    is_attached = np.append((spans.starts[1:] == spans.ends[:-1]) & (breaks[1:] != PARAGRAPH), False)
    in_multiword = shares_next | shares_previous
    multiwords = np.flatnonzero(in_multiword)
    forms = surfaces.replace_rows(multiwords, _get_stored_forms(tokens, positions[multiwords]))
    range_starts = np.flatnonzero(shares_next & ~shares_previous)
    range_ends = np.flatnonzero(shares_previous & ~shares_next)
    range_lines = ByteStrings.concatenate(
        *(ByteStrings.from_integers(ids[range_starts]), "-", ByteStrings.from_integers(ids[range_ends])),
        *("\t", surfaces[range_starts], "\t_" * 7),
        ByteStrings.from_mask(is_attached[range_ends], "\tSpaceAfter=No\n", "\t_\n"),
    )

    sentence_texts = ByteStrings.concatenate(
        surfaces.keep_rows(~shares_next),
        ByteStrings.from_mask(~(is_attached | shares_next | ends_sentence), " "),
    ).join_runs(bounds)
    senses = shard.labels.scatter_rows(shard.usages.ends - 1 - first, len(positions))
    endings = ByteStrings.from_strings(
        misc + end for end in ("\n", "\n\n") for misc in ("_", "", "SpaceAfter=No", "|SpaceAfter=No")
    )
    lines = ByteStrings.concatenate(
        _format_comments(shard, positions[bounds[:-1]], sentence_texts).scatter_rows(bounds[:-1], len(ids)),
        range_lines.scatter_rows(range_starts, len(ids)),
        *(ByteStrings.from_integers(ids), "\t", forms, "\t"),
        *_format_annotation(tokens, positions, forms, ids),
        senses,
        endings[(senses.ends > senses.starts) + 2 * (is_attached & ~in_multiword) + 4 * ends_sentence],
    )
    return unicodedata.normalize("NFC", str(lines.data.data, "utf-8")).encode()


def _get_stored_forms(tokens: Tokens, positions: np.ndarray) -> ByteStrings:
    """Return the folded forms at `positions`, with their initial capitals."""
    types, inverse = np.unique(tokens.token_types[positions], return_inverse=True)
    forms = ((tokens.strings[row["form"]], row["capitalized"]) for row in tokens.types[types])
    cased = (form[:1].upper() + form[1:] if is_capitalized else form for form, is_capitalized in forms)
    return ByteStrings.from_strings(map(_format_field, cased))[inverse]


def _get_fields(tokens: Tokens, string_ids: np.ndarray, suffix: str) -> ByteStrings:
    """Return each of `tokens.strings` at `string_ids` as a field, followed by `suffix`."""
    is_used = np.bincount(string_ids) > 0
    fields = (_format_field(tokens.strings[index]) + suffix for index in np.flatnonzero(is_used).tolist())
    return ByteStrings.from_strings(fields)[(np.cumsum(is_used) - 1)[string_ids]]


def _format_annotation(
    tokens: Tokens, positions: np.ndarray, forms: ByteStrings, ids: np.ndarray
) -> list[ByteStrings]:
    """Return the columns from LEMMA to DEPS, each with the tab that follows it."""
    types = tokens.types[tokens.token_types[positions]]
    # Lemmas are stored in lower case, so that of a proper noun is taken from its form.
    is_name = (types["pos"] == tokens.string_ids.get("PROPN", -1)) & (types["lemma"] == types["form"])
    lemmas = _get_fields(tokens, types["lemma"], "\t")
    lemmas = lemmas.replace_rows(np.flatnonzero(is_name), ByteStrings.concatenate(forms[is_name], "\t"))

    offsets, sentences = tokens.heads[positions], np.cumsum(ids == 1) - 1
    is_parsed = np.bincount(sentences, (types["relation"] > 0) | (offsets != 0))[sentences] > 0
    heads, roots = ids + offsets, np.flatnonzero(is_parsed & (offsets == 0))
    # A tree has one root. A parser leaves more where white space headed the sentence.
    first_roots = roots[np.searchsorted(sentences[roots], sentences[roots])]
    heads[roots] = np.where(roots == first_roots, 0, ids[first_roots])
    relations = _get_fields(tokens, types["relation"], "\t_\t").replace_rows(
        roots, ByteStrings.from_mask(roots == first_roots, "root\t_\t", "dep\t_\t")
    )
    return [
        lemmas,
        _get_fields(tokens, types["pos"], "\t_\t_\t"),
        ByteStrings.from_integers(heads).keep_rows(is_parsed),
        ByteStrings.from_mask(is_parsed, "\t", "_\t"),
        relations,
    ]


def _format_comments(shard: TaggedShard, starts: np.ndarray, texts: ByteStrings) -> ByteStrings:
    """Return the comment lines of the sentences that begin at the token positions `starts`."""
    documents = shard.tokens.locate_documents(starts) - shard.documents.start
    numbers = np.arange(len(starts)) - np.searchsorted(documents, documents) + 1
    document_comments = ByteStrings.from_strings(map(_format_document_comments, shard.get_metadata()))
    return ByteStrings.concatenate(
        document_comments[documents].keep_rows(numbers == 1),
        ByteStrings.from_mask(shard.tokens.breaks[starts] == PARAGRAPH, "# newpar\n"),
        *("# sent_id = ", ByteStrings.from_integers(documents + shard.first_number)),
        *("-", ByteStrings.from_integers(numbers), "\n# text = ", texts, "\n"),
    )


def _format_document_comments(metadata: dict[str, Any]) -> str:
    fields = {
        _format_field(name.replace("=", "_")): _format_field(
            value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        )
        for name, value in metadata.items()
        if value not in (None, "")
    }
    has_id = "id" in fields and " " not in fields["id"]
    start = f"# newdoc id = {fields.pop('id')}\n" if has_id else "# newdoc\n"
    return start + "".join(f"# meta::{name} = {value}\n" for name, value in fields.items())


def _format_field(text: str) -> str:
    return " ".join(text.split()) or "_"
