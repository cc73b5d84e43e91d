"""A class with the interface of Softmax in the cpm package."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from softmax._arguments import reals
from softmax._operations import Array, compute, irreducible_noise, logsumexp, sample


class Softmax:
    """Stands in for cpm.models.decision.Softmax.

    `temperature` is beta: one value, one per option, or None for 1. xi is one value, or None for 0.
    """

    def __init__(
        self,
        temperature: ArrayLike | None = None,
        xi: ArrayLike | None = None,
        activations: ArrayLike | None = None,
        **_: object,
    ) -> None:
        values: Any = 0.0 if activations is None else activations
        if type(values) is not np.ndarray or values.dtype.char not in "fd":
            values = reals(values, "activations", -np.inf)
        if values.ndim > 1:
            warnings.warn(
                f"activations of shape {values.shape} are flattened into one row", stacklevel=2
            )
        self.temperature = temperature
        self.xi = xi
        self.activations: Array = values.flatten()  # a copy, as learning changes them
        self.shape: tuple[int, ...] = self.activations.shape
        self.policies: Array = np.zeros(self.shape)
        self._computed = False
        try:
            logsumexp(self.activations)  # the quickest check, and one that allows -inf
        except ValueError as error:
            raise ValueError(f"activations: {error}") from None

    def _scores_and_beta(self) -> tuple[Array, float]:
        if self.temperature is None:
            return self.activations, 1.0
        if isinstance(self.temperature, float | int):
            return self.activations, self.temperature
        betas = reals(self.temperature, "temperature", np.nan).ravel()
        if len(betas) == 1:
            return self.activations, betas.item()
        scores = reals(self.activations, "activations", -np.inf)
        if len(betas) != len(scores) or not np.isfinite(betas).all():
            raise ValueError(
                f"temperature must be one finite number or one for each of the {len(scores)} "
                f"options, not {betas}"
            )
        return scores * np.where(scores == -np.inf, 1, betas), 1.0

    def compute(self) -> Array:
        """Sets policies to the policy without noise, and returns it."""
        self.policies = compute(*self._scores_and_beta())
        self._computed = True
        return self.policies

    __call__ = compute

    def irreducible_noise(self) -> Array:
        """Sets policies to the policy with noise, applied once, and returns it."""
        xi = 0.0 if self.xi is None else self.xi
        if not isinstance(xi, float):
            values = reals(xi, "xi", np.nan)
            if values.size != 1:
                raise ValueError(f"xi must be one number, not {values}")
            xi = values.item()
        self.policies = irreducible_noise(*self._scores_and_beta(), xi)
        self._computed = True
        return self.policies

    def choice(self) -> int:
        """Draws from the policies last computed, or from compute(), with NumPy's global state."""
        return int(sample(self.policies if self._computed else self.compute()))
