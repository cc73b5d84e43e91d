"""The gradients from PyTorch's autograd, as a check that owes nothing to a hand derivation."""

import torch

DIFFERENTIATED = ("log_likelihood", "categorical_log_prob", "evaluate", "backward", "kl")


def gradients(inputs):
    """In double, from the definitions."""
    operation, rows = inputs.cell.operation, inputs.cell.rows

    def leaf(array):
        return torch.tensor(array, dtype=torch.float64).requires_grad_()

    def differentiate(objective, **leaves):
        return dict(zip(leaves, torch.autograd.grad(objective.sum(), list(leaves.values()))))

    x, y, policy = leaf(inputs.x), leaf(inputs.y), leaf(inputs.policy).expand(rows, 2)
    beta, xi = policy[:, :1], policy[:, 1:]
    action = torch.tensor(inputs.action[:, None], dtype=torch.int64)
    if operation == "backward":
        x = leaf((x.log() / beta).detach().numpy())  # scores that give these probabilities
    offered = x > -torch.inf

    def log_policy(scores):
        """A finite stand-in for -inf keeps 0 * inf out of the gradients."""
        return (beta * scores.where(offered, 0)).where(offered, -1e30).log_softmax(1)

    log_s = log_policy(x)
    s = log_s.exp()
    if operation == "backward":
        return differentiate(s * y, out=x)
    if operation == "kl":
        value = (s * (log_s - log_policy(y))).sum(1)
        return {"value": value} | differentiate(value, out=x, d_y=y)
    if operation == "categorical_log_prob":
        clamped = s.clamp(*inputs.bounds)
        value = (clamped.gather(1, action) / clamped.sum(1, keepdim=True)).log()
        return {"value": value} | differentiate(value, out=x)
    p = (1 - xi) * s + xi * offered / offered.sum(1, keepdim=True)
    log_p = p.where(offered, 1).log() if inputs.xi else log_s
    value = log_p.gather(1, action)[:, 0]
    if operation == "log_likelihood":
        return {"value": value} | differentiate(value, out=x, d_beta=beta, d_xi=xi)
    entropy = -(p * log_p).sum(1)
    objective = leaf(inputs.log_prob_weight) * value + leaf(inputs.entropy_weight) * entropy
    return {"value": value, "entropy": entropy} | differentiate(objective, out=x)


def autograd_results(inputs):
    if inputs.cell.section != "batch" or inputs.cell.operation not in DIFFERENTIATED:
        return None
    found = gradients(inputs)
    return {name: v.detach().numpy().reshape(inputs.cell.rows, -1) for name, v in found.items()}
