"""Match targets in text, score their occurrences and build tags."""
