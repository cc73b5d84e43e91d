\name{softmax_kl}
\alias{softmax_kl}
\title{The Divergence of Two Policies}
\description{
The Kullback-Leibler divergence \code{sum(s * log(s / t))} for each row, where \code{s} and \code{t}
are the policies of \code{x} and \code{y}. It is never negative. An option that is on offer in
\code{x} alone gives \code{Inf} and gradients of 0.
}
\usage{
softmax_kl(x, y, beta = 1, gradient = FALSE)
}
\arguments{
\item{x}{\argscores{The scores}}
\item{y}{The other scores, with the same shape and order of columns.}
\item{beta}{\argbeta One value.}
\item{gradient}{Whether to give the derivatives too.}
}
\value{
A number per row, in nats. With \code{gradient = TRUE}, a list of \code{value}, \code{d_x} and
\code{d_y}.
}
\seealso{\seerules}
\examples{
softmax_kl(c(1, 2, 3), c(1, 2, 2), gradient = TRUE)
}
