"""Right answers to Lab 02, written differently from the solutions."""

import numpy as np


# %% cost_with_loop
def cost_with_loop(xs, ys, slope, intercept):
    shares = []
    for size, price in zip(xs, ys, strict=True):
        shares.append(pow(price - intercept - slope * size, 2) / len(xs))
    print("shares:", shares)
    return 0.5 * sum(shares)


# %% compute_cost
def compute_cost(x, y, w, b):
    return np.linalg.norm(y - np.polyval([w, b], x)) ** 2 / x.size / 2


# %% cost_grid
def cost_grid(score, ws, bs):
    return np.vectorize(score, otypes=[float])(*np.meshgrid(ws, bs))


# %% lowest_point
def lowest_point(grid, w_values, b_values):
    spots = [(grid[i][j], w, b) for i, b in enumerate(b_values) for j, w in enumerate(w_values)]
    return list(min(spots)[1:])


# %% absolute_cost
def distance(one, other):
    return one - other if one > other else other - one


def absolute_cost(x, y, w, b):
    total = 0
    for i in range(len(x)):
        total += distance(w * x[i] + b, y[i])
    return total / len(x)
