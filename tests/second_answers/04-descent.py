"""Right answers to Lab 04, written differently from the solutions."""

import numpy as np


# %% descent_step
def descent_step(xs, ys, slope, intercept, rate):
    slope_total = intercept_total = 0
    for one_x, one_y in zip(xs, ys):
        error = slope * one_x + intercept - one_y
        slope_total += error * one_x
        intercept_total += error
    return [slope - rate * slope_total / len(xs), intercept - rate * intercept_total / len(xs)]


# %% gradient_descent
def gradient_descent(x, y, w, b, alpha, num_iters):
    path = np.zeros((num_iters + 1, 2))
    path[0] = w, b
    for k in range(num_iters):
        errors = path[k, 0] * x + path[k, 1] - y
        path[k + 1] = path[k] - alpha * np.array([errors @ x, errors.sum()]) / x.size
    costs = [np.linalg.norm(slope * x + intercept - y) ** 2 / (2 * x.size) for slope, intercept in path]
    print("took", num_iters, "steps")
    return [*path[-1], costs, path.tolist()]


# %% trace_moves
def trace_moves(start, moves):
    visited = [list(start)]
    for move in moves:
        visited.append([here + change for here, change in zip(visited[-1], move)])
    return visited


# %% largest_stable_alpha
def largest_stable_alpha(sizes):
    middle = sum(sizes) / len(sizes)
    squares = sum(size * size for size in sizes) / len(sizes)
    return 2 / max(np.linalg.eigvalsh([[squares, middle], [middle, 1]]))


# %% steps_to_settle
def steps_to_settle(costs, tol):
    costs = np.array(costs)
    settled = np.flatnonzero(np.abs(np.diff(costs)) < tol * costs[:-1])
    return settled[0] + 1 if settled.size else -1


# %% exact_line
def exact_line(x, y):
    return np.polyfit(x, y, 1)
