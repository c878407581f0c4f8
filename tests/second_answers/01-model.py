"""Right answers to Lab 01, written differently from the solutions."""

import numpy as np


# %% price_per_square_foot
def price_per_square_foot(areas, amounts):
    each = []
    for i in range(len(areas)):
        each.append(amounts[i] / areas[i])
    print(each)
    return np.array(each)


# %% predict
def predict(x, slope, intercept):
    return np.polyval([slope, intercept], x)


# %% line_through
def line_through(x1, y1, x2, y2):
    return list(np.linalg.solve([[x1, 1], [x2, 1]], [y1, y2]))


# %% residuals
def residuals(truth, guesses):
    return np.array([-(guess - true) for true, guess in zip(truth, guesses, strict=True)])


# %% convert_line
def convert_line(w, b, x_factor, y_factor):
    at_zero, at_one = b * y_factor, (w + b) * y_factor
    return [(at_one - at_zero) / x_factor, at_zero]


# %% count_too_high
def count_too_high(y, predictions):
    count = 0
    for i in range(len(y)):
        if predictions[i] > y[i]:
            count += 1
    return count
