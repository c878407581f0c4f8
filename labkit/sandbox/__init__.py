"""Running a student's cells in a process of their own. Nothing here ever holds an expected value."""
