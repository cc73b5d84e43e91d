# What R users hold gives what the plain matrix gives.
source("definitions.R", local = TRUE)

# Shapes, types and names
named <- matrix(1:6, 2, dimnames = list(c("a", "b"), c("x", "y", "z")))
close_to(softmax_compute(named), noisy(named, 1, 0))
expect_identical(softmax_mode(named), c(a = 3L, b = 3L))
close_to(softmax_compute(c(left = 1, right = 1)), c(left = 0.5, right = 0.5))
expect_identical(softmax_compute(matrix(0, 0, 3)), matrix(0, 0, 3))
close_to(softmax_compute(matrix(1:3)), matrix(1, 3, 1))
close_to(softmax_compute(x[1, , drop = FALSE]), noisy(x[1, , drop = FALSE], 1, 0))

expect_identical(rownames(softmax_top(named, top_k = 2)$ids), c("a", "b"))
expect_identical(dim(softmax_top(matrix(0, 0, 3), top_k = 2)$ids), c(0L, 2L))
close_to(softmax_entropy(table(c("a", "b"))), log(2))
expect_identical(names(softmax_compute(table(c("a", "b")))), c("a", "b"))

# Data frames
frame <- data.frame(real = c(0.5, -1, 2), whole = 3:1, flag = c(TRUE, FALSE, TRUE))
frame$scaled <- scale(1:3)
frames <- list(
  frame, frame[c(3, 1), ], `rownames<-`(frame, c("p", "q", "r")), tibble::as_tibble(frame),
  data.table::as.data.table(frame[1:3])
)
for (one in frames) {
  plain <- as.matrix(one)
  close_to(softmax_compute(one), noisy(plain, 1, 0))
  close_to(softmax_logsumexp(one), log(rowSums(exp(plain))))
  expect_identical(softmax_kl(one, -plain, gradient = TRUE), softmax_kl(plain, -plain, 1, TRUE))
}
expect_identical(frame$real, c(0.5, -1, 2))
expect_error(softmax_compute(replace(1:100, 40, NA)), "x is NA at option 40")
expect_identical(dim(softmax_compute(frame[0, ])), c(0L, 4L))

# Classes whose storage is not their value
as_64 <- function(x) `dim<-`(bit64::as.integer64(x), dim(x))
whole <- matrix(c(-3, 0, 2, 1, 5, -1), 2)
close_to(softmax_compute(as_64(whole), as_64(1:2)), noisy(whole, 1:2, 0))
close_to(softmax_log_likelihood(whole, as_64(c(3, NA))), c(log(noisy(whole, 1, 0)[1, 3]), 0))
close_to(softmax_logsumexp(whole, as_64(2)), log(rowSums(exp(2 * whole))))
expect_identical(softmax_top(whole, top_k = as_64(1))$ids, cbind(3:2))
read <- data.table::fread(text = "a,b\n5000000001,5000000000")
expect_true(bit64::is.integer64(read$a))
close_to(softmax_compute(read), noisy(cbind(a = 1, b = 0), 1, 0))
expect_error(softmax_compute(as_64(c("9007199254740993", "1"))), "integer64 beyond 2\\^53")
expect_error(softmax_compute(as_64(c(1, NA))), "x is NA at option 2")
close_to(softmax_compute(bit::as.bit(c(TRUE, FALSE, TRUE))), noisy(rbind(c(1, 0, 1)), 1, 0)[1, ])
coded <- haven::labelled_spss(c(1, 2), c(skipped = 2), na_values = 2)
close_to(softmax_log_likelihood(matrix(0, 2, 2), coded), c(log(0.5), 0))
close_to(softmax_compute(I(whole)), noisy(whole, 1, 0))
expect_error(softmax_log_likelihood(whole, I(c(TRUE, TRUE))), "not logical")

