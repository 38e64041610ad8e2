"""Read vertical text (VRT): one token a line, between structural tags."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from graphwsd.corpus.document import Document, ParsedToken
from graphwsd.corpus.readers.sentences import Sentence, assemble_documents
from graphwsd.corpus.readers.tags import parse_attributes, unescape_entities
from graphwsd.errors import InputError
from graphwsd.fileio.text import open_text

_SAMPLE_LINES = 2000
_MAX_SENTENCE_TOKENS = 1000  # a longer one is cut
_TAG = re.compile(r"<(/?)([A-Za-z_][\w:.-]*)(?:\s[^\t]*|/)?>|<[!?][^\t]*>")
_DECLARATION = re.compile(r"<!--\s*#vrt positional-attributes:(.*)-->")
_DOCUMENT_TAGS = {"corpus", "file", "text", "doc", "document", "article"}
_PARAGRAPH_TAGS = {"p", "paragraph", "head", "u"}
_SENTENCE_TAGS = {"s", "sentence"}
_CLOSING_PUNCTUATION = {*".,;:!?)]”", "n't", "'s"}
_MISSING_VALUES = {"_", "<unknown>", "@card@", "--"}
_POS_SUFFIX = re.compile(r"(?<=.)-[a-z]$")  # as in Sketch Engine's "bank-n"

# Universal tags, and those of the Penn Treebank, TreeTagger, CLAWS, STTS and MULTEXT-East.
# The first match wins.
_UNIVERSAL_TAGS = {
    "PROPN": r"PROPN|NNPS?|NP[S0-2Z]?|NE|Np.*|NAM|PM",
    "NOUN": r"NOUN|NN.*|N|Nc.*|NOM|SUBST",
    "AUX": r"AUX|MD|V[AM][A-Z0]*|Va.*",
    "VERB": r"VERB|V[BDHV].*|V|Vm.*|VER:.*",
    "ADJ": r"ADJ[AD]?|JJ.*|AJ.|A|A[fg].*",
    "ADV": r"ADV|RB[RS]?|AV0|RR.?|AB|R|Rg.*",
    "PRON": r"PRON|PRP\$?|PP.*|PN.*|WP\$?",
    "DET": r"DET|[PW]?DT.?|AT.?|ART",
    "ADP": r"ADP|IN|PR[PF]|APP.*|II",
    "NUM": r"NUM|CD|CA?RD|MC.?",
    "CCONJ": r"CCONJ|CC|CJC|KON",
    "PUNCT": r"PUNCT|PU[NLRQ]|SENT|\W+",
    **{tag: tag for tag in ("SCONJ", "PART", "INTJ", "SYM")},
}


class _Layout(NamedTuple):
    """The column indices of a file's attributes. -1 means absent."""

    form: int
    lemma: int
    tag: int
    has_pos_suffix: bool


def read_vertical(path: Path, encoding: str | None) -> Iterator[Document]:
    """Yield a document for each `<text>` or `<doc>` at `path`, with its attributes as metadata."""
    with open_text(path, encoding) as stream:
        lines = (line.strip(" \n\ufeff") for line in stream)
        head = list(islice(lines, _SAMPLE_LINES))
        yield from assemble_documents(_read_sentences(chain(head, lines), _detect_layout(path, head)))


@cache
def _convert_tag(tag: str) -> str:
    """Return the Universal POS tag for `tag`, or "X"."""
    return next((pos for pos, pattern in _UNIVERSAL_TAGS.items() if re.fullmatch(pattern, tag)), "X")


