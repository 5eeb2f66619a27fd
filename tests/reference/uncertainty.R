# Writes uncertainty.json: R's intervals, VIFs, F tests and bootstraps, for test_uncertainty.py.
# Run from the repository's root, with car, boot and jsonlite:  Rscript tests/reference/uncertainty.R
options(contrasts = c("contr.treatment", "contr.treatment"))
shipped <- function(name) read.csv(sprintf("teachreg/data/files/%s.csv", name), na.strings = c("", "NA"))
frames <- list(cars = shipped("cars")[-1], penguins = shipped("penguins"), mtcars = mtcars, longley = longley,
               swiss = swiss, warpbreaks = warpbreaks, airquality = airquality, iris = iris)
fit <- function(data, formula) lm(as.formula(formula), frames[[data]])

linear <- function(data, formula, level = 0.95) {
  model <- fit(data, formula)
  rows <- c(1, 4, 5, 11, 16)
  band <- function(kind) unname(suppressWarnings(predict(model, frames[[data]][rows, ], interval = kind, level = level)))
  vif <- tryCatch(suppressWarnings(suppressMessages(as.matrix(car::vif(model))[, 1])), error = function(e) NULL)
  terms <- head(anova(model), -1)
  list(data = data, formula = formula, level = level, rows = rows - 1,
       confint = unname(na.omit(confint(model, level = level))), confidence = band("confidence"),
       prediction = band("prediction"), vif = as.list(vif), cooks = unname(head(cooks.distance(model), 5)),
       aic = AIC(model), bic = BIC(model), f = I(terms$`F value`), p = I(terms$`Pr(>F)`))
}

nested <- function(data, ...) {
  table <- do.call(anova, lapply(c(...), fit, data = data))
  list(data = data, formulas = c(...), table = unname(as.matrix(table[c("Res.Df", "RSS", "F", "Pr(>F)")])))
}

# A short run, with the rows that it drew, and the standard errors of a long one.
resampled <- function(data, formula) {
  X <- model.matrix(fit(data, formula))
  y <- model.response(model.frame(fit(data, formula)))
  run <- function(R) boot::boot(y, function(y, rows) coef(lm.fit(X[rows, ], y[rows])), R)
  set.seed(1)
  short <- run(30)
  ends <- function(j) boot::boot.ci(short, 0.8, "perc", index = j)$percent[4:5]
  list(data = data, formula = formula, rows = boot::boot.array(short, indices = TRUE) - 1, coefs = short$t,
       middle_80 = t(sapply(seq_len(ncol(X)), ends)), std_error = apply(run(20000)$t, 2, sd))
}

expected <- list(
  linear = list(
    linear("cars", "mpg ~ weight"), linear("cars", "mpg ~ ."), linear("cars", "mpg ~ 1", 0.5),
    linear("cars", "log(mpg) ~ poly(weight, 3) + factor(cylinders) + year", 0.99),
    linear("penguins", "body_mass_g ~ flipper_length_mm * species + sex", 0.9),
    linear("mtcars", "mpg ~ 0 + wt + hp"), linear("mtcars", "mpg ~ wt + I(2 * wt) + hp"),
    linear("longley", "Employed ~ ."), linear("warpbreaks", "breaks ~ wool * tension"),
    linear("airquality", "Ozone ~ Solar.R + Wind + Temp")
  ),
  nested = list(
    nested("cars", "mpg ~ 1", "mpg ~ weight", "mpg ~ poly(weight, 2)", "mpg ~ poly(weight, 2) + origin"),
    nested("mtcars", "mpg ~ wt + hp + qsec", "mpg ~ wt"),
    nested("mtcars", "mpg ~ 0 + wt", "mpg ~ wt", "mpg ~ wt + I(2 * wt)", "mpg ~ wt + hp"),
    nested("mtcars", "mpg ~ cyl", "mpg ~ 0 + factor(cyl)"),
    nested("longley", "Employed ~ GNP + Year", "Employed ~ ."),
    nested("warpbreaks", "breaks ~ wool + tension", "breaks ~ wool * tension")
  ),
  resampled = list(
    resampled("mtcars", "mpg ~ wt + hp"), resampled("swiss", "Fertility ~ ."),
    resampled("warpbreaks", "breaks ~ wool + tension")
  )
)
json <- jsonlite::toJSON(expected, auto_unbox = TRUE, digits = I(11), na = "null")
writeLines(gsub('(\\{"data":)', "\n\\1", json), "tests/reference/uncertainty.json")
