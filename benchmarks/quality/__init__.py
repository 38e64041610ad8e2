"""Scores of the senses, the thesaurus and the metrics, on labelled data."""
