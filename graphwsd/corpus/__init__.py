"""Read files, annotate them with spaCy, and find a word's usages."""

from graphwsd.corpus.annotation.annotator import Annotator
from graphwsd.corpus.annotation.normalization import fold
from graphwsd.corpus.corpus import Corpus, sample_path
from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.targets import Target
from graphwsd.corpus.tokens import Tokens
from graphwsd.corpus.usage import Usage

__all__ = ["Annotator", "Corpus", "Occurrences", "Target", "Tokens", "Usage", "fold", "sample_path"]
