\name{softmax_act}
\alias{softmax_act}
\alias{softmax_evaluate}
\title{Act by a Policy, and Learn It}
\description{
\code{softmax_act} draws as \code{\link{softmax_choice}} does, and gives the action's
log-probability and the policy's entropy with it.

\code{softmax_evaluate} gives the same two values, to the last bit, for a given action. Its gradient
is that of \code{log_prob_weight * log_prob + entropy_weight * entropy}. An action that is not on
offer has a \code{log_prob} of \code{-Inf}, and adds nothing to the gradient.
}
\usage{
softmax_act(x, beta = 1, xi = 0)
softmax_evaluate(x, action, beta = 1, xi = 0, log_prob_weight = 1,
                 entropy_weight = 0, gradient = FALSE)
}
\arguments{
\item{x}{\argscores{The scores}}
\item{action}{\argchosen{The option chosen}}
\item{beta}{\argperrow{\argbeta}}
\item{xi}{\argperrow{\argxi}}
\item{log_prob_weight, entropy_weight}{\argperrow{The finite weights in the gradient.}}
\item{gradient}{Whether to give the gradient too.}
}
\value{
A list:
\item{action}{From \code{softmax_act}, an integer per row, counting from 1.}
\item{log_prob, entropy}{A number per row, in nats.}
\item{d_x}{With \code{gradient = TRUE}, the derivative by each score, in the shape of \code{x}.}
}
\seealso{\seerules}
\examples{
scores <- rbind(c(1, 2, -Inf), c(0, 0.5, 0))
step <- softmax_act(scores)
advantage <- c(1.5, -0.5)
softmax_evaluate(scores, step$action, log_prob_weight = advantage, entropy_weight = 0.01,
                 gradient = TRUE)
}
