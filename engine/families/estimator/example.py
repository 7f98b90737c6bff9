"""The file that the window offers to write, as a start."""

STEM = "my_classifier"
SOURCE = '''\
"""Logistic regression by gradient descent. Change it and save: Separatrix draws it again."""

import numpy as np


class MyClassifier:
    def __init__(self, steps=300, rate=0.5, penalty=0.01):
        self.steps, self.rate, self.penalty = steps, rate, penalty

    def fit(self, X, y):
        """X has a row for each point, and y has its class: 0, 1, 2 and so on."""
        targets = np.eye(y.max() + 1)[y]
        self.weights = np.zeros((X.shape[1], targets.shape[1]))
        self.bias = np.zeros(targets.shape[1])
        for _ in range(self.steps):
            errors = self.predict_proba(X) - targets
            self.weights -= self.rate * (X.T @ errors / len(X) + self.penalty * self.weights)
            self.bias -= self.rate * errors.mean(axis=0)
        return self

    def predict(self, X):
        """The class of each row. This decides the colour of each pixel."""
        return (X @ self.weights + self.bias).argmax(axis=1)

    def predict_proba(self, X):
        """Optional: a column of probabilities for each class. This shades the regions."""
        scores = X @ self.weights + self.bias
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)
'''
