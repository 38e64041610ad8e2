"""spaCy's tokens, with its rules run once for each kind of chunk: a run of text between spaces."""

import re
import string
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from graphwsd.arrays.ragged import compute_offsets, concatenate_ranges, factorize
from graphwsd.corpus.annotation.token_batch import TokenBatch, WordType

_CHUNK_END, _PARAGRAPH_END = b"\xff", b"\xfe"  # never part of UTF-8
_RUN = re.compile(r"[A-Za-z]{2,}|(?<![.0-9])[0-9]{2,}(?!\.?[0-9])")  # an IP address keeps its digits
_PLACEHOLDERS = bytes.maketrans(
    (string.ascii_letters + string.digits).encode(), b"q" * 26 + b"Q" * 26 + b"7" * 10
)

FOOTNOTE_MARK = r"\[(?:\d+(?:[-–,]\d+)*|[a-z*†])\]|[⁰¹²³⁴-⁹]+|[†‡]+"
_LOWER = "a-zß-öø-ÿа-яё"
# "km²" keeps its exponent.
_EXTRA_SUFFIX = rf"(?:(?<=[^\W\d]{{3}})|(?<=[^\w\s])|(?<=.)(?=\[))(?:{FOOTNOTE_MARK})$"
_EXTRA_INFIXES = [
    r"""[][(){}?!;|"“”„«»†‡]""",
    r"-{2,}|—",
    r"[,:](?=[^\w/])",
    rf"\.(?<=[{_LOWER}]{{2}}\.)(?=[][(){{}}?!;,\"'“”’«»—]|--)",
    rf"[.,](?<=[{_LOWER}]{{3}}.)(?=\d)",
    r"['’](?=--|—|[][(,;.])|['‘_](?<=[-—].)",
]


def extend_language(language_class: Any) -> Any:
    """Return a subclass of a spaCy language with the boundary rules, which are then compiled only once."""
    defaults = language_class.Defaults
    rules = {"suffixes": [*defaults.suffixes, _EXTRA_SUFFIX], "infixes": [*defaults.infixes, *_EXTRA_INFIXES]}
    return type(
        language_class.__name__, (language_class,), {"Defaults": type("Defaults", (defaults,), rules)}
    )


def add_boundary_rules(tokenizer: Any) -> None:
    """Make a loaded `spacy.tokenizer.Tokenizer` split off footnote marks and unspaced punctuation."""
    for name, patterns in [("suffix_search", [_EXTRA_SUFFIX]), ("infix_finditer", _EXTRA_INFIXES)]:
        method = getattr(tokenizer, name)
        if isinstance(pattern := getattr(method, "__self__", None), re.Pattern):
            extended = re.compile("|".join([pattern.pattern, *patterns]), pattern.flags)
            setattr(tokenizer, name, getattr(extended, method.__name__))


