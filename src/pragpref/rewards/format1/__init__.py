"""The inference behind `bayes` models of format 1, so that they rank and update as they did.

Nothing new is fitted with it. Its weights are in units in which a typical one is about 1, and the
population's `sharpness` turns those into log-odds.
"""
