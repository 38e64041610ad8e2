"""Write senses as dictionary entries, and corpora with their senses."""
