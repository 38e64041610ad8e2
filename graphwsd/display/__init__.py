"""Notebook displays, figures and the HTML report."""

lazy from graphwsd.display.figures.dendrogram import plot_dendrogram, plot_linkage
lazy from graphwsd.display.figures.graph import plot_curvature, plot_graph
lazy from graphwsd.display.figures.importance import plot_importance
lazy from graphwsd.display.figures.study import plot_study
lazy from graphwsd.display.figures.thresholds import plot_thresholds
lazy from graphwsd.display.figures.timeline import plot_timeline
lazy from graphwsd.display.figures.tree import plot_tree
lazy from graphwsd.display.figures.usages import plot_usages
lazy from graphwsd.display.report.writer import write_report

__all__ = [
    "plot_curvature",
    "plot_dendrogram",
    "plot_graph",
    "plot_importance",
    "plot_linkage",
    "plot_study",
    "plot_thresholds",
    "plot_timeline",
    "plot_tree",
    "plot_usages",
    "write_report",
]
