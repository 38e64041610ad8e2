"""Describe clusters of usages as dictionary senses: class, kind, label, synonyms, collocations, examples."""
