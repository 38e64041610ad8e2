"""Run methods on data sets, and summarize their scores."""
