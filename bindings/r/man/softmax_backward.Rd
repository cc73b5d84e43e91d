\name{softmax_backward}
\alias{softmax_backward}
\title{The Backward Pass of the Softmax}
\description{
Carries a loss's derivative by the probabilities back to the scores:
\code{beta * probs * (d_probs - sum(probs * d_probs))} for each row. Where a probability is 0, so is
the result, whatever \code{d_probs} holds there.
}
\usage{
softmax_backward(probs, d_probs, beta = 1)
}
\arguments{
\item{probs}{What \code{\link{softmax_compute}} gave.}
\item{d_probs}{The derivative by each probability, with the same shape and order of columns.}
\item{beta}{The one value that \code{softmax_compute} was given.}
}
\value{A vector or matrix of the shape of \code{probs}.}
\seealso{\seerules}
\examples{
probs <- softmax_compute(c(0.1, 0, 0.2), beta = 5)
rewards <- c(1, 0, 0.5)
softmax_backward(probs, rewards, beta = 5) # the gradient of the expected reward
}
