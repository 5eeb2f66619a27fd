# Writes logistic.json: R's answers, which test_logistic.py compares with ours.
# Run from the repository's root, with boot, pROC and jsonlite:  Rscript tests/reference/logistic.R
#
# The file also holds two inputs: a synthetic frame, and columns of mtcars (Henderson and Velleman, 1981).
options(contrasts = c("contr.treatment", "contr.treatment"))
set.seed(3)
n <- 90
made <- data.frame(x = round(rnorm(n), 3), z = round(runif(n, 1, 9), 3), g = sample(c("ash", "birch", "cedar"), n, TRUE))
made <- within(made, {
  y <- rbinom(n, 1, plogis(x + z / 3 - 2 + (g == "ash")))
  word <- ifelse(y == 1, "Yes", "no")
  steep <- rbinom(n, 1, plogis(14 * x))
  rare <- as.numeric(seq_len(n) %in% c(4, 40))
  both <- x + z
  one <- 1
  wild <- replace(x, which(y == 1)[1], 1e4)
  z[c(2, 9)] <- NA
})
stored <- list(made = made, mtcars = mtcars[c("am", "vs", "wt", "hp", "mpg", "cyl")])
shipped <- function(name) read.csv(sprintf("teachreg/data/files/%s.csv", name), na.strings = c("", "NA"))
frames <- c(stored, list(cars = shipped("cars"), penguins = shipped("penguins")))

intervals <- function(model, level) {
  ends <- matrix(suppressMessages(suppressWarnings(confint(model, level = level))), ncol = 2)
  ends[!is.na(coef(model)), , drop = FALSE]
}
fit <- function(data, formula, in_r = formula) {
  model <- suppressWarnings(glm(as.formula(in_r), binomial, frames[[data]]))
  table <- coef(summary(model))
  list(
    data = data, formula = formula, names = I(rownames(table)), table = unname(table),
    numbers = c(deviance(model), model$null.deviance, AIC(model), BIC(model), model$df.residual, model$iter),
    confint = intervals(model, 0.95), confint_80 = intervals(model, 0.8),
    fitted = unname(head(fitted(model), 5)),
    auc = as.numeric(pROC::auc(model$y, round(fitted(model), 12), direction = "<", quiet = TRUE)),
    confusion = unname(unclass(table(model$y, factor(fitted(model) > 0.3, c(FALSE, TRUE)))))
  )
}
fits <- list(
  fit("mtcars", "am ~ wt"), fit("mtcars", "am ~ wt + hp"), fit("mtcars", "vs ~ mpg * am"),
  fit("mtcars", "am ~ factor(cyl)"), fit("mtcars", "vs ~ 1"), fit("mtcars", "am ~ 0 + wt + mpg"),
  fit("made", "y ~ x * g + log(z)"), fit("made", "y ~ x + one + z + both"), fit("made", "y ~ 0 + g + x"),
  fit("made", "word ~ x", "factor(word, c('no', 'Yes')) ~ x"), fit("made", "steep ~ x"),
  fit("made", "rare ~ x"), fit("made", "y ~ wild"),
  fit("cars", "I(origin == 'USA') ~ displacement + horsepower + weight + year"),
  fit("cars", "I(mpg > 25) ~ poly(weight, 2) + origin"),
  fit("penguins", "sex ~ .", "factor(sex) ~ ."),
  fit("penguins", "I(species == 'Adelie') ~ bill_length_mm + bill_depth_mm")
)
left_out <- function(cost) boot::cv.glm(made, glm(y ~ x + g, binomial, made), cost)$delta[1]
loo <- list(
  error = left_out(function(y, p) mean((p > 0.5) != y)),
  log_loss = left_out(function(y, p) -mean(dbinom(y, 1, p, log = TRUE))),
  mse = left_out(function(y, p) mean((y - p)^2))
)
jsonlite::write_json(
  list(frames = stored, fits = fits, loo = loo), "tests/reference/logistic.json",
  dataframe = "columns", na = "null", digits = I(12), auto_unbox = TRUE
)
