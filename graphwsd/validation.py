"""Parameter checks. Each message names the parameter, its value and the constraint."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from importlib import import_module
from numbers import Integral, Real
from types import ModuleType

from graphwsd.errors import InputError, MissingDependencyError


def check_choice(parameter: str, value: object, choices: Collection[str]) -> None:
    """Raise `InputError` unless `value` is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {parameter} {value!r}. Choose from: {', '.join(choices)}.")


def check_integer(parameter: str, value: object, minimum: int = 1) -> None:
    """Raise `InputError` unless `value` is an integer >= `minimum`."""
    if not isinstance(value, Integral) or int(value) < minimum:
        raise InputError(f"{parameter} must be an integer >= {minimum}, got {value!r}.")


def suggest_spellings(word: str, known: Iterable[str]) -> str:
    """Return a sentence that lists the `known` words spelled like `word`, or "" if there are none."""
    similar_length = [other for other in known if abs(len(other) - len(word)) <= 2 and other != word]
    matches = get_close_matches(word, similar_length, n=3, cutoff=0.75)
    return f" Near spellings: {', '.join(matches)}." if matches else ""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that comes with one of graphwsd's optional extras."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingDependencyError(
            f"This needs {module!r}, from graphwsd's {extra!r} extra. "
            f'Install it from a clone of graphwsd with: pip install ".[{extra}]"'
        ) from error


def check_range(parameter: str, value: object, minimum: float, maximum: float, note: str = "") -> None:
    """Raise `InputError` unless `minimum` <= `value` <= `maximum`. `note` explains the range."""
    if not isinstance(value, Real) or not minimum <= float(value) <= maximum:
        raise InputError(f"{parameter} must be a number from {minimum} to {maximum}{note}, got {value!r}.")


def check_type(parameter: str, value: object, expected: type | tuple[type, ...], remedy: str = "") -> None:
    """Raise `InputError` unless `value` is an instance of `expected`. `remedy` ends the message."""
    if not isinstance(value, expected):
        names = " or ".join(
            cls.__name__ for cls in (expected if isinstance(expected, tuple) else (expected,))
        )
        raise InputError(
            f"{parameter} must be of type {names}, got {type(value).__name__}. {remedy}".rstrip()
        )
