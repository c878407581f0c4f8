"""A whole class: the grading folder, the gradebook, and the batch that fills them."""
