# Writes terms.json: what R's terms() makes of random formulas, which test_formulas.py compares with ours.
# Run from the repository's root, with jsonlite:  Rscript tests/reference/terms.R [COUNT [FILE]]
arguments <- commandArgs(TRUE)
count <- if (length(arguments) > 0) as.integer(arguments[1]) else 400
file <- if (length(arguments) > 1) arguments[2] else "tests/reference/terms.json"
set.seed(16)
frame <- data.frame(a = 1, b = 1, y = 1, c = 1, d = 1, e = 1)
operand <- function(depth) {
  if (depth == 0 || runif(1) < 0.6) return(sample(c("a", "b", "c", "d", "e", "log(a)", "."), 1))
  paste0("(", right_side(depth - 1), ")", sample(c("", "", "", "^2", "^3", "^4"), 1))
}
right_side <- function(depth) {
  text <- operand(depth)
  for (k in seq_len(sample(3, 1))) {
    text <- paste0(text, sample(c(" + ", " + ", " - ", " * ", ":"), 1), operand(depth))
  }
  paste0(sample(c("", "0 + ", "-1 + ", "1 + "), 1, prob = c(20, 1, 1, 1)), text,
         sample(c("", " - 1", " + 0", " - 0", " + -1", " + 1"), 1, prob = c(25, 1, 1, 1, 1, 1)))
}
line <- function(k) {
  text <- paste("y ~", right_side(2))
  found <- suppressWarnings(terms(as.formula(text), data = frame))
  labels <- paste(attr(found, "term.labels"), collapse = " ")
  as.character(jsonlite::toJSON(list(text, attr(found, "intercept") == 1, labels), auto_unbox = TRUE))
}
writeLines(c("[", paste(vapply(seq_len(count), line, ""), collapse = ",\n"), "]"), file)
