"""One function for each of the instructor's commands. Each module loads only what it needs."""
