"""The `bayes` method: a hierarchical logit, with reasons as evidence. docs/model.md defines it.

Inside this package, rows are divided by `Design.scale`, and weights are log-odds per such unit.
"""
