"""The boundary with nbgrader: its gradebook, its submitted/ folder, its penalty plugins and its commands."""
