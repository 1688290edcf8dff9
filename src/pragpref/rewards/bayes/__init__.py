"""The `bayes` method: a hierarchical logit, with reasons as evidence. docs/model.md defines it.

Start at `training.train` and `model.Model`. Inside this package, weights are those of `Terms`.
"""
