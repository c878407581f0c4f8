"""Right answers to Lab 09, written differently from the solutions."""

import numpy as np


# %% r_squared
def r_squared(truth, guesses):
    missed = sum((a - b) ** 2 for a, b in zip(truth, guesses, strict=True))
    return float(1 - missed / len(truth) / np.var(truth))


# %% bootstrap_slopes
def bootstrap_slopes(x, y, resamples):
    xs, ys = x[resamples], y[resamples]
    xs = xs - xs.mean(axis=1, keepdims=True)
    return tuple(np.einsum("km,km->k", xs, ys) / np.einsum("km,km->k", xs, xs))


# %% middle_interval
def middle_interval(numbers, share):
    return np.quantile(numbers, [0.5 - share / 200, 0.5 + share / 200])


# %% mean_residuals
def mean_residuals(y, predictions, groups):
    piles = {}
    for target, prediction, name in zip(y, predictions, groups, strict=True):
        piles.setdefault(name, []).append(target - prediction)
    print(len(piles), "groups")
    return [sum(piles[name]) / len(piles[name]) for name in sorted(piles)]


# %% indicator_columns
def indicator_columns(groups):
    others = sorted(set(groups))[1:]
    return [[1 if group == name else 0 for name in others] for group in groups]


# %% slope_within_groups
def slope_within_groups(x, y, groups):
    top = bottom = 0
    for name in set(groups):
        centred = x[groups == name] - x[groups == name].mean()
        top += centred @ y[groups == name]
        bottom += centred @ centred
    return top / bottom
