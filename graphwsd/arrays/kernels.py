"""The decorator of every numba kernel."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compile_kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return `numba.njit(nogil=True, **options)`, with a disk cache if a cache directory is writable."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # a read-only installation with no writable home directory
            return njit(nogil=True, **options)(function)

    return decorate
