# Writes ensembles.json: rpart's importance for the trees of expected.json, and randomForest's answers.
# Run from the repository's root, with rpart, randomForest, MASS and jsonlite:  Rscript tests/reference/ensembles.R
#
# The file also holds two frames from MASS: fgl (B. German's glass fragments) and Pima.tr (Smith and others, 1988).
library(rpart)
library(randomForest)

expected <- jsonlite::read_json("tests/reference/expected.json", simplifyVector = TRUE, simplifyDataFrame = FALSE)
restored <- function(saved) {
  frame <- as.data.frame(saved$columns, check.names = FALSE)
  for (name in names(saved$levels))
    frame[[name]] <- factor(frame[[name]], saved$levels[[name]], ordered = name %in% saved$ordered)
  frame
}
shipped <- function(name)
  read.csv(sprintf("teachreg/data/files/%s.csv", name), na.strings = c("", "NA"), stringsAsFactors = TRUE)
saved <- list(fgl = MASS::fgl, pima = MASS::Pima.tr)
frames <- c(lapply(expected$frames, restored), saved, list(cars = shipped("cars")[-1], penguins = shipped("penguins")))

tree <- function(case) {
  fit <- rpart(as.formula(case$formula), frames[[case$data]], control = do.call(rpart.control, c(case$options, xval = 0)))
  list(data = case$data, formula = case$formula, options = case$options, prune_cp = case$prune_cp,
       importance = as.list(fit$variable.importance), pruned = as.list(prune(fit, case$prune_cp)$variable.importance))
}

# Means over 20 forests of 300 trees, on the rows without gaps.
forest <- function(data, formula, feature, ...) {
  frame <- na.omit(frames[[data]])
  fits <- lapply(1:20, function(k) randomForest(as.formula(formula), frame, ntree = 300, ...))
  over <- function(measure) rowMeans(rbind(sapply(fits, measure)))
  found <- list(data = data, formula = formula, mtry = fits[[1]]$mtry, bagged = length(list(...)) > 0,
                importance = as.list(over(function(fit) importance(fit)[, 1])))
  if (fits[[1]]$type == "classification") return(c(found, error = over(function(fit) fit$err.rate[300, "OOB"])))
  curve <- function(fit) do.call(partialPlot, list(fit, frame, feature, plot = FALSE))
  c(found, list(error = over(function(fit) sqrt(fit$mse[300])), feature = feature, x = curve(fits[[1]])$x,
                y = over(function(fit) curve(fit)$y)))
}

set.seed(1)
answers <- list(
  trees = lapply(expected$trees, tree),
  forests = list(
    forest("iris", "Species ~ ."),
    forest("penguins", "species ~ ."),
    forest("penguins", "sex ~ ."),
    forest("cars", "origin ~ ."),
    forest("fgl", "type ~ ."),
    forest("pima", "type ~ ."),
    forest("pima", "type ~ .", mtry = 7),
    forest("cars", "mpg ~ .", "weight"),
    forest("penguins", "body_mass_g ~ .", "species")
  ),
  frames = saved,
  versions = list(rpart = format(packageVersion("rpart")), randomForest = format(packageVersion("randomForest")))
)
json <- jsonlite::toJSON(answers, auto_unbox = TRUE, digits = I(9), dataframe = "columns", rownames = FALSE)
writeLines(gsub('(\\{"data":)', "\n\\1", json), "tests/reference/ensembles.json")
