\name{softmax-package}
\alias{softmax-package}
\alias{softmax}
\docType{package}
\title{Turn Scores into Probabilities, Choices and Likelihoods}
\description{
Turns scores into probabilities and choices, for each row of a matrix or data frame. Probabilities
are within 8 units in the last place of the exact result, for any \code{beta} and any number of
options.
}
\section{Functions}{
\tabular{ll}{
\code{\link{softmax_compute}} \tab Probabilities and their logarithms \cr
\code{\link{softmax_choice}} \tab Draws from a policy \cr
\code{\link{softmax_log_likelihood}} \tab Log-likelihoods and their gradients \cr
\code{\link{softmax_sample}} \tab Draws, modes and entropies of weights \cr
\code{\link{softmax_categorical}} \tab The clamped categorical distribution \cr
\code{\link{softmax_top}} \tab Top-k, top-p and min-p truncation \cr
\code{\link{softmax_act}} \tab Acting and learning in policy-gradient methods \cr
\code{\link{softmax_backward}} \tab The backward pass \cr
\code{\link{softmax_kl}} \tab The divergence of two policies
}
}
\section{Input}{
A vector is one row of options. A matrix, data frame, tibble or data.table has a row per trial.
Values may be double, integer, logical, \code{integer64} or of any class that is numeric. Anything
else, such as a factor, text or a date, is an error that names the column.

A score of \code{-Inf} is an option that is not on offer: it has probability 0 and is never chosen.
A score of \code{NA} is an error, unless the row's action is \code{NA} too. Where it means that the
option was not on offer, write \code{x[is.na(x)] <- -Inf}.

Options count from 1. A factor or text is matched to the column names, whatever the order of its
levels. An argument with a value per row has one value or exactly one per row, and is not recycled.
}
\section{Results}{
A result with a value per option has the shape and names of the input; for a data frame it is a
matrix. One with a value per row has the row names.

Each draw takes one \code{\link{runif}} value, in row order, so \code{\link{set.seed}} repeats it.

An error gives the cause and the first bad row.
}
\examples{
trials <- data.frame(left = c(0.2, 0.7, NA), right = c(0.5, 0.1, NA))
softmax_log_likelihood(trials, factor(c("right", "left", NA)), beta = 3)
}
