"""Parse a method and its parameters from one argument, such as `curvature:merge=None,size=200`."""

import ast
import re
from dataclasses import fields
from typing import Any

from graphwsd.errors import InputError
from graphwsd.validation import check_choice
lazy from graphwsd.evaluation.baselines import BASELINES
lazy from graphwsd.methods import Method, named_methods

METHOD_HELP = "a method's name, with any parameters, as in curvature:merge=None,size=200"
_CONSTANTS = {"none": None, "null": None, "true": True, "false": False}
_SEPARATOR = re.compile(r",(?=\s*[\w-]+\s*=)")  # a comma inside a value is followed by no "name="


def parse_method(specification: str) -> Method:
    """Return the method that `NAME` or `NAME:PARAMETER=VALUE,...` specifies.

    A value is a Python literal, or else a string.

    Raises:
        InputError: The name, a parameter or a value is invalid.
    """
    name, _, assignments = (part.strip() for part in specification.partition(":"))
    method_classes = _get_method_classes()
    check_choice("method", name, method_classes)
    parameter_types = {field.name: str(field.type) for field in fields(method_classes[name]) if field.init}
    parameters: dict[str, Any] = {}
    for assignment in _SEPARATOR.split(assignments.rstrip(",")) if assignments else []:
        parameter, _, text = (part.strip() for part in assignment.partition("="))
        parameter = parameter.replace("-", "_")
        if not text or parameter in parameters:
            raise InputError(
                f"Method {specification!r} must set each parameter once, as PARAMETER=VALUE, "
                f"got {assignment!r}."
            )
        check_choice(f"{name} parameter", parameter, parameter_types)
        parameters[parameter] = value = _parse_value(text)
        if parameter_types[parameter] == str(bool) and value not in (True, False):
            raise InputError(f"{parameter} must be True or False, got {text!r}.")
    try:
        return method_classes[name](**parameters)
    except TypeError as error:
        raise InputError(f"Method {specification!r} has a value of the wrong type: {error}.") from error


def parse_system(specification: str) -> Method | str:
    """Return the method that `specification` names, or else `specification`, such as a key file's path."""
    is_method = specification.partition(":")[0].strip() in _get_method_classes()
    return parse_method(specification) if is_method else specification


def _get_method_classes() -> dict[str, type[Method]]:
    return named_methods() | {name: type(baseline) for name, baseline in BASELINES.items()}


def _parse_value(text: str) -> object:
    try:
        return _CONSTANTS[text.lower()] if text.lower() in _CONSTANTS else ast.literal_eval(text)
    except ValueError, SyntaxError, TypeError:
        return text
