\name{softmax_version}
\alias{softmax_version}
\alias{softmax_backend}
\title{The Library's Version and Instruction Set}
\description{
The version of the C library in this package, and the instruction set that it chose for this CPU.
}
\usage{
softmax_version()
softmax_backend()
}
\value{
A string. The back end is \code{"avx512"}, \code{"avx2"}, \code{"neon"} or \code{"portable"}.
}
\examples{
softmax_version()
softmax_backend()
}
