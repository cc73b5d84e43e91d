"""Each operation as an array library's user would write it at its fastest.

`f` has the library's functions, along the options' axis. Scaling, noise and masks are paid for
only where the input has them, and gradients are derived by hand.
"""

import numpy as np

TINY = 1e-37
ARGUMENTS = ("x", "y", "beta", "action", "u", "by_log", "by_entropy")


class Formulas:
    def __init__(self, f, inputs, arguments):
        self.f, self.inputs, self.xi, self.n = f, inputs, inputs.xi, inputs.cell.cols
        vars(self).update(zip(ARGUMENTS, arguments))

    def scaled(self, values):
        return self.beta * values if self.inputs.scaled else values

    def offered(self, values):
        return self.f.where(self.x > -np.inf, values, 0) if self.inputs.masked else values

    def uniform(self):
        if not self.inputs.masked:
            return 1 / self.n
        return 1 / self.f.total(self.f.as_real(self.x > -np.inf))

    def policy(self):
        return self.f.softmax(self.scaled(self.x))

    def with_noise(self, s):
        return (1 - self.xi) * s + self.offered(self.xi * self.uniform()) if self.xi else s

    def logs(self):
        """s, p, and a log p that is finite where p is 0."""
        if not self.xi:
            log_s = self.f.log_softmax(self.scaled(self.x))
            s = self.f.exp(log_s)
            return s, s, log_s
        s = self.policy()
        p = self.with_noise(s)
        return s, p, self.f.log(p + TINY)

    def draw(self, weights):
        running = self.f.cumsum(weights)
        return self.f.total(running <= self.u * self.f.part(running, -1))

    def ranked(self):
        """The first top_k scores times beta, and their ids."""
        k = min(self.inputs.cut[0], self.n)
        if self.inputs.policy[:, 0].min() > 0:
            keys, ids = self.f.top_k(self.x, k)
            return self.scaled(keys), ids
        keys, ids = self.f.top_k(self.f.where(self.beta < 0, -self.x, self.x), k)
        return abs(self.beta) * keys, ids

    def compute(self):
        return {"out": self.policy()}

    def irreducible_noise(self):
        return {"out": self.with_noise(self.policy())}

    def choice(self):
        return {"index": self.draw(self.with_noise(self.policy()))}

    def categorical(self):
        clamped = self.policy().clip(*self.inputs.bounds)
        return {"out": clamped / self.f.total(clamped)}

    def sample(self):
        return {"index": self.draw(self.x)}

    def mode(self):
        return {"index": self.f.argmax(self.x)}

    def entropy(self):
        p = self.x / self.f.total(self.x)
        return {"entropy": -self.f.total(p * self.f.log(p + TINY))}

    def logsumexp(self):
        return {"value": self.f.logsumexp(self.scaled(self.x))}

    def log_probs(self):
        if self.xi:
            return {"out": self.f.log(self.with_noise(self.policy()))}
        return {"out": self.f.log_softmax(self.scaled(self.x))}

    def log_likelihood(self):
        f, a, s, uniform = self.f, self.action, self.policy(), self.uniform()
        own = f.take(s, a)
        p = (1 - self.xi) * own + self.xi * uniform
        w = (1 - self.xi) * own / p
        return {
            "value": f.log(p),
            "d_beta": w * f.total(s * self.offered(f.take(self.x, a) - self.x)),
            "d_xi": (uniform - own) / p,
            "out": f.add_at(-self.scaled(w) * s, a, self.scaled(w)),
        }

    def categorical_log_prob(self):
        f, a, s = self.f, self.action, self.policy()
        clamped = s.clip(*self.inputs.bounds)
        free, own, norm = s * (s == clamped), f.take(clamped, a), f.total(clamped)
        passes = f.take(free, a) / own
        gradient = s * (f.total(free) / norm - passes) - free / norm
        return {"value": f.log(own / norm), "out": f.add_at(gradient, a, passes)}

    def top(self):
        f, (keys, ids) = self.f, self.ranked()
        logs = keys - f.logsumexp(self.scaled(self.x))
        if self.xi:
            logs = f.log((1 - self.xi) * f.exp(logs) + self.xi * self.uniform())
        return {"count": f.total(keys > -np.inf), "ids": ids, "out": logs}

    def top_choice(self):
        """It draws in rank order, so it also gives what the check needs to draw in index order."""
        f, (keys, ids), (_, top_p, min_p, _) = self.f, self.ranked(), self.inputs.cut
        s = f.softmax(keys)
        kept = f.as_real((f.cumsum(s) - s < top_p) & (s >= min_p * f.part(s, 0)))
        s = s * kept
        if self.xi:
            s = (1 - self.xi) * s + kept * (self.xi * f.total(s) / f.total(kept))
        return {"index": f.take(ids, self.draw(s).clip(0, self.n - 1)), "ids": ids, "weights": s}

    def act(self):
        f, (_, p, log_p) = self.f, self.logs()
        index = self.draw(p).clip(0, self.n - 1)
        return {"index": index, "value": f.take(log_p, index), "entropy": -f.total(p * log_p)}

    def evaluate(self):
        f, a, (s, p, log_p) = self.f, self.action, self.logs()
        entropy = -f.total(p * log_p)
        own, by_entropy, mean = self.scaled(self.by_log), self.scaled(self.by_entropy), -entropy
        if self.xi:
            own = own * (1 - self.xi) * f.take(s, a) / f.take(p, a)
            by_entropy, mean = by_entropy * (1 - self.xi), f.total(s * log_p)
        gradient = f.add_at(s * (by_entropy * (mean - log_p) - own), a, own)
        return {"value": f.take(log_p, a), "entropy": entropy, "out": gradient}

    def backward(self):
        return {"out": self.scaled(self.f.softmax_backward(self.x, self.y))}

    def kl(self):
        f = self.f
        log_s, log_t = (f.log_softmax(self.scaled(scores)) for scores in (self.x, self.y))
        s, gap = f.exp(log_s), self.offered(log_s - log_t)
        value = f.total(s * gap)
        d_x, d_y = self.scaled(s * (gap - value)), self.scaled(f.exp(log_t) - s)
        return {"value": value, "out": d_x, "d_y": d_y}