class ChunkTokenizer:
    """Wraps a rule-based `spacy.tokenizer.Tokenizer`.

    With `by_shape`, for rules that never cut a run of letters or digits, "Rome," splits as "Oslo," did.
    """

    def __init__(self, tokenizer: Any, by_shape: bool) -> None:
        self._tokenizer, self._by_shape = tokenizer, by_shape
        rules = [tokenizer.prefix_search, tokenizer.suffix_search, tokenizer.infix_finditer]
        patterns = [rule.__self__.pattern for rule in rules] if by_shape else []
        self._named_runs = frozenset(_RUN.findall(" ".join([*tokenizer.rules, *patterns])))
        self._is_bridged = _find_bridged_spaces(tokenizer, rules)
        self._forms: dict[bytes, tuple[str, ...]] = {}
        self._slices: dict[str, tuple[slice, ...]] = {}

    def __len__(self) -> int:
        """Return the number of cached chunks."""
        return len(self._forms)

    def __call__(self, paragraphs: Sequence[str]) -> TokenBatch:
        chunks, text_chunks = factorize(self._split(paragraphs))
        pieces = self._tokenize_chunks(chunks)
        forms, piece_forms = factorize(chain.from_iterable(pieces))
        piece_counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
        sizes = piece_counts[text_chunks]
        token_forms = piece_forms[concatenate_ranges(compute_offsets(piece_counts)[text_chunks], sizes)]

        lengths = np.fromiter(map(len, forms), np.int32, len(forms))[token_forms]
        spaces_before = np.repeat(np.arange(len(sizes)), sizes)
        ends = np.cumsum(lengths) + spaces_before
        origins = compute_offsets(np.fromiter(map(len, paragraphs), np.int64, len(paragraphs)) + 1)
        first_indices = np.searchsorted(ends, origins, "right")
        paragraph_indices = np.repeat(
            np.arange(len(paragraphs), dtype=np.int32), first_indices[1:] - first_indices[:-1]
        )
        ends = (ends - origins[paragraph_indices]).astype(np.int32)

        is_token = ~np.fromiter(map(str.isspace, forms), bool, len(forms))[token_forms]
        columns = [column[is_token] for column in (token_forms, paragraph_indices, ends - lengths, ends)]
        return TokenBatch(WordType.from_forms(forms), *columns, np.zeros(len(columns[0]), np.int32), None)  # type: ignore[call-arg, arg-type]

    def _split(self, paragraphs: Sequence[str]) -> Iterator[bytes]:
        text = np.frombuffer(bytearray(_PARAGRAPH_END).join(map(str.encode, paragraphs)), np.uint8)
        before = np.flatnonzero(text[1:-1] == ord(" "))
        text[1:][before[~self._is_bridged[text[before], text[2:][before]]]] = ord(_CHUNK_END)
        # A paragraph at a time, so that its chunks are looked up and freed while in the processor's cache.
        return chain.from_iterable(part.split(_CHUNK_END) for part in text.tobytes().split(_PARAGRAPH_END))

    def _tokenize_chunks(self, chunks: list[bytes]) -> list[Any]:
        """Return the tokens of each chunk, and any white space between them."""
        pieces = list(map(self._forms.get, chunks))
        new = [index for index, cached_forms in enumerate(pieces) if cached_forms is None]
        texts = [chunks[index].decode() for index in new]
        shapes = [_RUN.sub(self._replace_run, text) for text in texts] if self._by_shape else texts
        if new_shapes := [shape for shape in dict.fromkeys(shapes) if shape not in self._slices]:
            self._slices.update(zip(new_shapes, _compute_slices(self._tokenizer, new_shapes), strict=True))
        for index, text, shape in zip(new, texts, shapes, strict=True):
            forms = tuple([sys.intern(text[cut]) for cut in self._slices[shape]])
            pieces[index] = self._forms[chunks[index]] = forms
        return pieces

    def _replace_run(self, match: re.Match[str]) -> str:
        run = match[0]
        return run if run in self._named_runs else run.encode().translate(_PLACEHOLDERS).decode()


def _compute_slices(tokenizer: Any, chunks: list[str]) -> list[tuple[slice, ...]]:
    """Return slices that cover each chunk. The joining line breaks are tokens, so no rule spans two."""
    starts, lengths = (
        tokenizer("\n".join(chunks)).to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
    )
    origins = compute_offsets(np.fromiter(map(len, chunks), np.int64) + 1)
    cuts = np.unique(np.concatenate([starts, starts + lengths, origins, origins[1:] - 1]))
    first_indices = np.searchsorted(cuts, origins)
    inner = (cuts[:-1] - np.repeat(origins[:-1], np.diff(first_indices))).tolist()
    slices = list(map(slice, inner, inner[1:], strict=False))
    return [tuple(slices[first : end - 1]) for first, end in pairwise(first_indices.tolist())]


def _find_bridged_spaces(tokenizer: Any, rules: list[Any]) -> np.ndarray:
    """Return a (256, 256) mask, by the bytes on each side, of the spaces that must stay within a chunk.

    spaCy looks for special cases such as ":)" across spaces too, where one can hide another that it overlaps.
    """
    plain = type(tokenizer)(tokenizer.vocab, None, *rules, tokenizer.token_match, tokenizer.url_match)
    cases = [case for case in tokenizer.rules if case.strip()]
    is_bridged = np.zeros((256, 256), bool)
    for case, cuts in zip(cases, _compute_slices(plain, cases), strict=True):
        for left, right in pairwise(case[cut].encode() for cut in cuts if case[cut] != " "):
            is_bridged[left[-1], right[0]] = True
    return is_bridged
