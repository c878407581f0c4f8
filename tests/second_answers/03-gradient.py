"""Right answers to Lab 03, written differently from the solutions."""

import numpy as np


# %% secant_slope
def secant_slope(curve, start, nudge):
    end = start + nudge
    print("from", start, "to", end)
    return (curve(start) - curve(end)) / (start - end)


# %% numerical_gradient
def numerical_gradient(J, w, b, h):
    here = np.array([w, b])
    return np.array([J(*(here + nudge)) - J(*(here - nudge)) for nudge in h * np.eye(2)]) / h / 2


# %% compute_gradient
def compute_gradient(x, y, w, b):
    slopes = [0, 0]
    for size, price in zip(x, y, strict=True):
        residual = price - b - w * size
        slopes[0] -= residual * size / len(x)
        slopes[1] -= residual / len(x)
    return slopes


# %% forecast_cost
def forecast_cost(cost, gradient, old, new):
    return cost + np.dot(gradient, np.subtract(new, old))


# %% gradient_gap
def gradient_gap(claimed, measured):
    worst = 0
    for one, other in zip(claimed, measured, strict=True):
        worst = max(worst, abs(one - other) / (abs(one) + abs(other) + 1e-7))
    return worst
