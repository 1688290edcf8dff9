"""Peng et al. (2024): the augmentation, the losses and the four methods."""
