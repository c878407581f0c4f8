"""The one exception that commands expect."""


class LabsError(Exception):
    """A problem that the user can mend. The command prints its message, with no traceback."""
