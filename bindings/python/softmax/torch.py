"""The operations on CPU tensors, with autograd.

float32 and float64 tensors are read where they are; half precision is computed and returned in
float32. `dim` holds the options, and the other arguments are as in the NumPy functions. Only first
derivatives exist, and asking for one that does not is an error.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from softmax import _core
from softmax._arguments import reals
from softmax._operations import NEW, SKIP, Errors

__all__ = ["categorical_log_prob", "compute", "evaluate", "kl", "log_likelihood", "log_probs"]

Values = Tensor | ArrayLike


def _tensor(values: Any, name: str) -> Any:
    """A CPU tensor that NumPy can view, or a Python number."""
    if isinstance(values, float | int):
        return values
    if not isinstance(values, Tensor):
        return torch.from_numpy(reals(values, name, np.nan).copy())
    if not values.is_cpu or values.layout != torch.strided:
        raise ValueError(
            f"{name} must be a dense tensor on the CPU, not {values.layout} on {values.device}"
        )
    return values.float() if values.is_floating_point() and values.element_size() < 4 else values


def _constant(values: Any, name: str) -> Any:
    if isinstance(values, Tensor) and values.requires_grad and torch.is_grad_enabled():
        raise NotImplementedError(
            f"this function has no derivative by {name}; detach it, or use log_likelihood"
        )
    return _tensor(values, name)


def _moved(values: Tensor, source: int, destination: int) -> Tensor:
    return values if source == destination else values.movedim(source, destination)


def _rows(x: Tensor, dim: int, name: str = "x") -> Tensor:
    if not isinstance(x, Tensor):
        raise TypeError(f"{name} must be a tensor, not {type(x).__name__}")
    return _moved(_tensor(x, name), dim, -1)


def _from_end(x: Tensor, dim: int) -> int:
    """dim as it is in a result to which broadcasting has added dimensions."""
    return dim - x.ndim if dim >= 0 else dim


def _call(function: Callable[..., Any], errors: Errors, *arguments: Any) -> Any:
    views = [a.detach().numpy() if isinstance(a, Tensor) else a for a in arguments]
    results = function(*views, -1, torch.get_num_threads(), errors)
    if isinstance(results, tuple):
        return [torch.from_numpy(np.asarray(result)) for result in results]
    return torch.from_numpy(np.asarray(results))


def _save(ctx: Any, *values: Any) -> None:
    """Saves tensors so that autograd notices a later change to them, and numbers as they are."""
    ctx.numbers = [None if isinstance(value, Tensor) else value for value in values]
    ctx.save_for_backward(*(value if isinstance(value, Tensor) else None for value in values))


def _restore(ctx: Any) -> list[Any]:
    # once_differentiable would let a second derivative come out as 0, so this refuses sooner.
    if torch.is_grad_enabled():
        raise NotImplementedError("softmax.torch has no second derivatives: drop create_graph=True")
    return [n if t is None else t for t, n in zip(ctx.saved_tensors, ctx.numbers, strict=True)]


def _per_option(values: Any, like: Tensor) -> Any:
    """Values per row, shaped to multiply those per option."""
    if not isinstance(values, Tensor):
        return values
    return values.item() if values.numel() == 1 else values.to(like.dtype).unsqueeze(-1)


class _Compute(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, beta: Any, errors: Errors) -> Any:
        probs = _call(_core.compute, errors, beta, 0.0, x, NEW)
        _save(ctx, probs, beta)
        return probs

    @staticmethod
    def backward(ctx: Any, d_probs: Tensor) -> Any:
        probs, beta = _restore(ctx)
        if isinstance(beta, Tensor) and beta.numel() > 1:  # the library takes one beta a call
            d_x = _call(_core.backward, "nan", 1.0, probs, d_probs, NEW)
            return d_x.mul_(_per_option(beta, d_x)), None, None
        return _call(_core.backward, "nan", beta, probs, d_probs, NEW), None, None


class _LogProbs(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, beta: Any, xi: Any, errors: Errors) -> Any:
        _save(ctx, x, beta, xi)
        return _call(_core.log_probs, errors, beta, xi, x, NEW)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Any:
        """beta (w - s sum w), where w is the upstream gradient times (1 - xi) s / p."""
        x, beta, xi = _restore(ctx)
        w = upstream
        if isinstance(xi, Tensor) or xi:
            log_s, log_p = (_call(_core.log_probs, "nan", beta, e, x, NEW) for e in (0.0, xi))
            w = (log_s - log_p).nan_to_num_(0.0).exp_().mul_(1 - _per_option(xi, w)).mul_(w)
        if x.numel() and not x.detach().numpy().min() > -np.inf:  # NumPy's is the faster
            w = w.masked_fill(x == -np.inf, 0)
        probs = _call(_core.compute, "nan", beta, 0.0, x.expand(w.shape), NEW)
        d_x = torch.addcmul(w, probs, w.sum(-1, keepdim=True), value=-1, out=probs)
        if isinstance(beta, Tensor) or beta != 1:
            d_x.mul_(_per_option(beta, d_x))
        return d_x, None, None, None


class _Evaluate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, errors: Errors, *inputs: Any) -> Any:
        _save(ctx, *inputs)
        return tuple(_call(_core.evaluate, errors, *inputs, 0.0, 0.0, NEW, NEW, SKIP))

    @staticmethod
    def backward(ctx: Any, *weights: Tensor) -> Any:
        d_x = _call(_core.evaluate, "nan", *_restore(ctx), *weights, SKIP, SKIP, NEW)
        return None, None, None, d_x, None, None


class _WithGradients(torch.autograd.Function):
    """An operation that gives a value per row and, in the same pass, its derivatives.

    `wanted` has, for each derivative, the position of its input, or None to do without it.
    """

    @staticmethod
    def forward(
        ctx: Any, function: Any, errors: Errors, wanted: list[int | None], *inputs: Any
    ) -> Any:
        ctx.count = len(inputs)
        ctx.shapes = {i: inputs[i].shape for i in wanted if i is not None}
        results = _call(
            function, errors, *inputs, NEW, *(SKIP if i is None else NEW for i in wanted)
        )
        value, *derivatives = results if ctx.shapes else [results]
        _save(ctx, *derivatives)
        return value

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Any:
        gradients: list[Tensor | None] = [None] * ctx.count
        for (i, shape), slope in zip(ctx.shapes.items(), _restore(ctx), strict=True):
            product = slope * (upstream.unsqueeze(-1) if slope.ndim > upstream.ndim else upstream)
            # Autograd sums over what was broadcast, but not from shape () to (1,).
            gradients[i] = product if product.ndim else product.reshape(shape)
        return None, None, None, *gradients


def _with_gradients(function: Any, errors: Errors, inputs: list[Any], by: list[int]) -> Tensor:
    learns = torch.is_grad_enabled()
    wanted = [i if learns and getattr(inputs[i], "requires_grad", False) else None for i in by]
    return _apply(_WithGradients, function, errors, wanted, *inputs)  # type: ignore[no-any-return]


def _apply(function: Any, *arguments: Any) -> Any:
    return function.apply(*arguments)


def compute(x: Tensor, beta: Values = 1.0, *, dim: int = -1, errors: Errors = "raise") -> Tensor:
    """The policy, differentiable by x."""
    probs = _apply(_Compute, _rows(x, dim), _constant(beta, "beta"), errors)
    return _moved(probs, -1, _from_end(x, dim))


def log_probs(
    x: Tensor, beta: Values = 1.0, xi: Values = 0.0, *, dim: int = -1, errors: Errors = "raise"
) -> Tensor:
    """The logarithm of the policy with noise, differentiable by x."""
    logs = _apply(_LogProbs, _rows(x, dim), _constant(beta, "beta"), _constant(xi, "xi"), errors)
    return _moved(logs, -1, _from_end(x, dim))


def log_likelihood(
    x: Tensor,
    action: Values,
    beta: Values = 1.0,
    xi: Values = 0.0,
    *,
    missed: float | None = None,
    dim: int = -1,
    errors: Errors = "raise",
) -> Tensor:
    """The log-probability of each action, differentiable by x, beta and xi."""
    policy = _tensor(beta, "beta"), _tensor(xi, "xi")
    inputs = [*policy, _rows(x, dim), _constant(action, "the action"), missed]
    return _with_gradients(_core.log_likelihood, errors, inputs, by=[0, 1, 2])


def categorical_log_prob(
    x: Tensor,
    category: Values,
    min_prob: float = 0.0,
    max_prob: float = 1.0,
    *,
    missed: float | None = None,
    dim: int = -1,
    errors: Errors = "raise",
) -> Tensor:
    """The log-probability of each category under the clamped softmax, differentiable by x."""
    bounds = _constant(min_prob, "min_prob"), _constant(max_prob, "max_prob")
    inputs = [*bounds, _rows(x, dim), _constant(category, "the category"), missed]
    return _with_gradients(_core.categorical_log_prob, errors, inputs, by=[2])


def evaluate(
    x: Tensor,
    action: Values,
    beta: Values = 1.0,
    xi: Values = 0.0,
    *,
    missed: float | None = None,
    dim: int = -1,
    errors: Errors = "raise",
) -> tuple[Tensor, Tensor]:
    """The log-probability of each action and the policy's entropy, differentiable by x."""
    policy = _constant(beta, "beta"), _constant(xi, "xi")
    inputs = *policy, _rows(x, dim), _constant(action, "the action"), missed
    log_prob, entropy = _apply(_Evaluate, errors, *inputs)
    return log_prob, entropy


def kl(
    x: Tensor, y: Tensor, beta: Values = 1.0, *, dim: int = -1, errors: Errors = "raise"
) -> Tensor:
    """KL(s || t) of the policies s of x and t of y, differentiable by both."""
    dim = _from_end(x if x.ndim >= y.ndim else y, dim)
    inputs = [_constant(beta, "beta"), _rows(x, dim), _rows(y, dim, "y")]
    return _with_gradients(_core.kl, errors, inputs, by=[1, 2])
