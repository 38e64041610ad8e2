"""Clustering metrics, as the official scorers define them."""
