# Writes expected.json: R's answers, which test_against_r.py compares with ours.
# Run from the repository's root, with rpart, boot, MASS and jsonlite:  Rscript tests/reference/expected.R
#
# The file also holds the inputs that teachreg does not ship: a synthetic frame, and these from R's
# `datasets` package: mtcars (Henderson and Velleman, 1981), iris (Anderson, 1935), longley (Longley, 1967),
# swiss (Mosteller and Tukey, 1977), warpbreaks (Tippett, 1950), esoph (Breslow and Day, 1980) and
# airquality (New York State Department of Conservation and the National Weather Service, 1973); and
# from MASS, ships (McCullagh and Nelder, 1989).
# From rpart come cu.summary and car90 (Consumer Reports, April 1990) and stagec (Nativ and others, 1988).
library(rpart)
options(width = 10000, contrasts = c("contr.treatment", "contr.treatment"))

set.seed(1)
n <- 160
made <- data.frame(
  x = round(rnorm(n), 3), z = round(runif(n, 1, 9), 3), w = round(rnorm(n), 3), count = rpois(n, 3),
  g = sample(c("ash", "Birch", "cedar", "Douglas"), n, TRUE), flag = runif(n) > 0.6,
  size = ordered(sample(c("S", "M", "L"), n, TRUE), c("S", "M", "L")),
  day = as.Date("2020-01-01") + sample(700, n), one = 1
)
made <- within(made, {
  y <- round(x * (1 + (g == "ash")) + log(z) + flag + as.numeric(size) / 2 + rnorm(n, sd = 0.5), 3)
  both <- x + z
  grade <- cut(y, c(-Inf, 1.5, 2.5, 3.2, 4.5, Inf), LETTERS[1:5])
  w[c(1, 8, 30)] <- NA
})
holes <- made[c("y", "x", "z", "w", "g", "size", "count", "grade")]
for (name in names(holes)) holes[[name]][runif(n) < 0.25] <- NA
data(car90)
car90 <- car90[setdiff(names(car90), c("Rim", "Tires", "Model2"))]  # as in rpart's own example
saved <- list(holes = holes, cu.summary = cu.summary, car90 = car90, stagec = stagec,
              made = made, mtcars = mtcars, iris = iris, longley = longley, swiss = swiss,
              warpbreaks = warpbreaks, esoph = esoph, airquality = airquality, ships = MASS::ships)
shipped <- function(name) read.csv(sprintf("teachreg/data/files/%s.csv", name), na.strings = c("", "NA"))
frames <- c(saved, list(cars = shipped("cars")[-1], penguins = shipped("penguins")))
some <- function(rows) rows[round(seq(1, length(rows), length.out = 8))]

linear <- function(data, formula) {
  fit <- lm(as.formula(formula), frames[[data]])
  s <- summary(fit)
  rows <- some(seq_len(nrow(frames[[data]])))
  list(data = data, formula = formula, n = nobs(fit), names = I(rownames(coef(s))), table = unname(coef(s)),
       aliased = I(names(which(s$aliased))), quantiles = unname(quantile(resid(fit))), sigma = s$sigma,
       r2 = s$r.squared, adj_r2 = s$adj.r.squared, f = I(as.numeric(s$fstatistic)),
       leverage = unname(head(hatvalues(fit), 3)), rows = rows - 1,
       predicted = unname(suppressWarnings(predict(fit, frames[[data]][rows, ]))))
}

# step() knows no adjusted R², so that search refits every model that is one term away.
by_adjusted_r2 <- function(fit, full, direction, frame) {
  score <- function(fit) summary(fit)$adj.r.squared
  path <- score(fit)
  repeat {
    moves <- c(if (direction != "forward") sprintf("- %s", drop.scope(fit)),
               if (direction != "backward") sprintf("+ %s", add.scope(fit, terms(full))))
    fits <- lapply(moves, function(move) lm(update(formula(fit), paste("~ .", move)), frame))
    scores <- vapply(fits, score, 0)
    if (!any(scores > score(fit))) return(list(fit = fit, path = path))
    fit <- fits[[which.max(scores)]]
    path <- c(path, score(fit))
  }
}

