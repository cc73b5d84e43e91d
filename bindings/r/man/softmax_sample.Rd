\name{softmax_sample}
\alias{softmax_sample}
\alias{softmax_mode}
\alias{softmax_entropy}
\title{Draws, Modes and Entropies of Weights}
\description{
\code{softmax_sample} draws an option in proportion to each row's weights: the first at which their
running sum exceeds a uniform times their total. \code{\link{sample}} uses another method, so a seed
gives other draws there.

\code{softmax_mode} finds the largest weight, and the first of equals. \code{softmax_entropy} gives
the entropy of the normalised weights, in nats.
}
\usage{
softmax_sample(weights)
softmax_mode(weights)
softmax_entropy(weights)
}
\arguments{
\item{weights}{\rowsof{The weights} They are finite and not negative, and at least one in each row
is positive. They need not sum to 1.}
}
\value{An integer per row, counting from 1. \code{softmax_entropy} gives a number per row.}
\seealso{\seerules}
\examples{
weights <- rbind(first = c(1, 3, 0), second = c(2, 2, 2))
softmax_sample(weights)
softmax_mode(weights)
softmax_entropy(weights)
}
