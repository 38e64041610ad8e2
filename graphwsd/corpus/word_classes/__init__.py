"""Word classes for text without tags: seed words, a tagger, and its self-training."""
