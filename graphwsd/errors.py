"""The exceptions and warnings. Each message names the cause and the remedy."""


class GraphWsdError(Exception):
    """The base class of graphwsd's exceptions."""


class InputError(GraphWsdError, ValueError):
    """A file, a text or an argument is invalid."""


class UnknownWordError(GraphWsdError, KeyError):
    """A word is absent, or occurs too rarely for the requested operation."""

    __str__ = Exception.__str__  # KeyError would print the message in quotes


class MissingDependencyError(GraphWsdError):
    """A required package, model or annotation is missing."""


class StorageError(GraphWsdError):
    """A file cannot be written, or a saved directory cannot be loaded."""


class WorkerError(GraphWsdError):
    """A worker process terminated unexpectedly."""


class GraphWsdWarning(UserWarning):
    """The operation succeeded, but skipped some input or relied on an assumption."""
