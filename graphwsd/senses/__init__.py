"""Senses: their labels and examples, and tagging, saving, editing and comparing them."""

from graphwsd.senses.classifier import NO_SENSE
from graphwsd.senses.comparison.results import ComparedSense, Comparison, Side, WordComparison
from graphwsd.senses.inventory import Inventory
from graphwsd.senses.sense import Sense, WordSenses
from graphwsd.senses.tagging.lsa_scorers import context_comparison, synonym_replacement
from graphwsd.senses.tagging.tag import Tag, Tags
from graphwsd.senses.word_sample import Discovery, Word

__all__ = [
    "NO_SENSE",
    "ComparedSense",
    "Comparison",
    "Discovery",
    "Inventory",
    "Sense",
    "Side",
    "Tag",
    "Tags",
    "Word",
    "WordComparison",
    "WordSenses",
    "context_comparison",
    "synonym_replacement",
]
