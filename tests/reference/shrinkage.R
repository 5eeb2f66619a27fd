# Writes shrinkage.json: glmnet's and cv.glmnet's answers, which test_shrinkage.py compares with ours.
# Run from the repository's root, with glmnet and jsonlite:  Rscript tests/reference/shrinkage.R
#
# The file also holds its inputs: synthetic frames, and from R's `datasets` package mtcars (Henderson and
# Velleman, 1981), longley (Longley, 1967) and warpbreaks (Tippett, 1950).
library(glmnet)

set.seed(1)
wide <- data.frame(round(matrix(rnorm(24 * 40), 24), 2))
wide$y <- round(3 * wide$X1 - 2 * wide$X2 + wide$X3 + rnorm(24), 2)
odd <- data.frame(x = round(rnorm(45), 2), z = round(runif(45, 1, 9), 2), one = 1, rare = c(1, rep(0, 44)))
odd <- within(odd, { copy <- x; noise <- round(rnorm(45), 2); y <- round(2 * x + z / 2 + rnorm(45), 2) })
saved <- list(mtcars = mtcars, longley = longley, warpbreaks = warpbreaks, wide = wide, odd = odd)
frames <- c(saved, list(cars = na.omit(read.csv("teachreg/data/files/cars.csv"))))

case <- function(data, formula, k, alpha) {
  frame <- frames[[data]]
  X <- model.matrix(as.formula(formula), frame)
  intercept <- "(Intercept)" %in% colnames(X)
  X <- X[, colnames(X) != "(Intercept)", drop = FALSE]
  terms <- c(if (intercept) "(Intercept)", colnames(X))
  if (ncol(X) == 1) X <- cbind(X, padding = 0)  # glmnet needs two columns, and ignores a constant
  y <- model.response(model.frame(as.formula(formula), frame))
  exact <- function(f, ...) f(X, y, alpha = alpha, intercept = intercept, thresh = 1e-22, maxit = 1e8, ...)
  cv <- suppressWarnings(exact(cv.glmnet, foldid = (seq_along(y) - 1) %% k + 1))
  given <- sd(y) * c(0.02, 0.3)
  some <- unique(c(seq(1, length(cv$lambda), 6), length(cv$lambda)))
  list(data = data, formula = formula, folds = k, method = if (alpha) "lasso" else "ridge", terms = I(terms),
       size = length(cv$lambda), some = some - 1, lambda = cv$lambda[some], cvm = cv$cvm[some],
       cvsd = cv$cvsd[some], dev = cv$glmnet.fit$dev.ratio[some], min = cv$lambda.min, one_se = cv$lambda.1se,
       chosen = I(as.matrix(coef(cv))[terms, 1]), given = given,
       coef = lapply(given, function(s) I(as.matrix(coef(exact(glmnet, lambda = s)))[terms, 1])))
}
both <- function(...) list(case(..., alpha = 1), case(..., alpha = 0))
cases <- c(
  both("cars", "mpg ~ cylinders + displacement + horsepower + weight + acceleration + year + origin", 10),
  both("cars", "mpg ~ weight", 10),
  both("mtcars", "mpg ~ .", 5),
  both("mtcars", "mpg ~ wt + hp", 32),
  both("mtcars", "mpg ~ 0 + wt + hp + qsec", 4),
  both("longley", "Employed ~ .", 8),
  both("warpbreaks", "breaks ~ wool * tension", 10),
  both("wide", "y ~ .", 6),
  both("wide", paste("y ~", paste0("X", 1:22, collapse = " + ")), 4),
  both("odd", "y ~ x + z + one + rare + noise", 10),
  both("odd", "y ~ x + copy + z", 10)
)
describe <- function(frame) list(columns = `rownames<-`(frame, NULL), levels = lapply(Filter(is.factor, frame), levels))
expected <- list(cases = cases, frames = lapply(saved, describe), glmnet = format(packageVersion("glmnet")))
json <- jsonlite::toJSON(expected, auto_unbox = TRUE, digits = I(9), dataframe = "columns")
writeLines(gsub('(\\{"(data|columns)":)', "\n\\1", json), "tests/reference/shrinkage.json")
