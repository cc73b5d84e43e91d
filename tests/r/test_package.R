# The package as a whole, and its manual.
library(softmax)

expect_identical(softmax_version(), format(packageVersion("softmax")))

if (R.version$arch == "x86_64" && file.exists("/proc/cpuinfo")) {
  has_vectors <- any(grepl("\\<avx2\\>", readLines("/proc/cpuinfo")))
  expect_identical(softmax_backend() != "portable", has_vectors)
}

# Every operation of the header is here, and every function is called by an example.
header <- readLines("../../include/softmax.h")
operations <- regmatches(header, regexpr("softmax_\\w+(?=_batch\\()", header, perl = TRUE))
exports <- getNamespaceExports("softmax")
expect_identical(
  sort(setdiff(exports, operations)), paste0("softmax_", c("backend", "distribution", "version"))
)
expect_identical(setdiff(operations, exports), character())
examples <- lapply(tools::Rd_db("softmax"), function(page) capture.output(tools::Rd2ex(page)))
expect_identical(setdiff(exports, all.names(parse(text = unlist(examples)))), character())

# Each snippet of the manual prints its lines that start with #>.
for (page in c("../../docs/r.md", "../../docs/shapr.md")) {
  text <- paste(readLines(page), collapse = "\n")
  snippets <- regmatches(text, gregexpr("(?s)(?<=```r\n).*?(?=```)", text, perl = TRUE))[[1]]
  expect_true(length(snippets) > 0)
  session <- new.env()
  for (lines in strsplit(snippets, "\n")) {
    code <- parse(text = lines)
    printed <- capture.output(source(exprs = code, local = session, print.eval = TRUE))
    shown <- sub("^#> ?", "", grep("^#>", lines, value = TRUE))
    expect_identical(trimws(printed, "right"), shown, info = paste(printed, collapse = "\n"))
  }
}
