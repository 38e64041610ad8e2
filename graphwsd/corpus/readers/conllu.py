"""Read CoNLL-U and CoNLL-U Plus, the formats of Universal Dependencies."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain
from operator import itemgetter
from pathlib import Path

from graphwsd.corpus.document import Document, ParsedToken
from graphwsd.corpus.readers.sentences import Sentence, assemble_documents
from graphwsd.errors import InputError
from graphwsd.fileio.text import open_text

MAX_SENTENCE_TOKENS = 32_767  # heads are stored as 16-bit offsets

_STANDARD_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_USED_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "HEAD", "DEPREL", "MISC")
_COLUMNS_COMMENT = re.compile(r"#\s*global\.columns\s*=(.*)")
_METADATA_COMMENT = re.compile(r"#\s*(?:newdoc\s+|meta::)([^=]+)=(.*)")
_BOUNDARY_COMMENT = re.compile(r"#\s*(newdoc|newpar)\b")
_RANGE = re.compile(r"\d{1,9}-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")

type _Rows = list[tuple[int, list[str]]]


def read_conllu(path: Path, encoding: str | None) -> Iterator[Document]:
    """Yield a document for each `# newdoc` of the file at `path`."""
    return assemble_documents(_read_sentences(path, encoding))


def _read_sentences(path: Path, encoding: str | None) -> Iterator[Sentence]:
    sentence, columns = Sentence(), _STANDARD_COLUMNS
    rows: _Rows = []
    with open_text(path, encoding) as stream:
        for number, raw_line in enumerate(chain(stream, [""]), 1):
            line = raw_line.strip().lstrip("\ufeff")
            # Where FORM is the first column, "#" may be a token.
            if line and (line[0] != "#" or (columns[0] != "ID" and "\t" in line)):
                rows.append((number, line.split("\t")))
                if len(rows) > MAX_SENTENCE_TOKENS:
                    cause = f"the sentence exceeds the limit of {MAX_SENTENCE_TOKENS:,} tokens"
                    raise _build_format_error(path, number, cause)
            elif declaration := _COLUMNS_COMMENT.match(line):
                columns = declaration[1].upper().split()
                if "FORM" not in columns:
                    raise _build_format_error(path, number, "global.columns has no FORM")
            elif line:
                _apply_comment(sentence, line)
            elif rows:
                sentence.text, sentence.tokens = _parse_words(path, rows, columns)
                yield sentence
                sentence, rows = Sentence(), []


def _apply_comment(sentence: Sentence, comment: str) -> None:
    if boundary := _BOUNDARY_COMMENT.match(comment):
        if boundary[1] == "newpar":
            sentence.starts_paragraph = True
        elif sentence.document_metadata is None:
            sentence.document_metadata = {}
    if sentence.document_metadata is not None and (entry := _METADATA_COMMENT.match(comment)):
        sentence.document_metadata[entry[1].strip()] = entry[2].strip()


def _parse_words(path: Path, rows: _Rows, columns: list[str]) -> tuple[str, list[ParsedToken]]:
    """Return the text and the tokens of one sentence."""
    get_fields = itemgetter(*(columns.index(name) if name in columns else -1 for name in _USED_COLUMNS))
    has_ids = "ID" in columns
    for line, cells in rows:
        if len(cells) != len(columns):
            cause = f"a word needs {len(columns)} tab-separated columns, and this has {len(cells)}"
            raise _build_format_error(path, line, cause)
        cells.append("_")  # the value of every absent column
    word_count = sum(get_fields(cells)[0].isdecimal() for _, cells in rows) if has_ids else len(rows)
    heads = {str(head): head for head in range(word_count + 1)} | {"_": 0}
    tokens: list[ParsedToken] = []
    text, surface, start, last_word, first_word = "", "", 0, 0, 0
    for line, cells in rows:
        identifier, form, lemma, pos, head, relation, misc = get_fields(cells)
        position = len(tokens) + 1
        is_word = identifier == str(position) or not has_ids
        multiword = None if is_word else _RANGE.fullmatch(identifier)
        if not is_word and not multiword:
            if _EMPTY_NODE.fullmatch(identifier):
                continue
            raise _build_format_error(path, line, f"the ID is {identifier!r}, expected {position}")
        if position > last_word:
            surface, start = form, len(text)
            first_word, last_word = position, int(multiword[1]) if multiword else position
            text += form if "SpaceAfter=No" in misc.split("|") else form + " "
        if multiword:
            continue
        if head not in heads:
            raise _build_format_error(path, line, f"the HEAD {head!r} is not a word of this sentence")
        lemma = "" if lemma == "_" and form != "_" else lemma
        pos, relation = "" if pos == "_" else pos, "" if relation == "_" else relation
        head_offset = heads[head] and heads[head] - position
        tokens.append(ParsedToken(start, start + len(surface), form, lemma, pos, head_offset, relation))
        if first_word < position == last_word:
            tokens[first_word - 1 :] = _assign_multiword_spans(surface, tokens[first_word - 1 :])
    return text, tokens if all(token.form.strip() for token in tokens) else _remove_blank_tokens(tokens)


def _assign_multiword_spans(surface: str, words: list[ParsedToken]) -> list[ParsedToken]:
    """Give a span to each of `words` if they spell `surface` (do + n't), but not otherwise (de + le, du)."""
    if "".join(word.form for word in words) != surface:
        return words
    starts = accumulate((len(word.form) for word in words), initial=words[0].start)
    return [w._replace(start=start, end=start + len(w.form)) for w, start in zip(words, starts, strict=False)]


def _remove_blank_tokens(tokens: list[ParsedToken]) -> list[ParsedToken]:
    """Remove white-space tokens, and attach their dependents to the nearest ancestor that is a word."""
    new_indices = {old: new for new, old in enumerate(i for i, t in enumerate(tokens) if t.form.strip())}
    words = []
    for old, new in new_indices.items():
        head, visited = old + tokens[old].head, set()
        while head not in new_indices and head not in visited:
            visited.add(head)
            head += tokens[head].head
        words.append(tokens[old]._replace(head=new_indices.get(head, new) - new))
    return words


def _build_format_error(path: Path, line: int, cause: str) -> InputError:
    return InputError(f"{path}, line {line}: {cause}. Fix the line so that it is valid CoNLL-U.")
