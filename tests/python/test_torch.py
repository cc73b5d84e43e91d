"""softmax.torch against PyTorch's own operations and finite differences."""

import numpy as np
import pytest
import softmax

torch = pytest.importorskip("torch")
st = pytest.importorskip("softmax.torch")


def scores(*shape, seed=1, dtype=torch.float64):
    return torch.tensor(np.random.default_rng(seed).normal(size=shape), dtype=dtype)


X, Y = scores(4, 3), scores(4, 3, seed=2)
ACTIONS = torch.tensor([0, 2, 1, 1])
BETAS, XIS = torch.tensor([0.5, -1, 0, 3]).double(), torch.tensor([0.1, 0.2, 0, 1]).double()
MASK = torch.tensor([[0, 1, 0], [0, 0, 0], [1, 0, 1], [0, 0, 1]]).bool()


def policy(x, beta=1.0, xi=0.0):
    beta, xi = (torch.as_tensor(v, dtype=x.dtype)[..., None] for v in (beta, xi))
    return (1 - xi) * (beta * x).softmax(-1) + xi / x.shape[-1]


def picked(p):
    return p[..., range(4), ACTIONS].log()


def clamped(x):
    c = x.softmax(-1).clamp(0.2, 0.6)
    return c / c.sum(-1, keepdim=True)


def entropy(p):
    return -(p * p.log()).sum(-1)


def divergence(s, t):
    return (s * (s / t).log()).sum(-1)


