"""Files and spaCy `Doc`s to `Document`s."""

from graphwsd.corpus.readers.dispatch import read_documents
from graphwsd.corpus.readers.spacy_docs import convert_doc

__all__ = ["convert_doc", "read_documents"]
