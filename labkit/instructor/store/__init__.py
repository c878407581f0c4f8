"""The one record of a term: files, results and steps, in a SQLite file that is only ever added to."""
