"""What result classes need for notebooks and pandas, without importing `display` or pandas."""

from collections.abc import Callable
from typing import Any

lazy import pandas as pd

# Annotating a dataclass field with `pd.DataFrame` would import pandas with the class.
type Frame = pd.DataFrame

_html_renderer: Callable[[Any], str]


def set_html_renderer(renderer: Callable[[Any], str]) -> None:
    """Set the function that converts a `Displayable` to HTML. `graphwsd/__init__.py` calls this."""
    global _html_renderer
    _html_renderer = renderer


class Displayable:
    """Base class of results that Jupyter displays as HTML."""

    def _repr_html_(self) -> str:
        return _html_renderer(self)
