"""Open a file as a stream of bytes or text, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO, cast

lazy from charset_normalizer import from_bytes
lazy from charset_normalizer.utils import any_specified_encoding

from graphwsd.errors import InputError

BLOCK_SIZE = 1 << 16
MAX_RECORD_SIZE = 50_000_000  # characters or bytes in one line, cell, record or markup document
_MAX_READ_AHEAD_BLOCKS = 64

_DECOMPRESSORS: dict[re.Pattern[bytes], Callable[..., Any]] = {
    re.compile(rb"\x1f\x8b"): gzip.open,
    re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P)"): bz2.open,
    re.compile(rb"\xfd7zXZ"): lzma.open,
    # The Reddit dumps, among others, are compressed with the largest window.
    re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"): lambda file: zstd.open(
        file, options={zstd.DecompressionParameter.window_log_max: 31}
    ),
}
_BYTE_ORDER_MARKS = {  # UTF-32's mark begins with UTF-16's, so it comes first
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARY_SIGNATURE = re.compile(rb"%PDF-|%!PS|\{\\rtf|PK\x03\x04|\xd0\xcf\x11\xe0|\x89PNG|\xff\xd8\xff|GIF8")
_CONTROL_BYTES = bytes([*range(9), *range(14, 26)])
_ENCODING_REMEDY = 'Name its encoding, as in encoding="cp1251" or --encoding cp1251, or save it as UTF-8.'


class NotTextError(InputError):
    """A file holds something other than text. `reason` completes the sentence "The file is ..."."""

    def __init__(self, path: Path | str, reason: str = "not text") -> None:
        super().__init__(path, reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.args[0]} is {self.reason}. Pass a file of text, such as plain text, CSV or JSON Lines."


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open `path` for reading bytes, decompressed if they are gzip, bz2, xz or Zstandard."""
    try:
        with path.open("rb") as file:
            head = file.peek(10)
            for signature, open_decompressor in _DECOMPRESSORS.items():
                if signature.match(head):
                    with open_decompressor(file) as stream:
                        yield stream
                    return
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        raise InputError(f"{path} is corrupt or truncated ({error}). Fetch or compress it again.") from error


@contextmanager
def open_text(path: str | Path, encoding: str | None = None, *, limit_lines: bool = True) -> Iterator[TextIO]:
    r"""Open a file as decompressed and decoded text, with "\n" for every line break.

    Args:
        path: The file.
        encoding: Its encoding, unless it has a byte-order mark. None means UTF-8, UTF-16 or Windows-1252.
        limit_lines: Whether a line of over `MAX_RECORD_SIZE` bytes is an error.

    Raises:
        InputError: The file cannot be read or decoded.
    """
    path = Path(path)
    with open_bytes(path.expanduser()) as stream, decode_stream(stream, path, encoding, limit_lines) as text:
        yield text


@contextmanager
def decode_stream(stream: IO[bytes], name: Path, encoding: str | None, limit_lines: bool) -> Iterator[TextIO]:
    """Decode an open `stream` as `open_text` does. Error messages call it `name`."""
    check_encoding(encoding)
    blocks = _BlockReader(stream, name, limit_lines)
    encoding = detect_encoding(name, blocks.read_sample(), encoding)
    try:
        yield io.TextIOWrapper(cast(IO[bytes], blocks), encoding)
    except UnicodeError as error:
        unread = error.object[error.start :] if isinstance(error, UnicodeDecodeError) else b""
        line = blocks.line - unread.count(b"\n")
        raise InputError(f"{name}, line {line}: the bytes are not {encoding}. {_ENCODING_REMEDY}") from error


def check_encoding(encoding: str | None) -> None:
    """Raise an `InputError` unless `encoding` is None or the name of a text encoding."""
    try:
        "a".encode("utf-8" if encoding is None else encoding)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"Unknown encoding {encoding!r}. Pass a name such as utf-8 or cp1251.") from error


def check_record_size(size: int, path: str | Path, line: int) -> None:
    """Raise an `InputError` if the record at `line` of `path` has a `size` over `MAX_RECORD_SIZE`."""
    if size > MAX_RECORD_SIZE:
        raise InputError(
            f"{path}, line {line}: the record exceeds the limit of {MAX_RECORD_SIZE:,} characters. "
            "Split it into several records."
        )


def detect_encoding(path: Path, sample: bytes, encoding: str | None) -> str:
    """Return the encoding of the file that begins with `sample`, given the caller's `encoding` or None."""
    for mark, marked_encoding in _BYTE_ORDER_MARKS.items():
        if sample.startswith(mark):
            return marked_encoding
    if _BINARY_SIGNATURE.match(sample):
        raise NotTextError(path)
    head = sample[:4096]
    # Many control bytes mean either UTF-16 without a mark, or binary data.
    is_wide = len(head) - len(head.translate(None, _CONTROL_BYTES)) > max(1, len(head) // 50)
    if encoding and (not is_wide or len(" ".encode(encoding)) > 1):
        return encoding
    if not is_wide and _is_mostly_utf8(sample):
        return "utf-8"
    declared = any_specified_encoding(head) if head.lstrip().startswith(b"<") else None
    if declared and not declared.startswith(("utf", "ascii", "latin_1")):
        return declared
    sample, candidates = (head, ["utf_16_le", "utf_16_be"]) if is_wide else (sample, ["cp1252"])
    match = from_bytes(sample, cp_isolation=candidates, preemptive_behaviour=False).best()
    if is_wide and not (match and re.fullmatch(r"[ -~]+|[^\0\s]*\s[^\0]*", str(match))):
        raise NotTextError(path)
    if match is None:
        raise InputError(f"{path} is not in UTF-8, UTF-16 or Windows-1252. {_ENCODING_REMEDY}")
    return match.encoding


def _is_mostly_utf8(sample: bytes) -> bool:
    """Return True also for damaged UTF-8, which Windows-1252 would accept and garble."""
    text, _ = codecs.utf_8_decode(sample, "replace", len(sample) < BLOCK_SIZE)
    invalid_count = text.count("\ufffd") - sample.count("\ufffd".encode())
    return not invalid_count or 2 * invalid_count <= len(text) - len(text.encode("ascii", "ignore"))


class _BlockReader(io.BufferedIOBase):
    """A binary stream that can be sampled without seeking, and that counts and limits its lines."""

    def __init__(self, stream: IO[bytes], path: Path, limit_lines: bool) -> None:
        self._stream, self._path, self._limit_lines = stream, path, limit_lines
        self._blocks: deque[bytes] = deque()
        self.line, self._line_size = 1, 0

    def read_sample(self) -> bytes:
        """Return the first block, and the first later one that is not ASCII, without consuming them."""
        blocks = self._blocks
        blocks.append(self._stream.read(BLOCK_SIZE))
        while blocks[-1] and blocks[-1].isascii() and len(blocks) < _MAX_READ_AHEAD_BLOCKS:
            blocks.append(self._stream.read(BLOCK_SIZE))
        blocks[-1] += self._stream.read(4)  # completes a character that the block cuts
        return blocks[0] + blocks[-1] if len(blocks) > 1 else blocks[0]

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1, /) -> bytes:
        block = self._blocks.popleft() if self._blocks else self._stream.read(BLOCK_SIZE)
        line_count = block.count(b"\n")
        self.line += line_count
        self._line_size = 0 if line_count or b"\r" in block else self._line_size + len(block)
        if self._limit_lines:
            check_record_size(self._line_size, self._path, self.line)
        return block

    def read(self, size: int | None = -1, /) -> bytes:
        return b"".join(iter(self.read1, b""))
