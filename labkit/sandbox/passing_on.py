"""Whether an answer merely passes its job on to an earlier exercise that the grader has put right."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, NamedTuple

from lab_utils.checking.plain import plain, revive
from lab_utils.checking.records import Inputs, Outcome

NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")

Numbers = frozenset[str]


class Call(NamedTuple):
    arguments: list[Any]
    result: Numbers


calls: list[Call] = []  # of worked answers, since the present check began


def watched(worked: Callable[..., Any]) -> Callable[..., Any]:
    """Return a worked answer whose calls are noted. A class stays as it is, to be inherited from."""

    @wraps(worked)
    def noting(*arguments: Any, **named: Any) -> Any:
        result = worked(*arguments, **named)
        calls.append(Call([*arguments, *named.values()], _numbers(result)))
        return result

    return worked if isinstance(worked, type) else noting


def is_passed_on(cases: list[Inputs], outcomes: list[Outcome]) -> bool:
    """Whether, in every case, one call on the case's own arguments gave every number of the result."""
    return bool(calls) and all(map(_came_from_one_call, cases, outcomes))


def _came_from_one_call(case: Inputs, outcome: Outcome) -> bool:
    given, result = set(map(_numbers, revive(case).values())), _numbers(outcome.get("value"))
    return any(result <= call.result and given.issuperset(map(_numbers, call.arguments)) for call in calls)


def _numbers(value: Any) -> Numbers:
    """Return the numbers in a value, whatever its shape and type, without their rounding errors."""
    text = ""
    with suppress(Exception):  # it may be too large, or hold anything
        text = json.dumps(plain(value))
    return frozenset(f"{float(number):.9g}" for number in NUMBER.findall(text))