selections <- function(data, formula) {
  frame <- frames[[data]]
  full <- formula(terms(as.formula(formula), data = frame))
  frame <- na.omit(frame[all.vars(full)])
  cases <- expand.grid(direction = c("backward", "forward", "both"), criterion = c("aic", "bic", "adj_r2"),
                       stringsAsFactors = FALSE)
  unname(Map(function(direction, criterion) {
    start <- do.call(lm, list(if (direction == "forward") update(full, ~1) else full, frame))
    if (criterion == "adj_r2") {
      found <- by_adjusted_r2(start, full, direction, frame)
    } else {
      k <- if (criterion == "aic") 2 else log(nrow(frame))
      fit <- step(start, list(lower = ~1, upper = full), direction = direction, k = k, trace = 0)
      found <- list(fit = fit, path = fit$anova$AIC)
    }
    list(data = data, formula = formula, direction = direction, criterion = criterion,
         selected = I(labels(terms(found$fit))), path = I(found$path), sse = deviance(found$fit))
  }, cases$direction, cases$criterion))
}

# With folds, row i of the rows that are used is in fold (i - 1) %% folds + 1.
tree <- function(data, formula, ..., folds = 0) {
  frame <- frames[[data]]
  used <- rpart(as.formula(formula), frame, xval = 0)$frame$n[1]
  xval <- if (folds) rep_len(seq_len(folds), used) else 0
  fit <- rpart(as.formula(formula), frame, control = rpart.control(..., xval = xval))
  gaps <- which(!complete.cases(model.frame(as.formula(formula), frame, na.action = na.pass)))
  rows <- c(some(seq_len(nrow(frame))), head(gaps, 60))
  # Each inner node lists its split, its competitors and then its surrogates.
  inner <- fit$frame[fit$frame$var != "<leaf>", ]
  surrogate <- unlist(Map(function(k, m) rep(c(FALSE, TRUE), c(1 + k, m)), inner$ncompete, inner$nsurrogate))
  cp <- mean(fit$cptable[ceiling(nrow(fit$cptable) / 2) + 0:1, "CP"])
  predicted <- predict(fit, frame[rows, ], type = if (fit$method == "class") "class" else "vector")
  list(data = data, formula = formula, options = list(...), folds = folds,
       used = used, surrogates = I(rownames(fit$splits)[surrogate]),
       text = trimws(capture.output(print(fit)), "right"),
       cp_table = unname(fit$cptable), prune_cp = cp, pruned = I(as.numeric(rownames(prune(fit, cp)$frame))),
       rows = rows - 1, predicted = as.vector(predicted))
}

# The mean squared error of leaving out one row at a time.
left_out <- function(data, formula) {
  frame <- na.omit(frames[[data]][all.vars(as.formula(formula))])
  fit <- do.call(glm, list(as.formula(formula), data = frame))
  list(data = data, formula = formula, mse = boot::cv.glm(frame, fit)$delta[1])
}

# The NMSE of a line and a tree, pooled and by fold, when row i is in fold (i - 1) %% folds + 1.
validated <- function(data, formula, folds) {
  frame <- frames[[data]]
  fold <- rep_len(seq_len(folds), nrow(frame))
  y <- frame[[all.vars(as.formula(formula))[1]]]
  nmse <- function(y, predicted) sum((y - predicted)^2) / sum((y - mean(y))^2)
  predicted <- lapply(list(lm, rpart), function(model) unsplit(lapply(seq_len(folds), function(k)
    predict(model(as.formula(formula), frame[fold != k, ]), frame[fold == k, ])), fold))
  list(data = data, formula = formula, folds = folds, nmse = sapply(predicted, nmse, y = y),
       nmse_by_fold = sapply(predicted, function(p) mean(mapply(nmse, split(y, fold), split(p, fold)))))
}

