"""libsoftmax on NumPy arrays: softmax policies, choices, likelihoods and their gradients.

x        Scores or weights. float32 and float64 arrays keep their type; other reals become float64.
axis     The axis that holds the options, or None for the whole array. The others index the rows.
out      An array for the result. A result with a value per option may overwrite x.
threads  How many threads share a large batch. Results do not depend on it.
errors   "raise" gives a ValueError that names the first bad row; "nan" gives it NaN, or -1.

beta, xi and actions broadcast against the rows. The functions also work inside numba.njit, and
softmax.torch has versions with autograd.
"""

from softmax import _core
from softmax._cpm import Softmax
from softmax._operations import (
    Array,
    Errors,
    Likelihood,
    PerRow,
    Rng,
    Step,
    Top,
    act,
    backward,
    categorical,
    categorical_log_prob,
    categorical_log_prob_grad,
    choice,
    compute,
    entropy,
    evaluate,
    evaluate_grad,
    irreducible_noise,
    kl,
    kl_grad,
    log_likelihood,
    log_likelihood_grad,
    log_probs,
    logsumexp,
    mode,
    sample,
    top,
    top_choice,
)

__all__ = [
    "Array",
    "Errors",
    "Likelihood",
    "PerRow",
    "Rng",
    "Softmax",
    "Step",
    "Top",
    "act",
    "backend",
    "backward",
    "categorical",
    "categorical_log_prob",
    "categorical_log_prob_grad",
    "choice",
    "compute",
    "entropy",
    "evaluate",
    "evaluate_grad",
    "irreducible_noise",
    "kl",
    "kl_grad",
    "log_likelihood",
    "log_likelihood_grad",
    "log_probs",
    "logsumexp",
    "mode",
    "sample",
    "top",
    "top_choice",
    "version",
]
__version__ = _core.VERSION


def version() -> str:
    """The version of the library."""
    return _core.VERSION


def backend() -> str:
    """The instruction set in use."""
    return _core.BACKEND
