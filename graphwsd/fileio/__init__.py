"""Text streams, delimited and JSON files, and atomic storage."""
