"""Convert text to tokens: paragraphs, tokenization, lemmas and parses."""
