"""The background model, and encoders from usages and word clusters to vectors."""

from graphwsd.contexts._context_terms import context_terms
from graphwsd.contexts.background import BackgroundModel
from graphwsd.contexts.discriminant import DiscriminantEncoder
from graphwsd.contexts.embeddings import EmbeddingEncoder
from graphwsd.contexts.encoder import ENCODERS, BagEncoder, Encoder
from graphwsd.contexts.neural import NeuralEncoder
from graphwsd.contexts.transformer import Transformer
from graphwsd.corpus.word_classes.seed_words import WORD_CLASSES
from graphwsd.corpus.word_classes.tagger import WordClassTagger

__all__ = [
    "ENCODERS",
    "WORD_CLASSES",
    "BackgroundModel",
    "BagEncoder",
    "DiscriminantEncoder",
    "EmbeddingEncoder",
    "Encoder",
    "NeuralEncoder",
    "Transformer",
    "WordClassTagger",
    "context_terms",
]
