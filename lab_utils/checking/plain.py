"""Plain data: the only thing that passes between a learner's code and the judge."""

import json
import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

MOST_VALUES = 200_000


def plain(value: Any) -> Any:
    """Reduce a result to None, bools, numbers, strings, lists and dicts, whatever held them."""
    room = MOST_VALUES

    def reduce(item: Any) -> Any:
        nonlocal room
        if hasattr(item, "__array__") and not isinstance(item, type):
            item = np.asarray(item)
        room -= item.size if isinstance(item, np.ndarray) else 1
        if room < 0:
            raise ValueError(f"the result holds more than {MOST_VALUES:,} values")
        if isinstance(item, np.ndarray):
            return item.tolist() if item.dtype.kind in "biufU" else reduce(item.tolist())
        if item is None or isinstance(item, bool | float | str):
            return item
        if isinstance(item, int) and item.bit_length() < 64:
            return item
        if isinstance(item, numbers.Number) and not isinstance(item, complex):
            return float(item)  # type: ignore[arg-type]
        if isinstance(item, Mapping):
            return {str(key): reduce(entry) for key, entry in item.items()}
        if isinstance(item, Iterable):
            return [reduce(entry) for entry in item]
        return f"<a {type(item).__name__}>"

    return reduce(value)


def close(actual: Any, expected: Any, rtol: float, atol: float) -> bool:
    """Whether two pieces of plain data agree. A size-one list may stand for a single value."""
    if actual == expected:
        return True
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(actual) == len(expected)
            and all(close(a, e, rtol, atol) for a, e in zip(actual, expected, strict=True))
        )
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(close(actual[key], expected[key], rtol, atol) for key in expected)
        )
    while isinstance(actual, list) and len(actual) == 1:
        actual = actual[0]
    if not (isinstance(actual, int | float) and isinstance(expected, int | float)):
        return bool(actual == expected)
    if not math.isfinite(expected):
        return str(actual) == str(expected)
    margin = atol + rtol * abs(expected)
    return expected - margin <= actual <= expected + margin


def dumps(value: Any) -> str:
    """JSON that remembers which lists were arrays, and of what type: inputs must arrive as they were made."""

    def array(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            return {"array": item.tolist(), "dtype": item.dtype.str}
        if isinstance(item, np.generic):
            return item.item()
        raise TypeError(f"a {type(item).__name__} cannot be recorded; use numbers, text, lists and arrays")

    return json.dumps(value, default=array, ensure_ascii=False, separators=(",", ":"))


def revive(item: Any) -> Any:
    """A fresh copy of loaded JSON, with the arrays that `dumps` marked made arrays again."""
    if isinstance(item, dict):
        if item.keys() == {"array", "dtype"}:
            return np.array(item["array"], dtype=item["dtype"])
        return {key: revive(entry) for key, entry in item.items()}
    return [revive(entry) for entry in item] if isinstance(item, list) else item
