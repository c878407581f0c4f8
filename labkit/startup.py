"""Two settings that halve the time in which our own processes import nbgrader."""

import gc
import sys


def hurry() -> None:
    # jsonschema imports this if it can, and it spends a second building a grammar for IRIs.
    # No notebook's schema asks for that format.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Imports make many objects and little garbage.
    gc.set_threshold(50_000)
