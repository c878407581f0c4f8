"""What building one lab gives. It stands apart from generate.py, which is slow to import."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Still:
    """Where a solution holds the still picture of an explorer."""

    cell: int
    output: int


@dataclass(frozen=True)
class Generated:
    visible: bytes
    solution: bytes
    handout: bytes
    stills: list[Still]
