# The ten folds of the published Mackey-Glass analysis. From the project's root:
#   Rscript scripts/make_mg_folds.R
suppressWarnings(RNGkind(sample.kind = "Rounding"))  # the sampler of R before 3.6
set.seed(1000)
fold <- sample(rep(1:10, length.out = 1385))
writeLines(c("fold", fold), "teachreg/data/files/mg_folds.csv")
