"""Right answers to Lab 07, written differently from the solutions."""

import numpy as np


# %% compute_cost_regularized
def compute_cost_regularized(table, targets, weights, bias, lam):
    total = 0
    for row, target in zip(table, targets, strict=True):
        total += (sum(a * c for a, c in zip(row, weights, strict=True)) + bias - target) ** 2
    return (total + lam * np.linalg.norm(weights) ** 2) / (2 * len(targets))


# %% compute_gradient_regularized
def compute_gradient_regularized(X, y, w, b, lambda_):
    m, n = X.shape
    errors = np.einsum("ij,j->i", X, w) + b - y
    dj_dw = [(sum(errors * X[:, j]) + lambda_ * w[j]) / m for j in range(n)]
    return [dj_dw, float(sum(errors) / m)]


# %% fit_ridge
def fit_ridge(X, y, lambda_):
    # Least squares, with one made-up row for each weight that pulls it toward zero.
    m, n = X.shape
    table = np.block([[X, np.ones((m, 1))], [lambda_**0.5 * np.eye(n), np.zeros((n, 1))]])
    *w, b = np.linalg.lstsq(table, list(y) + [0] * n)[0]
    return [w, b]


# %% choose_lambda
def choose_lambda(learn, X, y, fold, candidates):
    def score(lam, k):
        kept = [i for i in range(len(y)) if fold[i] != k]
        w, b = learn(X[kept], y[kept], lam)
        misses = [np.dot(X[i], w) + b - y[i] for i in range(len(y)) if i not in kept]
        return sum(miss**2 for miss in misses) / len(misses)

    scores = {lam: np.mean([score(lam, k) for k in set(fold)]) for lam in candidates}
    print("scores:", scores)
    return min(scores, key=scores.get), tuple(scores.values())


# %% lasso_shrink
def lasso_shrink(w, amount):
    shrunk = []
    for weight in w:
        if abs(weight) <= amount:
            shrunk.append(0)
        else:
            shrunk.append(weight - amount if weight > 0 else weight + amount)
    return shrunk
