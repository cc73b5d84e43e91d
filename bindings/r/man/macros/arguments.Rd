% What several pages say of an argument. A macro has to fit on one line.
\newcommand{\rowsof}{#1: a numeric vector, which is one row, or a matrix or data frame with a row per trial and a column per option.}
\newcommand{\argscores}{\rowsof{#1} \code{-Inf} is an option that is not on offer.}
\newcommand{\argperrow}{#1 One value, or one per row.}
\newcommand{\argbeta}{The inverse temperature, any finite number: 0 is uniform, and a negative one prefers small scores.}
\newcommand{\argxi}{The irreducible noise (lapse rate), from 0 to 1.}
\newcommand{\argchosen}{#1, as a number from 1, or as a factor or text that is matched to the column names. One value, or one per row. \code{NA} is a missed trial, whose results are 0.}
\newcommand{\seerules}{\link{softmax-package} for the rules on input, names and errors.}
