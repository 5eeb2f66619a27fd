# Writes curves.json: R's fits with bs(), ns() and cut(), which test_curves.py compares with ours.
# Run from the repository's root, with jsonlite:  Rscript tests/reference/curves.R
library(splines)
set.seed(11)
made <- data.frame(x = round(rnorm(60), 2), g = sample(c("a", "b"), 60, TRUE), count = rpois(60, 4))
made <- within(made, {
  y <- round(sin(2 * x) + (g == "a") * x + count / 3 + rnorm(60, sd = 0.3), 3)
  far <- 1e6 + round(rexp(60), 2)
  tiny <- x * 1e-9
  y[c(3, 9)] <- NA
  x[5] <- NA
})
frames <- list(made = made, cars = read.csv("teachreg/data/files/cars.csv"))
new <- list(
  made = data.frame(x = c(-6, -1, 0, 0.31, 5), g = c("a", "b", "a", "b", "a"), count = c(-2, 0, 4, 5.5, 20),
                    far = 1e6 + c(-1, 0.2, 1, 2, 9), tiny = c(-5, -1, 0, 1, 4) * 1e-9),
  cars = data.frame(horsepower = c(10, 46, 93.5, 230, 300), weight = c(900, 2000, 3000, 4000, 7000), year = 1976)
)
formulas <- list(
  cars = c("mpg ~ bs(horsepower, df = 6)", "mpg ~ ns(horsepower, df = 4)", "mpg ~ bs(weight)", "mpg ~ ns(weight, 1)",
           "mpg ~ bs(weight, knots = c(2500, 3500), degree = 1) + year", "mpg ~ ns(log(weight), 3) + ns(horsepower, 2)",
           "mpg ~ splines::ns(weight, knots = 3000)", "mpg ~ cut(weight, 4)", "mpg ~ cut(horsepower, 5) + year",
           "mpg ~ cut(weight, c(-Inf, 2000, 3000, Inf))", "mpg ~ cut(weight, breaks = c(0, 2130, 9000), right = FALSE)"),
  made = c("y ~ bs(x, 5, degree = 2) * g", "y ~ ns(x, knots = c(0.5, -1, -0.2))", "y ~ ns(far, df = 5)", "y ~ bs(far, df = 4)",
           "y ~ ns(tiny, df = 3)", "y ~ bs(count, df = 5)", "y ~ 0 + bs(x, df = 6, intercept = TRUE)",
           "y ~ 0 + ns(x, df = 4, intercept = TRUE)", "y ~ ns(x, df = 3, Boundary.knots = c(-1, 1))",
           "y ~ bs(x, df = 5, Boundary.knots = c(-1.2, 1))", "y ~ bs(x, knots = c(0, 0))", "y ~ cut(x, 3) * g", "y ~ cut(far, 3)",
           "y ~ cut(count, c(-2, 3, 5, 20), include.lowest = TRUE)")
)
fit <- function(name, text) {
  data <- frames[[name]]
  model <- lm(as.formula(text), data)
  found <- list(data = name, formula = text, names = names(coef(model)), coef = unname(coef(model)))
  if (grepl("cut\\(\\w+, \\d\\)", text)) return(found)  # R cuts new rows afresh, so it cannot predict
  rows <- data[rownames(model$model), ]
  fold <- seq_len(nrow(rows)) %% 4
  misses <- unlist(lapply(0:3, function(k) {
    predict(lm(as.formula(text), rows[fold != k, ]), rows[fold == k, ]) - model$model[fold == k, 1]
  }))
  c(found, list(predicted = unname(predict(model, new[[name]])), held_out = mean(misses^2)))
}
fits <- suppressWarnings(unlist(lapply(names(formulas), function(name) lapply(formulas[[name]], fit, name = name)), FALSE))
json <- jsonlite::toJSON(list(made = made, new = new, fits = fits), auto_unbox = TRUE, digits = I(12),
                         dataframe = "columns", na = "null")
writeLines(gsub('(\\{"data":)', "\n\\1", json), "tests/reference/curves.json")
