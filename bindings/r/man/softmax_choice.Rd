\name{softmax_choice}
\alias{softmax_choice}
\title{Draw Choices from a Policy}
\description{
Draws an option for each row from \code{\link{softmax_irreducible_noise}}, by the rule of
\code{\link{softmax_sample}}.
}
\usage{
softmax_choice(x, beta = 1, xi = 0)
}
\arguments{
\item{x}{\argscores{The scores}}
\item{beta}{\argperrow{\argbeta}}
\item{xi}{\argperrow{\argxi}}
}
\value{An integer per row, counting from 1.}
\seealso{\seerules}
\examples{
values <- cbind(left = rep(0.4, 1000), right = 0.9)
set.seed(1)
table(colnames(values)[softmax_choice(values, beta = 1.5, xi = 0.1)])
}
