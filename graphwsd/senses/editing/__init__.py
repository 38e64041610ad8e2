"""Edit the senses of a word, and align edits with a new induction."""
