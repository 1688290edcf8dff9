"""The `bayes` method: choices and words as evidence, by expectation propagation (Minka 2001).

Inside this package a weight is in standard units, in which a typical one is about 1. The
population's `sharpness` turns those into log-odds of being chosen.
"""
