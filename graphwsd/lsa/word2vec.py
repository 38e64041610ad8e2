"""The word2vec file formats: a header "words dimensions", then each word with its vector."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from graphwsd.errors import InputError
from graphwsd.fileio.output import open_output
from graphwsd.fileio.percent_encoding import SPACE_SEPARATED
from graphwsd.fileio.storage import PathLike
from graphwsd.fileio.text import open_bytes

Entries = Iterator[tuple[bytes, np.ndarray]]

_HEADER = re.compile(rb"(\d+) +([1-9]\d{0,5})\s*")
_TRAILING_NUMBER = re.compile(r" [-+]?[\d.]+(?:[eE][-+]?\d+)?$")


def write_word2vec(path: PathLike, words: Sequence[str], vectors: np.ndarray) -> None:
    """Write vectors atomically in word2vec's text format.

    Args:
        path: The output file.
        words: The words. White space is percent-encoded: "hot dog" becomes "hot%20dog".
        vectors: Shape (len(words), dimensions).
    """
    if vectors.ndim != 2 or len(vectors) != len(words):
        raise InputError(f"vectors must have shape ({len(words)}, dimensions), got {vectors.shape}.")
    template = " ".join(["%s", *["%.9g"] * vectors.shape[1]]) + "\n"  # nine digits round-trip a float32
    with open_output(path) as stream:
        stream.write(b"%d %d\n" % vectors.shape)
        for word, vector in zip(words, vectors, strict=True):
            line = template % (SPACE_SEPARATED.encode(word), *vector.tolist())
            stream.write(line.encode(errors="replace"))


def read_word2vec(path: PathLike, binary: bool | None = None) -> tuple[list[str], np.ndarray]:
    """Return the words and vectors of a possibly compressed file. The text header is optional."""
    file = Path(path).expanduser()
    binary = ".bin" in file.suffixes[-2:] if binary is None else binary
    words, numbers = [], bytearray()
    with open_bytes(file) as stream:
        first = stream.readline().removeprefix(b"\xef\xbb\xbf")
        header = _HEADER.fullmatch(first)
        dimensions = int(header[2]) if header else len(first.split()) - 1
        lines = stream if header else chain([first], stream)
        try:
            if dimensions < 1 or (binary and not header):
                raise ValueError("no vectors")
            for word, vector in (
                _read_binary_entries(stream, dimensions)
                if binary
                else _read_text_entries(iter(lines), dimensions)
            ):
                words.append(word.decode(errors="replace"))
                numbers += vector.tobytes()
        except ValueError as error:
            raise InputError(
                f"{path} is not a {'binary' if binary else 'text'} word2vec file of {dimensions} dimensions: "
                f"word {len(words) + 1} cannot be read. Check its header, or pass binary=True or False."
            ) from error
    if header and int(header[1]) != len(words):
        raise InputError(
            f"The header of {path} declares {int(header[1]):,} words, but the file has {len(words):,}. "
            "Correct the header, or download the file again."
        )
    # A word may contain spaces, so the values beyond too small a dimension count are read as part of it.
    if 2 * sum(" " in word and bool(_TRAILING_NUMBER.search(word)) for word in words) > len(words):
        raise InputError(
            f"The first line of {path} implies {dimensions} dimensions, but most lines have more values. "
            'Correct or remove that line: a header is "<word count> <dimensions>".'
        )
    return [*map(SPACE_SEPARATED.decode, words)], np.frombuffer(numbers, np.float32).reshape(-1, dimensions)


def _read_text_entries(lines: Iterator[bytes], dimensions: int) -> Entries:
    for line in filter(bytes.strip, lines):
        word, *numbers = line.rstrip().rsplit(b" ", dimensions)
        yield word, np.array(numbers, np.float32).reshape(dimensions)


def _read_binary_entries(stream: IO[bytes], dimensions: int) -> Entries:
    while word := b"".join(iter(lambda: stream.read(1).strip(b" "), b"")).lstrip(b"\n"):
        yield word, np.frombuffer(stream.read(4 * dimensions), "<f4").astype(np.float32).reshape(dimensions)
