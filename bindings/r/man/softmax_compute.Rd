\name{softmax_compute}
\alias{softmax_compute}
\alias{softmax_irreducible_noise}
\alias{softmax_log_probs}
\alias{softmax_logsumexp}
\title{The Softmax Policy}
\description{
\code{softmax_compute} gives the policy \code{s = exp(beta * x) / sum(exp(beta * x))} of each row,
without overflow.

\code{softmax_irreducible_noise} gives \code{p = (1 - xi) * s + xi / m}, with \code{m} options on
offer. \code{softmax_log_probs} gives \code{log(p)}, and is accurate where \code{p} underflows or
rounds to 1.

\code{softmax_logsumexp} gives \code{log(sum(exp(beta * x)))}, or \code{-Inf} with nothing on offer.
}
\usage{
softmax_compute(x, beta = 1)
softmax_irreducible_noise(x, beta = 1, xi = 0)
softmax_log_probs(x, beta = 1, xi = 0)
softmax_logsumexp(x, beta = 1)
}
\arguments{
\item{x}{\argscores{The scores}}
\item{beta}{\argbeta One value or, except in \code{softmax_logsumexp}, one per row.}
\item{xi}{\argperrow{\argxi}}
}
\value{
A vector or matrix of the shape of \code{x}. \code{softmax_logsumexp} gives a number per row.
}
\seealso{\seerules}
\examples{
softmax_compute(c(0.1, 0, 0.2), beta = 5)
softmax_irreducible_noise(c(left = 0.4, right = 0.9), beta = 1.5, xi = 0.1)
softmax_log_probs(rbind(c(0, -69), c(0, -1000)))
softmax_logsumexp(c(1000, 1000))
}