# The same in a session that has loaded none of their packages.
saved <- tempfile()
saveRDS(list(as_64(c(1, -1)), bit::as.bit(c(TRUE, FALSE)), coded), saved)
code <- "x <- readRDS(commandArgs(TRUE)); library(softmax)
  cat(softmax_compute(x[[1]], log(2)), softmax_compute(x[[2]], log(3)),
      softmax_log_likelihood(diag(2), x[[3]])[2])"
printed <- system2("Rscript", shQuote(c("-e", code, saved)), stdout = TRUE)
expect_identical(printed, "0.8 0.2 0.75 0.25 0")

# Labels are matched to the names, whatever the order of the levels, and whichever are absent.
values <- cbind(right = c(1, 2, 3), middle = 0, left = c(0.5, 4, NA))
labels <- c("left", "right", NA)
want <- c(log(pick(noisy(values[1:2, ], 1, 0), c(3, 1))), 0)
for (chosen in list(
  labels, factor(labels), addNA(factor(labels)), factor(labels, c("unused", "left", "right")),
  ordered(labels), I(labels), tibble::tibble(labels)
)) {
  close_to(softmax_log_likelihood(values, chosen), want)
  close_to(softmax_categorical_log_prob(as.data.frame(values), chosen), want)
  close_to(softmax_evaluate(values, chosen)$log_prob, want)
}
close_to(softmax_distribution(values[1:2, ], category = factor(labels[1:2]))$log_prob, want[1:2])
close_to(softmax_log_likelihood(values[1, ], "left"), want[1])
close_to(softmax_log_likelihood(c("2" = 0, "1" = -Inf), factor(2)), 0)
expect_error(softmax_log_likelihood(x, factor(action)), "a factor, but the options have no names")
expect_error(softmax_log_likelihood(x, "1"), "text, but the options have no names")
expect_error(softmax_log_likelihood(values, c(NA, "Left", "up")), '^row 2: action is "Left"')
expect_error(softmax_log_likelihood(c(a = 1, a = 2), "a"), "exactly one")
expect_error(softmax_log_likelihood(c(a = 1, 2), ""), "exactly one")

# Tall and wide inputs cross the boundaries of the blocks in which rows are converted.
for (shape in list(c(8195, 3), c(131, 600))) {
  n <- shape[1]
  counts <- matrix(sample(-4:4, prod(shape), replace = TRUE), n)
  betas <- runif(n)
  chosen <- sample(3, n, replace = TRUE)
  p <- noisy(counts, betas, 0.1)
  s <- noisy(counts, 1, 0)
  for (big in list(counts + 0, counts, as.data.frame(counts))) {
    close_to(unname(softmax_irreducible_noise(big, betas, 0.1)), p)
    fit <- softmax_evaluate(big, chosen, 1, 0, betas, gradient = TRUE)
    close_to(unname(fit$d_x), betas * ((col(p) == chosen) - s))
    close_to(softmax_kl(big, 2 * counts), rowSums(s * log(s / noisy(counts, 2, 0))))
    expect_identical(softmax_top(big, top_k = 2)$ids, t(apply(-counts, 1, order))[, 1:2])
    set.seed(3)
    u <- runif(n)
    set.seed(3)
    expect_identical(softmax_choice(big, betas, 0.1), invert(p, u))
    big[n - 1, 2] <- NA
    expect_error(softmax_compute(big), paste0("^row ", n - 1, ": "))
  }
}

# A collection at every allocation finds any value that the C code leaves unprotected.
frame$whole <- I(frame$whole)
allocating <- function() {
  list(
    softmax_log_likelihood(frame, factor(c("flag", NA, "real")), I(1:3), gradient = TRUE),
    softmax_top(named, top_k = 2), softmax_top(named[1, ], top_k = 2)
  )
}
want <- list(allocating(), allocating())[[2]] # R has compiled it by now, which torture would slow.
gctorture(TRUE)
tortured <- allocating()
gctorture(FALSE)
expect_identical(tortured, want)
