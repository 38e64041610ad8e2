"""Tagged documents as plain text and as JSON Lines."""

import json
from typing import Any

import numpy as np

from graphwsd.arrays.byte_strings import ByteStrings
from graphwsd.arrays.ragged import compute_offsets
from graphwsd.corpus.annotation.sense_ids import format_sense_token
from graphwsd.senses.export.tagged_shard import TaggedShard

_RECORD_FIELDS = ("text", "senses")
_CONFIDENCES = ByteStrings.from_strings(str(percent / 100) for percent in range(101))


def format_text_label(sense: str, subsense: str | None) -> str:
    """Return the token that replaces a usage."""
    return format_sense_token(subsense or sense)


def format_text(shard: TaggedShard) -> bytes:
    """Return the paragraphs of `shard`, with an id between spaces for each usage."""
    texts = shard.paragraph_texts
    starts = shard.get_token_texts(shard.usages.starts).starts
    ends = shard.get_token_texts(shard.usages.ends - 1).ends
    # Of overlapping usages, such as "hot" and "hot dog", only the last is replaced.
    is_kept = ends <= np.minimum.accumulate(np.append(starts, len(texts.data))[::-1])[::-1][1:]
    starts, ends = starts[is_kept], ends[is_kept]
    paragraphs = np.searchsorted(texts.ends, starts, "right")
    is_adjacent = np.append(-1, ends)[:-1] == starts
    needs_space_before = (
        (starts > texts.starts[paragraphs]) & (texts.data[starts - 1] > ord(" ")) & ~is_adjacent
    )
    needs_space_after = (ends < texts.ends[paragraphs]) & (texts.data.take(ends, mode="clip") > ord(" "))

    # A row for each usage and each paragraph end: the text since the previous row, then what is inserted.
    rows = np.arange(len(starts)) + paragraphs
    end_rows = np.arange(len(texts.ends)) + np.searchsorted(starts, texts.ends)
    cuts = np.zeros((2, len(rows) + len(end_rows)), np.int64)
    cuts[:, rows], cuts[:, end_rows] = (starts, ends), texts.ends
    ids = ByteStrings.concatenate(
        ByteStrings.from_mask(needs_space_before, " "),
        shard.labels[is_kept],
        ByteStrings.from_mask(needs_space_after, " "),
    )
    counts = shard.tokens.document_paragraphs[shard.documents.start : shard.documents.stop]
    ends_document = np.isin(np.arange(1, len(end_rows) + 1), np.cumsum(counts))
    return ByteStrings.concatenate(
        ByteStrings(texts.data, np.append(0, cuts[1])[:-1], cuts[0]),
        ids.scatter_rows(rows, cuts.shape[1]),
        ByteStrings.from_mask(ends_document, "\n\n", "\n").scatter_rows(end_rows, cuts.shape[1]),
    ).data.tobytes()


def format_json_label(sense: str, subsense: str | None) -> str:
    """Return the members of a JSON object that name the sense."""
    return json.dumps({"sense": sense, "subsense": subsense}, ensure_ascii=False)[1:-1]


def format_json_lines(shard: TaggedShard) -> bytes:
    """Return a record for each document of `shard`: its metadata, "text" and "senses"."""
    documents = shard.tokens.locate_documents(shard.usages.starts) - shard.documents.start
    starts, ends = map(ByteStrings.from_integers, shard.usages.compute_spans())
    tags = ByteStrings.concatenate(
        ByteStrings.from_mask(np.diff(documents, prepend=-1) == 0, ', {"start": ', '{"start": '),
        *(starts, ', "end": ', ends, ", ", shard.labels, ', "confidence": '),
        *(_CONFIDENCES[np.rint(100 * shard.confidences).astype(np.int64)], "}"),
    ).join_runs(compute_offsets(np.bincount(documents, minlength=len(shard.documents))))
    texts = map(shard.tokens.get_document_text, shard.documents)
    prefixes = ByteStrings.from_strings(map(_format_record_prefix, shard.get_metadata(), texts, strict=True))
    return ByteStrings.concatenate(prefixes, tags, "]}\n").data.tobytes()


def _format_record_prefix(metadata: dict[str, Any], text: str) -> str:
    """Return a record up to the opening bracket of its tags. Metadata with a reserved name is renamed."""
    for name in metadata.keys() & _RECORD_FIELDS:
        new_name = name
        while new_name in metadata:
            new_name = f"metadata_{new_name}"
        metadata[new_name] = metadata.pop(name)
    record = json.dumps(metadata | {"text": text, "senses": []}, ensure_ascii=False).removesuffix("]}")
    for separator in "\x85\u2028\u2029":  # `str.splitlines` would end the record there
        record = record.replace(separator, f"\\u{ord(separator):04x}")
    return record
