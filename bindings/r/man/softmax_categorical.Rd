\name{softmax_categorical}
\alias{softmax_categorical}
\alias{softmax_categorical_log_prob}
\alias{softmax_distribution}
\title{The Clamped Categorical Distribution}
\description{
\code{softmax_categorical} takes the softmax of each row, clamps it to the bounds and renormalises
it. Each is done once, so a result can end outside the bounds. The 0 of a logit of \code{-Inf} is
clamped like any other probability.

\code{softmax_categorical_log_prob} gives the logarithm of one category's probability.
\code{softmax_distribution} gives what the package shapr takes from its
\code{vaeac_categorical_parse_params}. The results are not tensors, so they cannot train a model
through the autograd of torch.
}
\usage{
softmax_categorical(logits, min_prob = 0, max_prob = 1)
softmax_categorical_log_prob(logits, category, min_prob = 0, max_prob = 1,
                             gradient = FALSE)
softmax_distribution(logits, min_prob = 0, max_prob = 1, category = NULL)
}
\arguments{
\item{logits}{\rowsof{The logits}}
\item{min_prob, max_prob}{The bounds, with \code{0 <= min_prob <= max_prob <= 1} and
\code{max_prob > 0}.}
\item{category}{\argchosen{The category} \code{NULL} stands for the one drawn.}
\item{gradient}{Whether to give the derivative by each logit too. It passes through the
renormalisation, and through the clamp where that changed nothing.}
}
\value{
\code{softmax_categorical} gives a vector or matrix of the shape of \code{logits}.

\code{softmax_categorical_log_prob} gives a number per row or, with \code{gradient = TRUE}, a list
of \code{value} and \code{d_logits}.

\code{softmax_distribution} gives a list of \code{probs}, the \code{log_prob} of \code{category},
a \code{sample} and the \code{mode}.
}
\seealso{\seerules}
\examples{
logits <- rbind(c(2, 0, -12), c(-1, 0.5, 0))
softmax_categorical(logits, min_prob = 1e-4)
softmax_categorical_log_prob(logits, c(3, 2), min_prob = 1e-4, gradient = TRUE)
softmax_distribution(logits, min_prob = 1e-4)
}
