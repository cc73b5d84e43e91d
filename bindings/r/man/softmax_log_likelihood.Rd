\name{softmax_log_likelihood}
\alias{softmax_log_likelihood}
\title{The Log-Likelihood of Choices}
\description{
The log-probability of each row's action under \code{\link{softmax_irreducible_noise}}, and its
gradients. An action that is not on offer gives \code{-Inf} and gradients of 0.
}
\usage{
softmax_log_likelihood(x, action, beta = 1, xi = 0, gradient = FALSE)
}
\arguments{
\item{x}{\argscores{The scores}}
\item{action}{\argchosen{The option chosen}}
\item{beta}{\argperrow{\argbeta}}
\item{xi}{\argperrow{\argxi}}
\item{gradient}{Whether to give the derivatives too.}
}
\value{
A number per row. With \code{gradient = TRUE}, a list:
\item{value}{Those numbers.}
\item{d_beta, d_xi}{The derivative of each by \code{beta} and by \code{xi}.}
\item{d_x}{The derivative of each by its row's scores, in the shape of \code{x}.}
}
\seealso{\seerules}
\examples{
set.seed(1)
values <- matrix(runif(3000), ncol = 3)
chosen <- softmax_choice(values, beta = 4)

fit <- function(beta) softmax_log_likelihood(values, chosen, beta, gradient = TRUE)
optim(1, function(b) -sum(fit(b)$value), function(b) -sum(fit(b)$d_beta), method = "BFGS")$par
}
