"""One submission, from its files to its result: read, repair, run, judge. No gradebook is involved."""
