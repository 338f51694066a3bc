"""Checks the values of an operator's attributes, and puts them in the form that the library reads."""

import numbers
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np


def _to_bool(value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError
    return bool(value)


def _to_int(value: Any) -> int:
    if not -(2**63) <= operator.index(value) < 2**63:
        raise TypeError
    return operator.index(value)


def _to_float(value: Any) -> str:
    if not isinstance(value, numbers.Real):
        raise TypeError
    return float(value).hex()  # JSON has no infinity.


def _to_string(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _list_of(convert: Callable[[Any], Any]) -> Callable[[Iterable[Any]], list[Any]]:
    return lambda values: [convert(value) for value in values]


# In the order of the library's AttributeType.
_TYPES: list[tuple[str, Callable[[Any], Any]]] = [
    ("a bool", _to_bool),
    ("an int of 64 bits", _to_int),
    ("a float", _to_float),
    ("a string", _to_string),
    ("a list of bool", _list_of(_to_bool)),
    ("a list of int", _list_of(_to_int)),
    ("a list of float", _list_of(_to_float)),
    ("a list of lists of int", _list_of(_list_of(_to_int))),
]


def encode(name: str, attribute_type: int, value: Any) -> Any:
    description, convert = _TYPES[attribute_type]
    try:
        return convert(value)
    except TypeError:
        raise TypeError(f"the attribute {name} is {value!r}, and must be {description}") from None
