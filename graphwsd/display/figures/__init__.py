"""Figures for papers. Each function returns a matplotlib Figure, and draws on `ax` if it is given one."""
