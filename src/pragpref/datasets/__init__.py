"""The public datasets that the experiments run on."""
