"""The `labs` command: the learner's workspace, building, grading, LMS files and reports."""
