# Hierarchical Bayes on the tables that benchmarks/bayesm.py writes: Rscript bayesm.R FOLDER DRAWS
suppressMessages(library(bayesm))
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
draws <- as.integer(arguments[2])
set.seed(0)

# Each row is an option: person, chosen, offered, and then its features.
train <- as.matrix(read.csv("train.csv", header = FALSE))
test <- as.matrix(read.csv("test.csv", header = FALSE))
options <- nrow(train) / sum(train[, 2])
people <- lapply(split(seq_len(nrow(train)), train[, 1]), function(rows) {
  list(y = (which(train[rows, 2] == 1) - 1) %% options + 1, X = train[rows, -(1:3), drop = FALSE])
})
fit <- rhierMnlRwMixture(
  Data = list(p = options, lgtdata = unname(people)),
  Prior = list(ncomp = 1),
  Mcmc = list(R = draws, keep = 10, nprint = 0)
)

kept <- dim(fit$betadraw)[3]
total <- 0
for (draw in (kept %/% 2 + 1):kept) {
  utility <- rowSums(test[, -(1:3)] * fit$betadraw[test[, 1], , draw])
  utility <- matrix(ifelse(test[, 3] == 1, utility, -Inf), nrow = options)
  odds <- exp(sweep(utility, 2, apply(utility, 2, max)))
  total <- total + t(odds) / colSums(odds)
}
write.table(total / rowSums(total), "probabilities.csv", sep = ",", row.names = FALSE, col.names = FALSE)