def _detect_layout(path: Path, lines: list[str]) -> _Layout:
    """Find the columns by their declared names, or else by their values in `lines`."""
    rows = [line.split("\t") for line in lines if line.strip() and not _TAG.fullmatch(line.strip())]
    if 2 * sum(" " in row[0] for row in rows) > len(rows):
        raise InputError(
            f"{path} does not have one token a line. Separate the attributes by tabs, or pass another format."
        )
    declaration = next(filter(None, map(_DECLARATION.match, lines)), None)
    names = declaration[1].lower().split() if declaration else []
    has_ids = bool(rows) and all(row[0].isdecimal() and len(row) > 1 for row in rows)
    form = names.index("word") if "word" in names else int(has_ids)
    words = [row for row in rows if len(row) > form and row[form].isalpha()]
    columns = {
        index: [(row[form], row[index]) for row in words if index < len(row)]
        for index in range(min(max(map(len, words), default=0), 50))
        if index != form
    }
    # A lemma begins as its form does. A column that only lowers the case of the form never differs from it.
    lemma_columns = {
        index: any(word.lower() != value.lower() for word, value in pairs)
        for index, pairs in columns.items()
        if 2 * sum(word[:2].lower() == value[:2].lower() for word, value in pairs) > len(words)
    }
    lemma = (
        names.index("lemma")
        if "lemma" in names
        else max(lemma_columns, key=lemma_columns.__getitem__, default=-1)
    )
    tag_counts = {
        index: sum(_convert_tag(value) not in ("X", "PUNCT") for _, value in pairs)
        for index, pairs in columns.items()
        if index not in lemma_columns and any(_convert_tag(value) == "NOUN" for _, value in pairs)
    }
    tag = max(tag_counts, key=tag_counts.__getitem__, default=-1)
    suffix_count = sum(bool(_POS_SUFFIX.search(value)) for _, value in columns.get(lemma, []))
    return _Layout(
        form, lemma, tag if 3 * tag_counts.get(tag, 0) > len(words) else -1, 2 * suffix_count > len(words)
    )


def _read_sentences(lines: Iterable[str], layout: _Layout) -> Iterator[Sentence]:
    sentence, in_sentence = Sentence(), False
    open_elements: dict[str, dict[str, str]] = {}
    for line in lines:
        tag = _TAG.fullmatch(line.strip("\t")) if "<" in line else None
        name, is_start = (tag[2] or "").lower() if tag else "", bool(tag and not tag[1])
        if tag:
            is_boundary = name in _SENTENCE_TAGS or name in _PARAGRAPH_TAGS or name in _DOCUMENT_TAGS
        elif line.strip():
            form = _append_token(sentence, line.split("\t"), layout)
            is_boundary = len(sentence.tokens) >= _MAX_SENTENCE_TOKENS or (
                not in_sentence and form in (".", "!", "?")
            )
        else:
            is_boundary = not in_sentence
        if is_boundary and sentence.tokens:
            yield sentence
            sentence = Sentence()
        if name == "g":  # glue: no space between two tokens
            sentence.text = sentence.text.removesuffix(" ")
        elif name in _SENTENCE_TAGS:
            in_sentence = is_start
        elif name in _PARAGRAPH_TAGS:
            sentence.starts_paragraph = True
        elif name in _DOCUMENT_TAGS:
            open_elements.pop(name, None)
            if is_start:
                open_elements[name] = parse_attributes(line)
            sentence.document_metadata = {
                k: v for fields in open_elements.values() for k, v in fields.items()
            }
            sentence.starts_paragraph = False
    if sentence.tokens:
        yield sentence


def _append_token(sentence: Sentence, cells: list[str], layout: _Layout) -> str:
    """Append the token that `cells` describe to `sentence`, and return its form."""
    form, lemma, tag = (
        unescape_entities(cells[i]).strip() if 0 <= i < len(cells) else "" for i in layout[:3]
    )
    if not form:
        return form
    if layout.has_pos_suffix:
        lemma = _POS_SUFFIX.sub("", lemma)
    lemma = "" if lemma in _MISSING_VALUES else lemma.strip("|").partition("|")[0]
    if form in _CLOSING_PUNCTUATION or sentence.text.endswith(("( ", "[ ", "“ ")):
        sentence.text = sentence.text.removesuffix(" ")
    start = len(sentence.text)
    sentence.text += form + " "
    pos = _convert_tag(tag) if layout.tag >= 0 else ""
    sentence.tokens.append(ParsedToken(start, start + len(form), form, lemma, pos, 0, ""))
    return form