expected <- list(
  left_out = list(
    left_out("cars", "mpg ~ horsepower"),
    left_out("cars", "mpg ~ poly(horsepower, 2)"),
    left_out("cars", "mpg ~ weight * origin + factor(cylinders)"),
    left_out("mtcars", "mpg ~ 0 + wt + hp"),
    left_out("mtcars", "mpg ~ 0 + scale(wt)")
  ),
  validated = list(validated("mtcars", "mpg ~ .", 10), validated("ships", "incidents ~ .", 10)),
  linear = list(
    linear("cars", "mpg ~ ."),
    linear("cars", "log(mpg) ~ log(weight) + sqrt(horsepower) + factor(cylinders)"),
    linear("cars", "mpg ~ poly(displacement, 3)"),
    linear("cars", "mpg ~ scale(weight) * origin + I(acceleration^2)"),
    linear("cars", "I(100/mpg) ~ (weight + year + horsepower)^2"),
    linear("cars", 'mpg ~ relevel(factor(origin), ref = "USA") + I(year > 1979)'),
    linear("penguins", "body_mass_g ~ species * sex + flipper_length_mm"),
    linear("penguins", "body_mass_g ~ species * island"),
    linear("penguins", "body_mass_g ~ species:sex"),
    linear("penguins", "bill_depth_mm ~ 0 + species + species:bill_length_mm"),
    linear("mtcars", "mpg ~ . - carb"),
    linear("mtcars", "mpg ~ wt + hp - 1"),
    linear("mtcars", "mpg ~ 1"),
    linear("mtcars", "mpg ~ poly(hp, 2, raw = TRUE) + scale(wt, scale = FALSE)"),
    linear("longley", "Employed ~ ."),
    linear("airquality", "Ozone ~ Solar.R + scale(Wind) + poly(Temp, 2)"),
    linear("warpbreaks", "breaks ~ tension * wool"),
    linear("esoph", "ncases ~ agegp + alcgp * tobgp"),
    linear("iris", "Sepal.Length ~ Petal.Length:Species"),
    linear("made", "y ~ x + z + both + one + w"),
    linear("made", "y ~ day + flag * x + g"),
    linear("made", "y ~ g * size * flag"),
    linear("made", "y ~ 0 + x + x:g"),
    linear("made", "y ~ 0 + g:w + w:size"),
    linear("made", "y ~ 0 + flag + g"),
    linear("made", "y ~ poly(z, 2):g + I(x > 0 & z < 5)"),
    linear("made", "flag ~ x + y")
  ),
  stepwise = c(
    selections("cars", "mpg ~ ."),
    selections("penguins", "body_mass_g ~ species * sex + island + bill_length_mm * bill_depth_mm + year"),
    selections("mtcars", "mpg ~ ."),
    selections("swiss", "Fertility ~ ."),
    selections("airquality", "Ozone ~ (Solar.R + Wind + Temp)^2 + factor(Month) + Day"),
    selections("made", "y ~ g * x + log(z) + size * flag + w + count")
  ),
  trees = list(
    tree("cars", "mpg ~ .", folds = 10),
    tree("cars", "mpg ~ horsepower + weight", cp = 0, folds = 5),
    tree("cars", "acceleration ~ .", cp = 0.002, minbucket = 10),
    tree("cars", "log(mpg) ~ factor(cylinders) + origin + year", cp = 0.002, maxdepth = 3),
    tree("cars", "origin ~ .", folds = 10),
    tree("cars", "factor(cylinders) ~ weight + horsepower", cp = 0.005),
    tree("penguins", "body_mass_g ~ .", cp = 0.003),
    tree("penguins", "species ~ .", folds = 10),
    tree("penguins", "species ~ island + sex + body_mass_g", cp = 0),
    tree("penguins", "sex ~ .", minsplit = 30, folds = 5),
    tree("iris", "Species ~ .", folds = 10),
    tree("iris", "Sepal.Length ~ .", cp = 0.005, minsplit = 12, minbucket = 6),
    tree("mtcars", "mpg ~ wt + hp + qsec", minsplit = 10, folds = 4),
    tree("airquality", "Ozone ~ .", folds = 5),
    tree("swiss", "Fertility ~ .", minsplit = 9, maxdepth = 2),
    tree("warpbreaks", "breaks ~ .", cp = 0, minsplit = 2),
    tree("esoph", "ncases ~ agegp + alcgp + tobgp", cp = 0.002, minsplit = 10),
    tree("made", "y ~ x + z + g + size + count", cp = 0.004, minsplit = 15),
    tree("made", "y ~ x + w", cp = 0.05, folds = 8),
    tree("made", "g ~ x + size + count + grade", cp = 0.015),
    tree("made", "size ~ y + x + g", maxdepth = 4),
    tree("cu.summary", "Price ~ .", folds = 5),
    tree("cu.summary", "Mileage ~ ."),
    tree("cu.summary", "Reliability ~ .", folds = 5),
    tree("car90", "Price ~ .", folds = 5),
    tree("stagec", "pgtime ~ .", folds = 5),
    tree("stagec", "factor(pgstat) ~ age + eet + g2 + grade + gleason + ploidy", folds = 10),
    tree("holes", "y ~ x + z + w + g + size + count", cp = 0.005, folds = 5),
    tree("holes", "g ~ x + y + size + grade", folds = 5),
    tree("holes", "y ~ size + g", cp = 0, minsplit = 12)
  )
)

describe <- function(frame) list(columns = frame, levels = lapply(Filter(is.factor, frame), levels),
                                 ordered = I(names(Filter(is.ordered, frame))))
expected$frames <- lapply(saved, function(frame) describe(`rownames<-`(frame, NULL)))
expected$versions <- list(R = format(getRversion()), rpart = format(packageVersion("rpart")))
json <- jsonlite::toJSON(expected, auto_unbox = TRUE, digits = I(11), dataframe = "columns", na = "null")
writeLines(gsub('(\\{"(data|columns)":)', "\n\\1", json), "tests/reference/expected.json")
