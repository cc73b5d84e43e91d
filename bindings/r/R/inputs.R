# The C code calls these for what it cannot read by itself: classes, labels and names.

refuse <- function(...) stop(sprintf(...), call. = FALSE)

quoted <- function(text) toString(encodeString(text, quote = "\""), width = 200)

# The numbers that a classed value stands for, which need not be those that it stores, or NULL.
plain_numbers <- function(x) {
  # A value that was read from a file has no methods until its package is loaded.
  if (inherits(x, "booltype")) loadNamespace("bit")
  if (inherits(x, "haven_labelled_spss")) loadNamespace("haven")
  if (!is.atomic(x) || !(is.numeric(x) || is.logical(x))) {
    return(NULL)
  }
  values <- if (is.logical(x)) as.logical(x) else as.double(x)
  values[as.logical(is.na(x))] <- NA # SPSS data stores a missing value as a code, such as -99.
  values
}

# The dim and dimnames that as.matrix() would give a data frame.
frame_shape <- function(x) list(dim(x), list(if (.row_names_info(x) > 0L) row.names(x), names(x)))

# The column that each label names. The order of a factor's levels plays no part.
match_labels <- function(labels, options, name) {
  if (is.null(options)) {
    refuse(
      "%s is %s, but the options have no names to match it to; name them, or give numbers from 1",
      name, if (is.factor(labels)) "a factor" else "text"
    )
  }
  unusable <- c(NA, "", options[duplicated(options)])
  find <- function(text) match(text, options, incomparables = unusable)
  index <- if (is.factor(labels)) find(levels(labels))[labels] else find(labels)
  unmatched <- if (anyNA(index)) which(is.na(index))
  row <- unmatched[!is.na(as.character(labels[unmatched]))][1]
  if (length(row) && !is.na(row)) {
    refuse(
      "row %d: %s is %s, which must be NA or name exactly one of the options: %s",
      row, name, quoted(as.character(labels[row])), quoted(options)
    )
  }
  index
}

# Two inputs are paired by position, which is wrong if a name shows that their orders differ.
check_same_order <- function(first, second, name) {
  moved <- which(nzchar(second) & second != first & second %in% first)
  if (length(moved)) {
    refuse(
      "%s has %s in another place than the first argument has; put them in the same order",
      name, quoted(second[moved[1]])
    )
  }
}
