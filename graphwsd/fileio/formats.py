"""The names of the input formats, and the file extensions that stand for them."""

from pathlib import PurePath

from graphwsd.errors import InputError

_EXTENSIONS = {
    "text": ("txt",),
    "jsonl": ("json", "ndjson"),
    "csv": (),
    "tsv": ("tab",),
    "parquet": ("pq",),
    "xlsx": ("xlsm",),
    "conllu": ("conll", "conllup", "cupt"),
    "vrt": ("vert", "vertical"),
    "wikiextractor": (),
    "xml": ("tei",),
    "html": ("htm", "xhtml"),
    "spacy": (),
}
FORMATS = tuple(_EXTENSIONS)
_FORMAT_BY_NAME = {name: format for format, names in _EXTENSIONS.items() for name in (format, *names)}
_COMPRESSION_EXTENSIONS = ("gz", "bz2", "xz", "zst", "zstd")


def get_extension(path: PurePath) -> str:
    """Return the last extension of `path` that is not a compression's, in lower case, or ""."""
    extensions = [part for part in path.name.lower().split(".")[1:] if part not in _COMPRESSION_EXTENSIONS]
    return extensions[-1] if extensions else ""


def get_extension_format(path: PurePath) -> str | None:
    """Return the one of `FORMATS` that the extension of `path` stands for, or None."""
    return _FORMAT_BY_NAME.get(get_extension(path))


def normalize_format(format: str | None) -> str | None:
    """Return the one of `FORMATS` that `format`, a name or an extension, stands for. None stays None."""
    if format is None:
        return None
    if name := _FORMAT_BY_NAME.get(get_extension(PurePath(f"file.{str(format).strip()}"))):
        return name
    raise InputError(f"format must be one of {', '.join(FORMATS)}, got {format!r}.")
