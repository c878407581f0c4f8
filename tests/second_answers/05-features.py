"""Right answers to Lab 05, written differently from the solutions."""

import numpy as np


# %% predict_matrix
def predict_matrix(rows, weights, intercept):
    predictions = np.zeros(len(rows))
    for i, row in enumerate(rows):
        predictions[i] = sum(value * weight for value, weight in zip(row, weights)) + intercept
    return predictions


# %% compute_cost_matrix
def compute_cost_matrix(X, y, w, b):
    return float(np.linalg.norm(np.einsum("ij,j->i", X, w) + b - y) ** 2 / 2 / y.size)


# %% compute_gradient_matrix
def compute_gradient_matrix(X, y, w, b):
    errors = (X * w).sum(axis=1) + b - y
    return [[np.mean(errors * X[:, j]) for j in range(len(w))], errors.mean()]


# %% standardize
def standardize(table):
    columns, means, spreads = [], [], []
    for column in table.T:
        mean = sum(column) / len(column)
        spread = (sum((column - mean) ** 2) / len(column)) ** 0.5
        if min(column) == max(column):
            spread = 1
        columns.append((column - mean) / spread)
        means.append(mean)
        spreads.append(spread)
    return np.array(columns).T, means, spreads


# %% scale_new_rows
def scale_new_rows(X_new, mu, sigma):
    return [[(row[j] - mu[j]) / sigma[j] for j in range(len(row))] for row in X_new]


# %% unscale_weights
def unscale_weights(w, b, mu, sigma):
    raw = []
    for weight, mean, spread in zip(w, mu, sigma):
        raw.append(weight / spread)
        b -= raw[-1] * mean
    return raw, b


# %% solve_least_squares
def solve_least_squares(X, y):
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred, centred.T @ y)
    return list(w), y.mean() - X.mean(axis=0) @ w
