"""Right answers to Lab 06, written differently from the solutions."""

import numpy as np


# %% polynomial_features
def polynomial_features(values, d):
    return [[value ** (j + 1) for j in range(d)] for value in values]


# %% split_in_time
def split_in_time(year, y, cutoff):
    parts = [[], [], [], []]
    for when, value in zip(year, y):
        first = 0 if when < cutoff else 2
        parts[first].append(when)
        parts[first + 1].append(value)
    return parts


# %% validation_curve
def validation_curve(X_train, y_train, X_val, y_val, widths):
    def both_errors(width):
        A, B = (np.insert(X[:, :width], 0, 1, axis=1) for X in (X_train, X_val))
        weights = np.linalg.pinv(A) @ y_train
        return [np.linalg.norm(X @ weights - y) / len(y) ** 0.5 for X, y in [(A, y_train), (B, y_val)]]

    return np.array([both_errors(width) for width in widths]).T


# %% choose_degree
def choose_degree(degrees, train_errors, val_errors):
    return min(zip(val_errors, degrees))[1]


# %% seasonal_features
import math


def seasonal_features(year, waves):
    rows = []
    for when in year:
        rows.append(
            [wave(math.tau * k * (when % 1)) for k in range(1, waves + 1) for wave in (math.sin, math.cos)]
        )
    return rows


# %% k_fold_errors
def k_fold_errors(X, y, k):
    errors, start = (), 0
    for fold in range(k):
        stop = start + len(y) // k + (fold < len(y) % k)
        held = np.array([start <= i < stop for i in range(len(y))])
        weights = np.linalg.lstsq(np.c_[X[~held], np.ones(sum(~held))], y[~held])[0]
        errors += (np.mean((X[held] @ weights[:-1] + weights[-1] - y[held]) ** 2) ** 0.5,)
        start = stop
    return errors
