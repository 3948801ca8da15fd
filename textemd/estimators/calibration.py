"""From a regression's scores to probabilities."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

Floats = NDArray[np.float64]

# The slope on scores, the slope on log priors and the intercept, where data says nothing.
_PRIOR_BELIEF = np.array([8.0, 0.0, 0.0])
_PRIOR_SPREAD = np.array([8.0, 0.5, 4.0])


@dataclass(eq=False)
class Calibration:
    """Platt's scaling, with a term that gives rare classes back what least squares takes from them."""

    priors: Floats
    exclusive: bool  # one label a document: a softmax, and otherwise a sigmoid for each label
    parameters: Floats

    @classmethod
    def fit(
        cls, scores: NDArray[Any], targets: NDArray[Any], priors: Floats, exclusive: bool
    ) -> tuple[Self, float]:
        """Fit to scores of documents that were left out. Also gives their total log loss."""

        def loss(parameters: Floats) -> tuple[float, Floats]:
            calibration = cls(priors, exclusive, parameters)
            logits = calibration._logits(scores)
            partition = special.logsumexp(logits, axis=1) if exclusive else np.logaddexp(0, logits)
            errors = calibration.probabilities(scores) - targets
            gradient = [
                np.sum(errors * (scores + priors - 0.5)),
                errors.sum(axis=0) @ calibration._log_priors,
                errors.sum(),
            ]
            surprise = (parameters - _PRIOR_BELIEF) / _PRIOR_SPREAD
            value = partition.sum() - np.sum(targets * logits) + surprise @ surprise / 2
            return value, gradient + surprise / _PRIOR_SPREAD

        limits = [(0.5, None), (None, None), (None, None)]  # a higher score is never less likely
        best = optimize.minimize(loss, _PRIOR_BELIEF, jac=True, method="L-BFGS-B", bounds=limits, tol=1e-6)
        return cls(priors, exclusive, best.x), float(best.fun)

    def probabilities(self, scores: NDArray[Any]) -> Floats:
        logits = self._logits(scores)
        probabilities: Floats = special.softmax(logits, axis=1) if self.exclusive else special.expit(logits)
        return probabilities

    @property
    def _log_priors(self) -> Floats:
        logs = np.log(self.priors.clip(1e-6))
        centred: Floats = logs - logs.mean()
        return centred

    def _logits(self, scores: NDArray[Any]) -> Floats:
        slope, prior_slope, intercept = self.parameters
        logits: Floats = slope * (scores + self.priors - 0.5) + prior_slope * self._log_priors + intercept
        return logits
