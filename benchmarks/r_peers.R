# Times glmnet or ranger on the arrays in a folder: Rscript r_peers.R PACKAGE FOLDER CLOCK SETTING...
# Each setting gives one line of seconds, and a file of results named after its position.
args <- commandArgs(trailingOnly = TRUE)
package <- args[1]
setwd(args[2])
suppressMessages(library(package, character.only = TRUE))

now <- function() sum(proc.time()[if (args[3] == "cpu") 1:2 else 3])
read <- function(name) readBin(name, "double", file.size(name) / 8)
y <- read("y")
columns <- length(read("X")) / length(y)
as_table <- function(values) {
  matrix(values, ncol = columns, byrow = TRUE, dimnames = list(NULL, seq_len(columns)))
}

X <- as_table(read("X"))

if (package == "glmnet") {
  alphas <- read("alphas")
  fit <- function(threshold) {
    glmnet(X, y, lambda = alphas, standardize = FALSE, thresh = as.numeric(threshold), maxit = 1e7)
  }
  answer <- function(model) as.matrix(model$beta)
} else {
  shape <- read("shape") # trees, columns drawn per split, and whether y holds classes
  if (shape[3]) y <- factor(y)
  fit <- function(seed) {
    ranger(
      x = X, y = y, num.trees = shape[1], mtry = shape[2], min.node.size = 1, num.threads = 1,
      seed = as.integer(seed), oob.error = FALSE, verbose = FALSE
    )
  }
  answer <- function(model) as.character(predict(model, as_table(read("X_test")))$predictions)
}

seconds <- function(setting, repeats) {
  start <- now()
  for (i in seq_len(repeats)) fit(setting)
  (now() - start) / repeats
}

settings <- args[-(1:3)]
for (k in seq_along(settings)) {
  start <- now()
  model <- fit(settings[k])
  repeats <- ceiling(0.1 / max(now() - start, 0.002)) # R's clock ticks in milliseconds
  cat(median(replicate(3, seconds(settings[k], repeats))), "\n")
  writeBin(as.numeric(answer(model)), as.character(k))
}
