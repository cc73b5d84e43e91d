"""A short tour of the softmax package."""

import numpy as np
import softmax

np.set_printoptions(precision=8)
print(f"libsoftmax {softmax.version()}, {softmax.backend()} back end")
print("policy:", softmax.compute([0.1, 0, 0.2], beta=5))

# A row per trial. The second does not offer its last option, and the third was missed.
values = np.array([[0.1, 0.0, 0.2], [0.4, 0.9, -np.inf], [0.3, 0.3, 0.1]])
print("with noise:", softmax.irreducible_noise(values, beta=1.5, xi=0.1), sep="\n")
print("choices:", softmax.choice(values, beta=1.5, xi=0.1, rng=np.random.default_rng(1)))
fit = softmax.log_likelihood_grad(values, [2, 0, np.nan], beta=1.5, xi=0.1)
print("log-likelihood:", fit.value, "by beta:", fit.d_beta)

np.random.seed(1)
rule = softmax.Softmax(temperature=1.5, xi=0.1, activations=[0.4, 0.9])
print("as in cpm:", rule.irreducible_noise(), "choice:", rule.choice())
