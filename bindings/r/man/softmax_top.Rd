\name{softmax_top}
\alias{softmax_top}
\alias{softmax_top_choice}
\title{Top-k, Top-p and Min-p Truncation}
\description{
The options on offer are ranked, the likeliest first and the lower index first among equals. Then
\code{top_k}, \code{top_p} and \code{min_p} apply in that order. The leader always survives, and
\code{xi} plays no part in the cut.

\code{softmax_top} lists the survivors. \code{softmax_top_choice} draws as
\code{\link{softmax_choice}} would with \code{-Inf} in place of the others.
}
\usage{
softmax_top(x, beta = 1, xi = 0, top_k = 0, top_p = 1, min_p = 0,
            before_beta = FALSE)
softmax_top_choice(x, beta = 1, xi = 0, top_k = 0, top_p = 1, min_p = 0,
                   before_beta = FALSE)
}
\arguments{
\item{x}{\argscores{The scores}}
\item{beta}{\argperrow{\argbeta}}
\item{xi}{\argperrow{\argxi}}
\item{top_k}{Keeps this many options, ties or not. 0 and \code{Inf} are no limit.}
\item{top_p}{Of those, keeps the fewest whose share reaches this. Above 0; 1 is no limit.}
\item{min_p}{Of those, keeps the ones that are this likely beside the leader. 0 is no limit.}
\item{before_beta}{Whether to measure the cut at a beta of 1, and not at \code{beta}.}
}
\value{
\code{softmax_top_choice} gives an integer per row, counting from 1. \code{softmax_top} gives a list:
\item{count}{The number of survivors in each row.}
\item{ids}{Their indices, by rank. For a vector \code{x} these are a vector with the options' names.
Otherwise they are a matrix with a column per rank, and \code{NA} past a row's count.}
\item{log_probs}{Their \code{\link{softmax_log_probs}} in the uncut row, in the same shape.}
}
\seealso{\seerules}
\examples{
logits <- c(the = 5, a = 4.5, of = 2, cat = -1)
softmax_top(logits, top_p = 0.9)
softmax_top_choice(logits, beta = 1 / 0.8, top_k = 3, min_p = 0.05)
}
