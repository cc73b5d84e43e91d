# A short tour of the softmax package.
library(softmax)
options(digits = 8)

cat("libsoftmax ", softmax_version(), ", ", softmax_backend(), " back end\n", sep = "")
cat("policy:", softmax_compute(c(0.1, 0, 0.2), beta = 5), "\n")

# A row per trial. The second does not offer its last option, and the third was missed.
values <- rbind(c(0.1, 0, 0.2), c(0.4, 0.9, -Inf), c(0.3, 0.3, 0.1))
set.seed(1)
cat("choices:", softmax_choice(values, beta = 1.5, xi = 0.1), "\n")
cat("log-likelihood:", softmax_log_likelihood(values, c(3, 1, NA), beta = 1.5, xi = 0.1), "\n\n")

cat("As shapr's vaeac_categorical_parse_params:\n")
logits <- rbind(c(2, 0, -12), c(-1, 0.5, 0))
print(softmax_distribution(logits, min_prob = 1e-4, category = c(3, 2)))
