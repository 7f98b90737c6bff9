"""Stands for the user's code wherever every family is tested."""

import numpy as np


class NearestMean:
    def fit(self, X, y):
        self.means = np.array([X[y == c].mean(0) for c in np.unique(y)])
        self.variance = X.var(0).sum() or 1

    def predict_proba(self, X):
        scores = (X @ self.means.T - (self.means**2).sum(1) / 2) / self.variance
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def predict(self, X):
        shares = self.predict_proba(X)
        return (shares >= shares.max(1, keepdims=True) - 1e-12).argmax(1)
