"""Lab 08, answered with plain loops, two tapes and Keras's functional style."""

import keras
import numpy as np
import tensorflow as tf


# %% NumpyRegressor
class NumpyRegressor:
    def __init__(self, alpha, lambda_, num_iters):
        self.settings = {"rate": alpha, "penalty": lambda_, "steps": num_iters}

    def fit(self, rows, targets):
        m, n = rows.shape
        rate, penalty, steps = self.settings.values()
        self.w, self.b, self.costs = np.zeros(n), 0, []
        while len(self.costs) < steps:
            misses = self.predict(rows) - targets
            self.costs += [float(np.linalg.norm(misses) ** 2 + penalty * sum(self.w**2)) / 2 / m]
            for j in range(n):
                self.w[j] -= rate * (sum(misses * rows[:, j]) + penalty * self.w[j]) / m
            self.b -= rate * sum(misses) / m
        return self

    def predict(self, rows):
        return np.einsum("ij,j->i", rows, self.w) + self.b


# %% make_batches
def make_batches(X, y, size, order):
    batches = []
    for place, row in enumerate(order):
        if place % size == 0:
            batches.append([[], []])
        batches[-1][0].append(list(X[row]))
        batches[-1][1].append(y[row])
    return [[np.array(rows), np.array(targets)] for rows, targets in batches]


# %% train_with_tape
def train_with_tape(dataset, w, b, alpha, lambda_, m, epochs):
    w = tf.Variable(w, dtype=tf.float32)
    b = tf.Variable(b, dtype=tf.float32)
    losses = []
    for _ in range(epochs):
        for batch in dataset:
            with tf.GradientTape() as for_w, tf.GradientTape() as for_b:
                misses = tf.reduce_sum(batch[0] * w, axis=1) + b - batch[1]
                loss = tf.nn.l2_loss(misses) / len(misses) + tf.nn.l2_loss(w) * lambda_ / m
            losses.append(loss.numpy())
            slopes = for_w.gradient(loss, w), for_b.gradient(loss, b)
            w.assign(w - alpha * slopes[0])
            b.assign_add(-alpha * slopes[1])
    return [w.numpy(), float(b), losses]


# %% build_keras_model
def build_keras_model(n, learning_rate, l2):
    rows = keras.Input((n,))
    unit = keras.layers.Dense(units=1, activation="linear", kernel_regularizer=keras.regularizers.L1L2(l2=l2))
    model = keras.Model(rows, unit(rows))
    model.compile(keras.optimizers.SGD(learning_rate), keras.losses.MeanSquaredError(), metrics=["mae"])
    return model


# %% keras_settings
def keras_settings(a, lam, rows):
    multiple = 2
    print("Keras's loss is", multiple, "times ours")
    return [a / multiple, multiple * lam / (2 * rows)]


# %% mse_of_model
def mse_of_model(model, X, y):
    total = 0
    for prediction, target in zip(model.predict(X), y, strict=True):
        total += (np.sum(prediction) - target) ** 2
    return total / len(y)