PAIRS = {
    "compute": (lambda x: st.compute(x, 2), lambda x: policy(x, 2)),
    "compute, beta per row": (lambda x: st.compute(x, BETAS), lambda x: policy(x, BETAS)),
    "compute, grid": (
        lambda x: st.compute(x, BETAS[:2, None], dim=1),
        lambda x: policy(x, BETAS[:2, None]),
    ),
    "compute, first dimension": (lambda x: st.compute(x, dim=0), lambda x: x.softmax(0)),
    "log_probs": (st.log_probs, lambda x: x.log_softmax(-1)),
    "log_probs, underflow": (lambda x: st.log_probs(x, 900), lambda x: (900 * x).log_softmax(-1)),
    "log_probs, noise": (
        lambda x: st.log_probs(x, BETAS, XIS),
        lambda x: policy(x, BETAS, XIS).log(),
    ),
    "log_probs, grid": (
        lambda x: st.log_probs(x, 2, XIS[:2, None]),
        lambda x: policy(x, 2, XIS[:2, None]).log(),
    ),
    "log_likelihood": (
        lambda x: st.log_likelihood(x.T, ACTIONS, BETAS, 0.1, dim=0),
        lambda x: picked(policy(x, BETAS, 0.1)),
    ),
    "categorical_log_prob": (
        lambda x: st.categorical_log_prob(x, ACTIONS, 0.2, 0.6),
        lambda x: picked(clamped(x)),
    ),
    "evaluate": (
        lambda x: torch.stack(st.evaluate(x, ACTIONS, BETAS, 0.1)),
        lambda x: torch.stack([f(policy(x, BETAS, 0.1)) for f in (picked, entropy)]),
    ),
    "evaluate, entropy alone": (lambda x: st.evaluate(x, 0)[1], lambda x: entropy(policy(x))),
    "kl": (
        lambda x: st.kl(x, x[0] ** 2, 2),
        lambda x: divergence(policy(x, 2), policy(x[0] ** 2, 2)),
    ),
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("name", PAIRS)
def test_values_and_gradients_are_pytorchs(name, dtype):
    results = []
    for function, kind in zip(PAIRS[name], [dtype, torch.float64]):
        x = X.to(dtype).to(kind).clone().requires_grad_()
        value = function(x)
        value.backward(scores(*value.shape, seed=3, dtype=dtype).to(kind))
        assert value.dtype == kind
        results.append([value.detach().to(dtype), x.grad.to(dtype)])
    torch.testing.assert_close(*results)


@pytest.mark.parametrize("name", PAIRS)
def test_gradcheck(name):
    assert torch.autograd.gradcheck(PAIRS[name][0], X.clone().requires_grad_())


@pytest.mark.parametrize("shape", [(), (1,), (4,), (2, 1)])
@pytest.mark.parametrize("x, action", [(X, [0, np.nan, 1, 2]), (X[0], 1)])
def test_gradcheck_by_beta_and_xi(x, action, shape):
    inputs = x.clone(), scores(*shape), scores(*shape).sigmoid()
    assert torch.autograd.gradcheck(
        lambda x, beta, xi: st.log_likelihood(x, action, beta, xi),
        [value.requires_grad_() for value in inputs],
    )


@pytest.mark.parametrize(
    "function",
    [
        lambda x: st.compute(x, -2),
        lambda x: st.log_probs(x).masked_fill(MASK, 0),
        lambda x: st.log_probs(x, -2, 0.1).masked_fill(MASK, 0),
        lambda x: st.evaluate(x, ACTIONS),
        lambda x: st.kl(x, Y),
    ],
)
def test_gradcheck_with_masks(function):
    bias = torch.zeros_like(X).masked_fill(MASK, -np.inf)
    assert torch.autograd.gradcheck(lambda x: function(x + bias), X.clone().requires_grad_())


def test_a_masked_option_ignores_its_upstream_gradient():
    x = torch.tensor([0, -np.inf, 0], requires_grad=True)
    st.log_probs(x).backward(torch.tensor([1, np.nan, 0]))
    assert x.grad.tolist() == [0.5, 0, -0.5]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", PAIRS)
def test_other_derivatives_are_refused(name):
    function = PAIRS[name][0]
    with pytest.raises(NotImplementedError, match="second derivatives"):
        torch.autograd.functional.hessian(lambda x: function(x).sum() + (x**2).sum(), X)
    with torch.autograd.forward_ad.dual_level(), pytest.raises(NotImplementedError, match="jvp"):
        function(torch.autograd.forward_ad.make_dual(X, Y))
    with pytest.raises(RuntimeError, match="functorch"):
        torch.func.grad(lambda x: function(x).sum())(X)


def test_a_parameter_without_a_derivative_is_refused():
    learned = torch.tensor(0.1, requires_grad=True)
    for call in [
        lambda: st.compute(X, learned),
        lambda: st.log_probs(X, 1, learned),
        lambda: st.evaluate(X, 0, learned),
        lambda: st.kl(X, Y, learned),
        lambda: st.categorical_log_prob(X, 0, learned),
    ]:
        with pytest.raises(NotImplementedError, match="no derivative by"):
            call()
        with torch.no_grad():
            call()


def test_a_change_before_the_backward_pass_is_refused():
    action = ACTIONS.clone()
    log_prob, _ = st.evaluate(X.clone().requires_grad_(), action)
    action[0] = 1
    with pytest.raises(RuntimeError, match="inplace"):
        log_prob.sum().backward()


def test_another_device_or_layout_is_refused():
    for x in X.to("meta"), X.to_sparse():
        with pytest.raises(ValueError, match="dense tensor on the CPU"):
            st.compute(x)
    with pytest.raises(ValueError, match="the action must be a dense tensor on the CPU"):
        st.log_likelihood(X, ACTIONS.to("meta"))


def test_nothing_is_copied(monkeypatch):
    x, seen, original = X.T, [], softmax._core.compute

    def spy(*arguments):
        seen.extend([arguments[2], original(*arguments)])
        return seen[-1]

    monkeypatch.setattr(softmax._core, "compute", spy)
    probs = st.compute(x)
    assert [array.ctypes.data for array in seen] == [x.data_ptr(), probs.data_ptr()]


def test_half_precision():
    x = X.bfloat16().requires_grad_()
    probs = st.compute(x)
    torch.testing.assert_close(probs, x.float().softmax(-1))
    probs[0, 0].backward()
    assert x.grad.dtype == torch.bfloat16
    np.testing.assert_allclose(softmax.compute(x.detach()), probs.detach(), rtol=1e-6)


def test_bad_rows():
    x = X.clone()
    x[1, 0] = np.nan
    with pytest.raises(ValueError, match=r"^row 1: a score is NaN"):
        st.log_likelihood(x, ACTIONS)
    assert st.log_likelihood(x, ACTIONS, errors="nan").isnan().tolist() == [0, 1, 0, 0]
    with pytest.raises(ValueError, match="pass missed=-1"):
        st.evaluate(X, -ACTIONS.sign())
