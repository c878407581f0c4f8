"""What a lab notebook imports: checks, hints, data sets, plots and explorers."""

from lab_utils.checking.interactive import check, hint
from lab_utils.checking.signals import NotAttempted

__all__ = ["NotAttempted", "check", "hint"]
