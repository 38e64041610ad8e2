"""Compare the senses of a word across groups of documents."""
