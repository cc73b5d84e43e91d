# Each error names its cause, and its row or column.
source("definitions.R", local = TRUE)

expect_error(softmax_compute(replace(x, rows + c(4, 9), NA)), "^row 4: a score is NaN")
expect_error(softmax_choice(replace(x, 7, Inf)), "^row 7: a score is NaN or \\+inf")
expect_error(softmax_sample(replace(w, 2, -1)), "^row 2: a weight is negative")
expect_error(softmax_compute(x, replace(beta, 5, NA)), "^row 5: beta must be")
expect_error(softmax_compute(c(1L, NA)), "^a score is NaN")
expect_error(softmax_irreducible_noise(x, 1, 2), "^xi must be in")
expect_error(softmax_categorical(x, 0.9, 0.1), "^the bounds must")
expect_error(softmax_compute(numeric()), "number of options")
expect_error(softmax_compute(x, 1:2), "beta must have one value or one per row \\(37\\), not 2")
expect_error(softmax_logsumexp(x, beta), "beta must be one number")
expect_error(softmax_compute("1"), "x must be numeric, not character")
expect_error(softmax_compute(NULL), "x must be numeric, not NULL")
expect_error(softmax_compute(array(0, c(2, 2, 2))), "not an array of 3 dimensions")
expect_error(softmax_log_likelihood(x, action, gradient = NA), "TRUE or FALSE")

for (bad in c(-1, 1.5, NA)) expect_error(softmax_top(x, top_k = bad), "^top_k must be")
expect_error(softmax_top_choice(x, top_p = 0), "^top_p must be")
expect_error(softmax_top(replace(x, 6, NaN)), "^row 6: a score is NaN")
expect_error(softmax_evaluate(x, action, entropy_weight = replace(xi, 8, NA)), "^row 8: .* weight")
expect_error(softmax_backward(w, replace(x, 3, NA)), "^row 3: .*d_probs is NA at option 1")
expect_error(softmax_kl(x, t(x)), "y must have the shape of x \\(37 by 5\\), not 5 by 37")
expect_error(softmax_kl(c(a = 1, b = 2), c(b = 2, a = 1)), 'y has "b" in another place')
expect_identical(softmax_kl(c(a = 1, b = 2), c(c = 1, d = 2)), 0)

expect_error(
  softmax_compute(data.frame(left = 1:2, right = c(1L, NA))),
  "^row 2: .*x is NA at option 2, right"
)
expect_error(softmax_compute(data.frame(row.names = 1:2)), "number of options")

columns <- list(
  character = c("1", "2"), "a factor" = factor(1:2), Date = Sys.Date() + 1:2, complex = c(1i, 2i),
  POSIXct = Sys.time() + 1:2, difftime = as.difftime(1:2, units = "mins"), list = I(list(1, 2))
)
for (kind in names(columns)) {
  expect_error(
    softmax_categorical(data.frame(a = 1:2, b = columns[[kind]])),
    paste('column "b" of logits must be numeric, not', kind)
  )
  expect_error(softmax_compute(columns[[kind]]), paste("x must be numeric, not", kind))
  expect_error(softmax_compute(diag(2), columns[[kind]]), paste("beta must be numeric, not", kind))
}
expect_error(softmax_compute(data.frame(a = 1:2, b = I(diag(2)))), '"b" of x must have one number')
expect_error(softmax_compute(quote(stop("evaluated"))), "not language")
expect_error(softmax_compute(structure(quote(stop("evaluated")), class = "odd")), "not odd")
