# Writes subsets.json: the best model of each size, which test_best_subset.py compares with ours.
# Run from the repository's root, with leaps and jsonlite:  Rscript tests/reference/subsets.R
library(leaps)

set.seed(1)
shared <- rnorm(40)
twenty <- as.data.frame(round(matrix(rnorm(40 * 20), 40) + shared, 2))
twenty$y <- round(twenty$V3 - twenty$V7 + twenty$V20 / 2 + rnorm(40), 2)
cars <- read.csv("teachreg/data/files/cars.csv", stringsAsFactors = TRUE)
cars <- na.omit(cars)

by_leaps <- function(data, formula) {
  found <- regsubsets(as.formula(formula), get(data), nvmax = 20, nbest = 3)
  about <- summary(found)
  terms <- apply(about$which[, -1], 1, function(is_in) I(names(which(is_in))), simplify = FALSE)
  list(data = data, formula = formula, terms = unname(terms), r2 = about$rsq, adj_r2 = about$adjr2, cp = about$cp,
       bic = about$bic)
}

# leaps takes a category's columns one by one, so whole terms are checked by lm() on every subset.
by_lm <- function(data, formula) {
  frame <- get(data)
  full <- lm(as.formula(formula), frame)
  labels <- attr(terms(full), "term.labels")
  sizes <- lapply(seq_along(labels), function(size) {
    subsets <- Filter(function(s) all(unlist(strsplit(s, ":")) %in% s), combn(labels, size, simplify = FALSE))
    cp <- sapply(subsets, function(s) {
      extractAIC(lm(reformulate(s, all.vars(formula(full))[1]), frame), scale = sigma(full)^2)[2]
    })
    list(terms = I(subsets[[which.min(cp)]]), cp = min(cp))
  })
  list(data = data, formula = formula, sizes = sizes)
}

# With a scale, step() goes by Cp.
by_step <- function(data, formula, direction) {
  frame <- get(data)
  full <- lm(as.formula(formula), frame)
  start <- if (direction == "forward") update(full, . ~ 1) else full
  path <- step(start, formula(full), sigma(full)^2, direction, trace = 0)
  list(data = data, formula = formula, direction = direction, terms = I(attr(terms(path), "term.labels")),
       cp = I(path$anova[[6]]))
}

expected <- list(
  leaps = list(by_leaps("mtcars", "mpg ~ ."), by_leaps("swiss", "Fertility ~ ."),
               by_leaps("longley", "Employed ~ ."), by_leaps("twenty", "y ~ .")),
  lm = list(by_lm("iris", "Sepal.Length ~ ."), by_lm("warpbreaks", "breaks ~ wool * tension"),
            by_lm("cars", "mpg ~ weight * origin + year + horsepower + acceleration"),
            by_lm("mtcars", "mpg ~ wt * hp + factor(cyl) + factor(gear) + qsec")),
  step = unlist(lapply(c("forward", "backward", "both"), function(direction) {
    list(by_step("mtcars", "mpg ~ .", direction), by_step("twenty", "y ~ .", direction),
         by_step("iris", "Sepal.Length ~ .", direction))
  }), recursive = FALSE),
  twenty = twenty
)
json <- jsonlite::toJSON(expected, auto_unbox = TRUE, digits = I(11), dataframe = "columns")
writeLines(gsub('(\\{"data":)', "\n\\1", json), "tests/reference/subsets.json")
