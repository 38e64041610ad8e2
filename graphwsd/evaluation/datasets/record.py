"""The record that every data set reader yields, and the validation or search of its target's span."""

import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher, get_close_matches
from functools import cache
from itertools import pairwise

import numpy as np

from graphwsd.corpus import Annotator, Corpus, fold
from graphwsd.corpus.document import Document
from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.evaluation.keys import Weights

type Span = tuple[int, int]

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_MIN_STEM_LENGTH = 4  # so that "bank" does not match "band"
_MAX_SUFFIX_LENGTH = 3
_MAX_MISMATCH_RATE = 0.1  # rarer mismatches are irregular forms; more frequent ones are wrong offsets
_SPAN_REMEDY = "text[start:end] must be the target word."


@dataclass(kw_only=True, slots=True)
class Record:
    """One usage as its file gives it."""

    location: str  # file and line
    id: str = ""
    lemma: str
    pos: str | None = None
    text: str
    span: Span | None = None
    sentence_span: Span | None = None  # the part of `text` to search if `span` is None
    unread_offset_column: str | None = None
    language: str = "en"
    senses: Weights = field(default_factory=dict)
    source: dict[str, str] = field(default_factory=dict)

    @property
    def target(self) -> str:
        return f"{self.lemma}.{self.pos}" if self.pos else self.lemma


def resolve_spans(records: Sequence[Record]) -> None:
    """Validate the spans that `records` have, and set the others where the lemma is found."""
    _validate_spans([record for record in records if record.span])
    guessed = []
    for record, spans, token_spans in _find_lemmas([record for record in records if not record.span]):
        if len(spans) > 1 and record.unread_offset_column:
            raise InputError(
                f"{record.location}: {record.lemma!r} occurs {len(spans)} times, and the column "
                f"{record.unread_offset_column!r} is not read as offsets. Put character offsets in columns "
                "named start and end, or remove it to use the first occurrence."
            )
        exact = [span for span in spans if _normalize(record.text[slice(*span)]) == _normalize(record.lemma)]
        record.span = next(iter(exact + spans), None) or _guess_span(record, token_spans)
        if record.span and not spans:
            guessed.append(record)
    missing = [record for record in records if not record.span]
    if len(missing) == len(records):
        raise InputError(
            f"{missing[0].location}: {missing[0].lemma!r} is not in its text. Pass offsets, or language=."
        )
    _warn_about_records(guessed, "was guessed from a similar spelling. Pass offsets, or language=")
    _warn_about_records(missing, "was not found, and counts as unanswered. Pass offsets, or language=")


def describe_span_error(record: Record) -> str | None:
    """Return why `record.span` cannot be a word of `record.text`, or None."""
    (start, end), text = record.span or (0, 0), record.text
    form = text[start:end]
    if not 0 <= start < end <= len(text) or form != form.strip():
        return f"the offsets {start}-{end} mark no word in a text of {len(text)} characters"
    if fold(form) != fold(record.lemma) and (_is_inside_word(text, start) or _is_inside_word(text, end)):
        return f"the offsets {start}-{end} mark {form!r}, which is part of a word"
    return None


def find_word_end(text: str, start: int) -> int:
    """Return the end offset of the run of letters, combining marks and digits at `start`."""
    ends = (index for index in range(start, len(text)) if unicodedata.category(text[index])[0] not in "LMN")
    return next(ends, len(text))


def _validate_spans(records: Sequence[Record]) -> None:
    dissimilar = []
    for record in records:
        if error := describe_span_error(record):
            raise InputError(f"{record.location}: {error}. {_SPAN_REMEDY}")
        form, lemma = _normalize(_get_form(record)), _normalize(record.lemma)
        if form[:1] != lemma[:1] and lemma not in form and SequenceMatcher(None, form, lemma).ratio() < 0.6:
            dissimilar.append(record)
    mismatched = [
        record for record, spans, _ in _find_lemmas(dissimilar) if spans and record.span not in spans
    ]
    if len(mismatched) > _MAX_MISMATCH_RATE * len(records):
        record = mismatched[0]
        raise InputError(
            f"{record.location}: the offsets mark {_get_form(record)!r}, and {record.lemma!r} is elsewhere "
            f"in the text. {_SPAN_REMEDY} If it is an inflection, pass language=."
        )
    _warn_about_records(mismatched, "at the offsets does not resemble the lemma. It is used as given")


def _find_lemmas(records: Sequence[Record]) -> Iterator[tuple[Record, list[Span], Iterator[Span]]]:
    """Yield each record, the spans of its lemma's forms, and the spans of all its tokens."""
    groups = defaultdict(list)
    for record in records:
        if _is_unspaced(record.lemma[0]):  # a substring search needs no segmenter
            hits = re.compile(re.escape(record.lemma)).finditer(record.text, *record.sentence_span or ())
            yield record, [hit.span() for hit in hits], iter(())
        else:
            groups[record.language].append(record)
    for language, group in groups.items():
        bounds = [record.sentence_span or (0, len(record.text)) for record in group]
        annotator = Annotator.checked(language, None)
        documents = [Document(record.text.replace("_", " ")) for record in group]
        shard = annotator.annotate(documents, [[span] for span in bounds])
        corpus = Corpus.from_shards([shard], annotator, {})
        tokens, find_lemma = corpus.tokens, cache(corpus.find)
        starts = tokens.compute_document_offsets(np.arange(len(tokens)))
        ends = starts + tokens.token_lengths
        for record, (first, end) in zip(group, pairwise(tokens.document_starts), strict=True):
            matches = find_lemma(_normalize(record.lemma))
            matches = matches[slice(*np.searchsorted(matches.starts, [first, end]))]
            spans = list(zip(starts[matches.starts].tolist(), ends[matches.ends - 1].tolist(), strict=True))
            yield record, spans, zip(starts[first:end].tolist(), ends[first:end].tolist(), strict=True)


def _guess_span(record: Record, token_spans: Iterator[Span]) -> Span | None:
    """Return the first token spelled like the lemma, for a form that the lemmatizer does not know."""
    lemma = fold(record.lemma)
    spans: dict[str, Span] = {}
    for span in token_spans:
        spans.setdefault(fold(record.text[slice(*span)]), span)
    stem = lemma[: max(_MIN_STEM_LENGTH, len(lemma) - 1)]
    forms = [form for form in spans if form.startswith(stem) and len(form) <= len(lemma) + _MAX_SUFFIX_LENGTH]
    if record.sentence_span:  # a marked sentence contains the word, if only in a dialect spelling
        forms += get_close_matches(lemma, spans, n=1)
    return spans[forms[0]] if forms else None


def _get_form(record: Record) -> str:
    return record.text[slice(*record.span or (0, 0))]


def _normalize(phrase: str) -> str:
    return " ".join(fold(phrase).replace("_", " ").split()) or phrase


def _is_unspaced(character: str) -> bool:
    return unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)


def _is_inside_word(text: str, offset: int) -> bool:
    pair = text[max(0, offset - 1) : offset + 1]
    return len(pair) == 2 and all(unicodedata.category(c)[0] in "LM" and not _is_unspaced(c) for c in pair)


def _warn_about_records(records: Sequence[Record], outcome: str) -> None:
    if records:
        locations = "; ".join([record.location for record in records[:3]] + ["..."] * (len(records) > 3))
        message = f"In {len(records)} of the texts the word {outcome} ({locations})."
        warnings.warn(message, GraphWsdWarning, stacklevel=4)
