"""Live figures that run the learner's own functions. `live` is the machinery; the topics build on it."""
