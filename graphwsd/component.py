"""The spaCy component "graphwsd". Every spaCy pipeline imports this file, so other imports are lazy."""

import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from graphwsd.errors import InputError, StorageError
lazy from graphwsd.corpus.document import Document
lazy from graphwsd.corpus.model_cache import create_temporary_directory
lazy from graphwsd.corpus.readers import convert_doc
lazy from graphwsd.senses import Inventory, Tag

# Each attribute of `token._`, and the field of a `Tag` that it holds.
EXTENSIONS = {
    "sense": "sense",
    "sense_label": "label",
    "sense_confidence": "confidence",
    "sense_status": "status",
}
_LOADED_PATHS = "graphwsd_paths"


class SenseComponent:
    """Sets `token._.sense`, and the other `EXTENSIONS`, on the usages of an inventory's words.

    Args:
        language: The language of the pipeline, which the inventory must match.
        path: A saved inventory, loaded on first use unless another is assigned or deserialized.
        abstain: Whether an uncertain usage gets no sense instead of the best-scoring one.
    """

    def __init__(self, language: str | None, path: str | None = None, abstain: bool = True) -> None:
        self.language, self.path, self.abstain = language, path, abstain
        self._inventory: Inventory | None = None
        _register_extensions()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _register_extensions()  # a spawned worker has none

    @property
    def inventory(self) -> Inventory:
        """The senses to tag with. Edits to it take effect at once, and another may be assigned."""
        if self._inventory is not None:
            return self._inventory
        if self.path is None:
            raise InputError('The component has no senses. Add "graphwsd" with config={"path": DIRECTORY}.')
        return self.from_disk(self.path).inventory

    @inventory.setter
    def inventory(self, inventory: Inventory) -> None:
        if self.language not in (inventory.annotator.language, "xx"):
            raise InputError(
                f"The senses are of {inventory.annotator.language!r} and the pipeline of {self.language!r}. "
                "Use a pipeline for the same language."
            )
        self._inventory = inventory

    def __call__(self, doc: Doc) -> Doc:
        self._tag_docs([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._tag_docs(batch)
            yield from batch

    def _tag_docs(self, batch: Sequence[Doc]) -> None:
        inventory = self.inventory
        for is_reused, run in groupby(batch, self._has_needed_parse):
            docs = list(run)
            documents = [convert_doc(doc) if is_reused else Document(doc.text) for doc in docs]
            texts = [document.text for document in documents]
            tags = inventory.tagger.tag_documents(
                inventory.annotator.annotate(documents), texts, self.abstain
            )
            for doc, doc_tags in zip(docs, tags, strict=True):
                _set_tags(doc, doc_tags)

    def _has_needed_parse(self, doc: Doc) -> bool:
        """Return whether to reuse the parse of `doc`. Senses of unparsed text use another lemmatizer."""
        return (
            bool(self.inventory.annotator.pipeline)
            and doc.has_annotation("DEP")
            and doc.has_annotation("POS")
        )

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.inventory.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.inventory = Inventory.load(path)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as parent:
            directory = str(Path(parent) / "senses")
            self.to_disk(directory)
            return Path(shutil.make_archive(directory, "zip", directory)).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        directory = create_temporary_directory(self)
        try:
            zipfile.ZipFile(io.BytesIO(data)).extractall(directory)
        except (zipfile.BadZipFile, zlib.error) as error:
            raise StorageError(
                f"data is not a serialized inventory ({error}). Pass the result of to_bytes."
            ) from error
        return self.from_disk(directory)


@Language.factory(
    "graphwsd",
    default_config={"path": None, "abstain": True},
    assigns=[f"token._.{name}" for name in EXTENSIONS],
)
def make_component(nlp: Language, name: str, path: str | None, abstain: bool) -> SenseComponent:
    component = SenseComponent(nlp.lang, path, abstain)
    # spaCy restores a pipeline with its original `path`, which may be deleted, and then calls `from_disk`.
    # Only the meta, which is restored first, distinguishes that from a new component with a wrong path. It
    # lists the saved components until `nlp.meta` is first read, which another factory may already have done.
    is_restored = name in nlp._meta.get("components", ()) or path in nlp._meta.get(_LOADED_PATHS, ())
    if path is not None and not is_restored:
        component.from_disk(path)
        nlp.meta[_LOADED_PATHS] = [*nlp.meta.get(_LOADED_PATHS, []), path]
    return component


def _register_extensions() -> None:
    for name in EXTENSIONS:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)


def _set_tags(doc: Doc, tags: Iterable[Tag]) -> None:
    """Set each tag on the tokens that overlap it, after deleting the tags of an earlier run."""
    for key in [key for key in doc.user_data if isinstance(key, tuple) and key[:1] == ("._.",)]:
        if key[1] in EXTENSIONS:
            del doc.user_data[key]
    for tag in tags:
        for token in doc.char_span(tag.start, tag.end, alignment_mode="expand") or ():
            extensions = token._
            for name, field in EXTENSIONS.items():
                extensions.set(name, getattr(tag, field))
